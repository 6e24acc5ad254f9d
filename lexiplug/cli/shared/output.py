"""Writing to a terminal or a pipe. Text that comes from a user, a file or a plugin passes through `printable`."""

import io
import json
import re
import shutil
import sys
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_WIDEST = 120
# Control characters, line separators, the marks that reorder a line, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(value: object) -> str:
    """One line that a terminal shows and does not obey: an escape character becomes the four characters `\\x1b`."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(value))


def styled(value: object, style: str = "") -> "Text":
    """`printable`, for rich, which reads no markup in it."""
    from rich.text import Text

    return Text(printable(value), style)


def console(*, stderr: bool = False) -> "Console":
    """A rich console that takes strings literally: no markup, emoji codes or highlighting. Style with `styled`."""
    from rich.console import Console  # Slow to import, so only a command that draws with it pays.

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def in_colour() -> bool:
    """Whether `click.echo` keeps the styles of what it prints."""
    return sys.stdout.isatty() and click.get_current_context().color is not False


def line_width() -> int:
    """The terminal's, but no more than is easy to read."""
    return min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST)


def print_json(value: object) -> None:
    """One value on one line, in ASCII, so that neither the locale nor a control character matters."""
    click.echo(json.dumps(value))


def note(message: str) -> None:
    """A remark beside the results. It goes to stderr, so that a pipe gets the results alone."""
    click.secho(printable(message), dim=True, err=True)


def warn(message: str) -> None:
    click.echo(click.style("Warning: ", "yellow", bold=True) + printable(message), err=True)


def counted(count: int, singular: str, plural: str = "") -> str:
    """A number with its noun: 1 hit, 1,200 hits."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def tolerate_any_character() -> None:
    """Where the output's encoding lacks a character, print its escape and do not fail."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
