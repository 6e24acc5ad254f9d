"""Turns whatever a command raises into one message and an exit status."""

import contextlib
import os
import traceback
import warnings
from collections.abc import Iterator
from typing import NoReturn

import click

from lexiplug.cli.shared.output import note, printable, warn
from lexiplug.errors import LexiplugError, UsageError

BAD_DATA, BAD_USAGE = 1, 2
# As a shell reports a process that SIGINT or SIGPIPE ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


@contextlib.contextmanager
def plain_failures() -> Iterator[None]:
    """Errors and warnings become a line on stderr. With LEXIPLUG_DEBUG set, errors keep their traceback."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: warn(str(message))
            yield
    except (click.ClickException, click.exceptions.Exit, click.Abort):
        raise
    except KeyboardInterrupt:
        note("Interrupted.")
        raise click.exceptions.Exit(INTERRUPTED) from None
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Or the flush at exit would complain of it again.
        raise click.exceptions.Exit(PIPE_CLOSED) from None
    except Exception as error:
        if os.environ.get("LEXIPLUG_DEBUG"):
            raise
        _fail(_describe(error), BAD_USAGE if isinstance(error, UsageError) else BAD_DATA)


def _describe(error: Exception) -> str:
    if isinstance(error, LexiplugError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory"
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno}; LEXIPLUG_DEBUG=1 shows more)"


def _fail(message: str, status: int) -> NoReturn:
    click.echo(click.style("Error: ", "red", bold=True) + printable(message), err=True)
    raise click.exceptions.Exit(status)
