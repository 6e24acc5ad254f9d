"""CSV and TSV, as spreadsheets and scripts write them."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TextIO

from lexiplug import limits
from lexiplug.reading.columns import folded
from lexiplug.reading.files import LineError, Record, lines_of

if TYPE_CHECKING:
    from _csv import Reader

_HEADER_SEARCH = 30
"""How many lines may stand above the header."""
_HEADER_CHARACTERS = 1 << 20
_QUOTE_HINT = "a cell that starts with a quote must end with one; if quotes are plain text here, use --format raw-tsv"


class Dialect(NamedTuple):
    delimiters: str
    """The possible ones, likeliest first."""
    quoted: bool = True


class SemicolonRow(dict[str, str]):
    """A row from a file with semicolons, which spreadsheets write where 1.234 means more than a thousand."""


class _Header(NamedTuple):
    names: list[str]
    delimiter: str
    lines: int
    """How many lines it takes, with those above it."""


def table_records(
    stream: TextIO, dialect: Dialect, expected: Collection[str], header: Sequence[str] = ()
) -> Iterator[Record]:
    """Each row that is not blank. The header is the row that names an `expected` column, unless one is given."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_CHARACTERS))
    lines = lines_of(stream)
    top = list(itertools.islice(lines, _HEADER_SEARCH))
    wanted = {*map(folded, expected)}
    names, delimiter, skipped = _given_header(top, dialect, header) if header else _find_header(top, dialect, wanted)
    columns = _column_names(names, skipped)
    row_type = SemicolonRow if delimiter == ";" else dict
    least = max((place + 1 for place, name in enumerate(names) if folded(name) in wanted), default=1)
    for line, cells in _rows(itertools.chain(top[skipped:], lines), delimiter, dialect.quoted, skipped, len(names)):
        if not any(map(str.strip, cells)) or _is_header_again(cells, names):
            continue
        if len(cells) != len(names):
            if len(cells) < least or any(map(str.strip, cells[len(names) :])):
                hint = f"; a cell that holds {delimiter!r} needs quotes around it" if len(cells) > least else ""
                raise LineError(line, f"expected {len(names)} cells, as in the header, not {len(cells)}{hint}")
            cells += [""] * (len(names) - len(cells))
        yield line, row_type(zip(columns, cells, strict=False))


def _is_header_again(cells: list[str], names: list[str]) -> bool:
    """As in files that were joined end to end."""
    return len(names) > 1 and cells[0].strip() == names[0] and [*map(str.strip, cells)] == names


def _reader(lines: Iterator[str] | list[str], delimiter: str, quoted: bool, strict: bool) -> "Reader":
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=quoted, strict=strict)


def _rows(
    lines: Iterator[str], delimiter: str, quoted: bool, above: int, width: int
) -> Iterator[tuple[int, list[str]]]:
    reader, line = _reader(lines, delimiter, quoted, strict=True), above + 1
    try:
        for cells in reader:
            following = above + reader.line_num + 1
            if following > line + 1 and delimiter == "\t" and _swallows_rows(cells, width):
                raise LineError(line, f"a quoted cell runs over what look like further rows: {_QUOTE_HINT}")
            yield line, cells
            line = following
    except csv.Error as error:
        if "limit" in str(error):
            raise LineError(line, f"a cell is past the limit of {limits.DOCUMENT_CHARACTERS:,} characters") from None
        raise LineError(line, _QUOTE_HINT if delimiter == "\t" else _QUOTE_HINT.partition(";")[0]) from None


def _swallows_rows(cells: list[str], width: int) -> bool:
    """Many TSV files quote nothing, and there two stray quotes would silently join the rows between them."""
    return width > 1 and all(line.count("\t") == width - 1 for line in "\t".join(cells).split("\n") if line)


def _split(line: str, delimiter: str, dialect: Dialect) -> list[str]:
    return [
        cell.strip() for cell in next(_reader([line[:_HEADER_CHARACTERS]], delimiter, dialect.quoted, strict=False), [])
    ]


def _given_header(top: list[str], dialect: Dialect, header: Sequence[str]) -> _Header:
    first = next(filter(str.strip, top), "")
    fitting = (one for one in dialect.delimiters if len(_split(first, one, dialect)) == len(header))
    return _Header(list(header), next(fitting, dialect.delimiters[0]), 0)


def _find_header(top: list[str], dialect: Dialect, wanted: set[str]) -> _Header:
    """Title rows may stand above it. They fill fewer cells than it does, which tells them from an unknown header."""
    headers = [
        _Header(_split(line, delimiter, dialect), delimiter, number)
        for number, line in enumerate(top, 1)
        for delimiter in dialect.delimiters
        if not re.match(r'"?sep=|#\s', line) or number == len(top)
    ]
    named = [header for header in headers if wanted.intersection(map(folded, header.names))]
    for header in sorted(named, key=lambda header: (header.lines, -_filled(header))):
        above = (other for other in headers if other.lines < header.lines and other.delimiter == header.delimiter)
        if all(_filled(other) < _filled(header) for other in above):
            return header
    first = next((header.lines for least in (2, 1) for header in headers if _filled(header) >= least), 0)
    unknown = [header for header in headers if header.lines == first]
    return max(unknown, key=_filled, default=_Header([""], dialect.delimiters[0], len(top)))


def _filled(header: _Header) -> int:
    return sum(map(bool, header.names))


def _column_names(names: list[str], line: int) -> list[str]:
    columns = [name or f"column {place}" for place, name in enumerate(names, 1)]
    name, count = Counter(columns).most_common(1)[0]
    if count > 1:
        raise LineError(max(line, 1), f"{count} columns are named {name[:60]!r}")
    return columns
