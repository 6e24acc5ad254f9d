"""Checks and copies incoming documents into batches of columns, each small enough to index in memory."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from lexiplug import limits
from lexiplug.documents import (
    BODY,
    Content,
    Document,
    DocumentLike,
    as_document,
    checked_content,
    checked_id,
    copy_metadata,
)
from lexiplug.errors import DataError
from lexiplug.index.statistics import in_field_order
from lexiplug.index.stored import MemoryStored

BATCH_CHARACTERS = 160_000_000
_DOCUMENT_OVERHEAD = 64
"""What a document costs beyond its text, counted in characters, so that a batch of empty ones ends too."""
_VALUE_OVERHEAD = 40
_NO_FIELDS: dict[str, Content] = {}


class Batch(NamedTuple):
    ids: list[str | None]
    stored: MemoryStored


def batches(documents: DocumentLike | Iterable[DocumentLike], known_fields: Iterable[str]) -> Iterator[Batch]:
    if isinstance(documents, Mapping | str | bytes | Document) or not isinstance(documents, Iterable):
        documents = [documents]
    stream, fields = iter(documents), {BODY, *known_fields}
    while (batch := _read_batch(stream, fields)).ids:
        yield batch


def _read_batch(stream: Iterator[DocumentLike], fields: set[str]) -> Batch:
    ids: list[str | None] = []
    bodies: list[Content | None] = []
    rows: list[dict[str, Any] | None] = []
    columns: dict[str, list[Content | None]] = {}
    room, longest, longest_id = BATCH_CHARACTERS, limits.DOCUMENT_CHARACTERS, limits.ID_CHARACTERS
    body: Content
    # This loop runs once for every document, so it checks the common types in line.
    for item in stream:
        if type(item) is str:
            name, body, named, metadata = None, item, _NO_FIELDS, None
        else:
            document = item if type(item) is Document else as_document(item)
            name, body, named, metadata = document.id, document.text, document.fields, document.metadata
            if not (type(name) is str and 0 < len(name) <= longest_id) and name is not None:
                name = checked_id(name)
        try:
            size = len(body) if type(body) is str else _size(body := checked_content(body, BODY))
            for field in named if type(named) is dict else _checked_fields(named):
                content, column = named[field], columns.get(field)
                if column is None:
                    column = columns[_admit(field, fields)] = []
                if len(column) < len(ids):
                    column += [None] * (len(ids) - len(column))
                size += len(content) if type(content) is str else _size(content := checked_content(content, field))
                column.append(content)
            if size > longest:
                raise DataError(f"its {size:,} characters are past the limit of {longest:,}")
            rows.append(row := copy_metadata(metadata) if metadata else None)
        except DataError as error:
            owner = "a document without an id" if name is None else f"document {name!r}"
            raise DataError(f"{owner}: {error}") from None
        ids.append(name)
        bodies.append(body)
        room -= size + _DOCUMENT_OVERHEAD + (_weight(row) if row else 0)
        if room < 0:
            break
    for column in columns.values():
        column += [None] * (len(ids) - len(column))
    columns[BODY] = bodies
    return Batch(ids, MemoryStored({field: columns[field] for field in in_field_order(columns)}, rows))


def _size(content: Content) -> int:
    return len(content) if isinstance(content, str) else sum(map(len, content)) + len(content)


def _weight(value: object) -> int:
    """Roughly what metadata costs, counted in characters."""
    if type(value) is str:
        return len(value) + _VALUE_OVERHEAD
    if type(value) is dict:
        value = value.values()
    elif type(value) is not list:
        return _VALUE_OVERHEAD
    return sum(map(_weight, value), _VALUE_OVERHEAD)


def _checked_fields(fields: object) -> Iterable[str]:
    if fields is not None and not isinstance(fields, Mapping):
        raise DataError(f"its fields must be a dict, not {type(fields).__name__}")
    return fields or ()


def _admit(field: object, fields: set[str]) -> str:
    if not isinstance(field, str) or not field:
        raise DataError(f"a field's name is a non-empty string, not {field!r}")
    if field == BODY:
        raise DataError(f"{BODY!r} is the name of the body, so no other field can have it")
    fields.add(field)
    if len(fields) > limits.FIELDS:
        raise DataError(f"the field {field!r} would take the index past the limit of {limits.FIELDS} fields")
    return field
