"""From a file's bytes to its text, with every failure named."""

import contextlib
import gzip
import io
import os
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TextIO, TypeAlias

from lexiplug import limits
from lexiplug.errors import DataError, UsageError

Progress: TypeAlias = Callable[[int, int], None]
"""Called now and then with how much has been read, and how much there is."""

Record: TypeAlias = tuple[int, dict[str, Any]]
"""The number of the line on which a row starts, and its values by column."""

BYTE_ORDER_MARK = "\ufeff"
_BUFFER_BYTES = 1 << 18


class LineError(DataError):
    """A fault at one line of a file. Whoever knows the file's name adds it."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


class _Watched(io.FileIO):
    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(path)
        self._progress, self._done, self._size = progress, 0, os.fstat(self.fileno()).st_size

    def readinto(self, buffer: Any) -> int | None:
        count = super().readinto(buffer)
        self._done += count or 0
        self._progress(self._done, self._size)
        return count


@contextlib.contextmanager
def open_text(path: Path, encoding: str = "utf-8", progress: Progress | None = None) -> Iterator[TextIO]:
    """The file as text with "\\n" for every line end, unzipped if its name ends in .gz.

    What goes wrong while it is open becomes a `DataError` that names it.
    """
    try:
        with _opened(path, encoding, "strict", progress) as stream:
            yield stream
    except LineError as error:
        raise DataError(f"{path}, {error}") from None
    except UnicodeError:
        raise DataError(f"{path}{_undecodable_line(path, encoding)}: {wrong_encoding(encoding)}") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"{path} is damaged, or is no gzip file: {error}") from None
    except OSError as error:
        raise unreadable(path, error) from None


def unreadable(path: Path | str, error: OSError) -> DataError:
    return DataError(f"cannot read {path}: {error.strerror or error}")


def wrong_encoding(encoding: str) -> str:
    return f"the text is not in {encoding}; name its encoding with --encoding (Windows writes cp1252 or utf-16)"


def too_long(line: int) -> LineError:
    return LineError(line, f"the record is past the limit of {limits.RECORD_CHARACTERS:,} characters")


def lines_of(stream: TextIO) -> Iterator[str]:
    """The lines, without byte-order marks. Joining files leaves those at the start of any line."""
    number = 0
    while line := stream.readline(limits.RECORD_CHARACTERS + 1):
        number += 1
        if len(line) > limits.RECORD_CHARACTERS:
            raise too_long(number)
        if "\0" in line:
            raise LineError(number, f"it holds a NUL character, so it is binary or {wrong_encoding(stream.encoding)}")
        yield line.removeprefix(BYTE_ORDER_MARK)


@contextlib.contextmanager
def _opened(path: Path, encoding: str, errors: str, progress: Progress | None = None) -> Iterator[TextIO]:
    with io.BufferedReader(_Watched(path, progress) if progress else io.FileIO(path), _BUFFER_BYTES) as file:
        data = gzip.GzipFile(fileobj=file) if path.suffix.lower() == ".gz" else file
        try:
            stream = io.TextIOWrapper(data, encoding, errors)
        except LookupError:
            raise UsageError(f"unknown encoding {encoding!r}; the usual ones are utf-8, utf-16 and cp1252") from None
        with stream:
            yield stream


def _undecodable_line(path: Path, encoding: str) -> str:
    """Decoding runs ahead of reading, so it takes a second pass to find the line. A pipe allows none."""
    number = 1
    if path.is_file():
        with contextlib.suppress(UnicodeError), _opened(path, encoding, "surrogateescape") as stream:
            while text := stream.readline(_BUFFER_BYTES):
                if re.search("[\udc80-\udcff]", text):
                    return f", line {number}"
                number += text.endswith("\n")
    return ""
