"""The rows of a file in any format, with their line numbers."""

from collections.abc import Collection, Iterator, Sequence
from os import PathLike
from pathlib import Path

from lexiplug.documents import BODY
from lexiplug.errors import DataError, UsageError
from lexiplug.plugging.registry import choices
from lexiplug.reading.files import Progress, Record, lines_of, open_text, unreadable
from lexiplug.reading.json_values import json_records
from lexiplug.reading.tables import Dialect, table_records

TABLES = {"csv": Dialect(",;\t|"), "tsv": Dialect("\t,;|"), "raw-tsv": Dialect("\t", quoted=False)}
FORMATS = ("json", *TABLES, "lines")
_SUFFIXES = {".jsonl": "json", ".ndjson": "json", ".json": "json", ".csv": "csv", ".tsv": "tsv", ".txt": "lines"}


def read_records(
    path: str | PathLike[str],
    *,
    expected: Collection[str] = (),
    header: Sequence[str] = (),
    format: str | None = None,
    encoding: str = "utf-8",
    progress: Progress | None = None,
) -> Iterator[Record]:
    """Stream `(line number, values by column)`. A table's values are all strings.

    A table's header is the row that names one of the `expected` columns, or else its first row; `header` names the
    columns of a table that has none. Any fault is a `DataError` that names the file and the line.
    """
    file = Path(path)
    format = format_of(file, format)
    if header and format not in TABLES:
        raise UsageError(f"--header names the columns of a CSV or TSV file, and {file} is read as {format}")
    with open_text(file, encoding, progress) as stream:
        if format == "json":
            yield from json_records(stream)
        elif format in TABLES:
            yield from table_records(stream, TABLES[format], expected, header)
        else:
            yield from ((line, {BODY: text.strip()}) for line, text in enumerate(lines_of(stream), 1) if text.strip())


def format_of(path: Path, given: str | None = None) -> str:
    """The format that is given, or else the one that the file's name says."""
    if given is not None and given not in FORMATS:
        raise UsageError(f"unknown format {given!r}; {choices(given, FORMATS)}")
    if found := given or _SUFFIXES.get(Path(path.name.lower().removesuffix(".gz")).suffix):
        return found
    try:
        path.stat()
    except OSError as error:
        raise unreadable(path, error) from None
    known = ", ".join(_SUFFIXES)
    raise DataError(f"cannot tell the format of {path}: its name ends in none of {known}; name one with --format")
