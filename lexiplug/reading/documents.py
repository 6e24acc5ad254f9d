"""Documents from a file or a folder."""

import itertools
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from lexiplug.documents import Content, Document, checked_id
from lexiplug.errors import DataError, UsageError
from lexiplug.reading.cells import cell_value
from lexiplug.reading.columns import Columns, Roles, find_column
from lexiplug.reading.files import LineError, Progress, Record
from lexiplug.reading.folders import MARKUP_SUFFIXES, file_document, folder_documents
from lexiplug.reading.records import TABLES, format_of, read_records
from lexiplug.reading.repeats import SeenIds
from lexiplug.reading.tables import SemicolonRow

_BEIR_CORPUS = "corpus.jsonl"
_SHAPES_KEPT = 1024
_TOTALS = ("total", "totals", "subtotal", "grand total", "sum")


def read_documents(
    path: str | PathLike[str],
    *,
    id_column: str | None = None,
    text_column: str | None = None,
    title_column: str | None = None,
    field_columns: Sequence[str] = (),
    header: Sequence[str] = (),
    format: str | None = None,
    encoding: str = "utf-8",
    progress: Progress | None = None,
) -> Iterator[Document]:
    """Stream the documents of a JSON Lines, JSON, CSV or TSV file, gzipped or not, or of a folder of text files.

    The id, text and title columns are found by their usual names, in any letter case, unless they are named here.
    `field_columns` are searched too, and the other columns become metadata. `header` names the columns of a table
    that has no header row. `progress` is called with how much has been read and how much there is.

    A fault, such as a repeated id, raises a `DataError` that names the file and the line.
    """
    source = Path(path)
    columns = Columns(id_column, text_column, title_column, _names(field_columns))
    if (source / _BEIR_CORPUS).is_file():
        source /= _BEIR_CORPUS
    if source.is_dir() or (format is None and source.suffix.lower() in MARKUP_SUFFIXES):
        if columns != Columns() or header or format:
            raise UsageError(f"{source} is read as plain text, so it has no columns or format to name")
        if source.is_dir():
            return folder_documents(source, encoding, progress)
        return iter([file_document(source, source.name, encoding)])
    format = format_of(source, format)
    records = read_records(
        source, expected=columns.text_names, header=_names(header), format=format, encoding=encoding, progress=progress
    )
    return _Converter(source, columns, format in TABLES).documents(records)


def _names(given: Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


class _Converter:
    """Makes documents of one file's records. In JSON, each record may have other keys."""

    def __init__(self, path: Path, columns: Columns, table: bool) -> None:
        self._path, self._columns, self._table = path, columns, table
        self._shapes: dict[tuple[str, ...], Roles] = {}
        named = {"--id-column": columns.id, "--title-column": columns.title}
        self._unseen: dict[tuple[str, ...], str] = {tuple(columns.text_names): "--text-column"}
        self._unseen |= {(name,): flag for flag, name in named.items() if name}
        self._unseen |= {(name,): "--field-column" for name in columns.fields}

    def documents(self, records: Iterator[Record]) -> Iterator[Document]:
        try:
            yield from self._with_unique_ids(records if self._table else self._unless_wrapped(records))
        except LineError as error:
            raise DataError(f"{self._path}, {error}") from None
        if self._shapes and self._unseen:
            raise DataError(f"{self._path}: {self._lacking(next(iter(self._shapes)))}")

    def _with_unique_ids(self, records: Iterator[Record]) -> Iterator[Document]:
        seen, with_id, without_id = SeenIds(), 0, 0
        for line, record in records:
            try:
                document = self._document(record, self._shapes.get(tuple(record)) or self._learn(tuple(record)))
            except DataError as error:
                raise LineError(line, str(error)) from None
            if self._table and not document.text and _is_total(document):
                continue
            if document.id is None:
                without_id = line
            else:
                seen.add(document.id, with_id := line)
            if with_id and without_id:
                raise LineError(
                    line, f"give all documents ids, or none: line {with_id} has one and line {without_id} has none"
                )
            yield document
        seen.check()

    def _unless_wrapped(self, records: Iterator[Record]) -> Iterator[Record]:
        """A file that is one object around all of its documents must not pass for one document."""
        first = list(itertools.islice(records, 2))
        if len(first) == 1 and (problem := _wrapping(first[0][1], self._columns.text_names)):
            raise DataError(f"{self._path} is one object that {problem}; save an array of documents, or one a line")
        return itertools.chain(first, records)

    def _learn(self, shape: tuple[str, ...]) -> Roles:
        roles = self._columns.roles(shape)
        self._unseen = {names: flag for names, flag in self._unseen.items() if find_column(shape, names) is None}
        if self._table and self._unseen:
            raise DataError(self._lacking(shape))
        if roles.text is None and not roles.fields and "fields" not in shape:
            raise DataError(self._no_column(self._columns.text_names, "--text-column", shape))
        if "fields" in shape:
            self._unseen.pop(tuple(self._columns.text_names), None)
        if len(self._shapes) < _SHAPES_KEPT:
            self._shapes[shape] = roles
        return roles

    def _lacking(self, shape: Sequence[str]) -> str:
        return self._no_column(*next(iter(self._unseen.items())), shape)

    def _no_column(self, names: Sequence[str], flag: str, shape: Sequence[str]) -> str:
        present = ", ".join(repr(column[:30]) for column in shape[:12]) + (", …" if len(shape) > 12 else "")
        if len(names) == 1:
            return f"there is no column {names[0]!r} ({flag}) among {present or 'none'}"
        hint = ", or if there is no header row, give one with --header id,text" if self._table else ""
        return f"there is no text column among {present or 'no keys'}; name it with {flag}{hint}"

    def _document(self, record: dict[str, Any], roles: Roles) -> Document:
        # This runs once for every document, so it checks the common types in line.
        name = None if roles.id is None else record[roles.id]
        text = "" if roles.text is None else record[roles.text]
        fields: dict[str, Content] = {}
        for field, column in roles.fields:
            content = record[column]
            fields[field] = content if type(content) is str else _text(content, column)
        metadata = self._metadata(record, roles.others, fields) if roles.others else {}
        return Document(
            name.strip() or None if type(name) is str else _id(name),
            text if type(text) is str else _text(text, roles.text),
            fields,
            metadata,
        )

    def _metadata(self, record: dict[str, Any], columns: Sequence[str], fields: dict[str, Content]) -> dict[str, Any]:
        if self._table:
            groups = isinstance(record, SemicolonRow)
            return {column: cell_value(cell, groups) for column in columns if (cell := record[column].strip())}
        metadata = {column: record[column] for column in columns}
        _unnest(fields, metadata)
        return metadata


def _wrapping(record: dict[str, Any], text_names: Sequence[str]) -> str | None:
    if isinstance(record.get(text_names[0]), str):
        return None
    for key, value in record.items():
        if isinstance(value, list) and value and isinstance(value[0], dict) and find_column(value[0], text_names):
            return f"holds its documents under {key!r}"
    if find_column(record, text_names) and all(isinstance(value, list | dict) for value in record.values()):
        return "holds a whole column under each key"
    return None


def _is_total(row: Document) -> bool:
    """The line of sums that a spreadsheet has under its rows."""
    labels = [str(label).strip(" :").lower() for label in (row.id, *row.fields.values()) if label]
    return len(labels) == 1 and labels[0] in _TOTALS


def _id(value: object) -> str | None:
    """A table with gaps turns whole numbers into floats on its way through pandas."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if isinstance(value, list | dict):
        raise DataError(f"an id is a string or a whole number, not {repr(value)[:60]}")
    return None if value is None else checked_id(value)


def _text(value: object, column: str | None) -> str:
    """A list is paragraphs, and a number is its digits."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    if value is None or isinstance(value, str | int | float):
        return "" if value is None else str(value)
    raise DataError(f"{column!r} must be text, not {repr(value)[:60]}")


def _unnest(fields: dict[str, Any], metadata: dict[str, Any]) -> None:
    """Open up the objects `fields` and `metadata`, in which a `Document` and BEIR's files keep theirs."""
    for key, target in (("fields", fields), ("metadata", metadata)):
        if type(metadata.get(key)) is dict:
            for name, value in metadata.pop(key).items():
                value = _text(value, name) if target is fields else value
                if target.setdefault(name, value) != value:
                    raise DataError(f"{name!r} has one value inside {key!r} and another beside it")
