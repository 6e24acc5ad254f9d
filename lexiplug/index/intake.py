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
    room = BATCH_CHARACTERS
    # This loop runs once for every document, so it checks the common types in line.
    for count, item in enumerate(stream):
        document = item if type(item) is Document else as_document(item)
        name, content = document.id, document.text
        if name is not None and not (type(name) is str and 0 < len(name) <= limits.ID_CHARACTERS):
            name = checked_id(name)
        try:
            size = len(content) if type(content) is str else _size(content := checked_content(content, BODY))
            bodies.append(content)
            for field, content in document.fields.items() if type(document.fields) is dict else _items(document.fields):
                column = columns.get(field)
                if column is None:
                    column = columns[_admit(field, fields)] = []
                if len(column) < count:
                    column += [None] * (count - len(column))
                size += len(content) if type(content) is str else _size(content := checked_content(content, field))
                column.append(content)
            if size > limits.DOCUMENT_CHARACTERS:
                raise DataError(f"its {size:,} characters are past the limit of {limits.DOCUMENT_CHARACTERS:,}")
            if document.metadata:
                rows.append(row := copy_metadata(document.metadata))
                room -= sum(len(value) + 40 if isinstance(value, str | list) else 40 for value in row.values())
            else:
                rows.append(None)
        except DataError as error:
            raise DataError(
                f"{'a document without an id' if name is None else f'document {name!r}'}: {error}"
            ) from None
        ids.append(name)
        room -= size + _DOCUMENT_OVERHEAD
        if room < 0:
            break
    for column in columns.values():
        column += [None] * (len(ids) - len(column))
    columns[BODY] = bodies
    return Batch(ids, MemoryStored({field: columns[field] for field in in_field_order(columns)}, rows))


def _size(content: Content) -> int:
    return len(content) if isinstance(content, str) else sum(map(len, content)) + len(content)


def _items(fields: object) -> Iterable[tuple[str, Any]]:
    if fields is not None and not isinstance(fields, Mapping):
        raise DataError(f"its fields must be a dict, not {type(fields).__name__}")
    return fields.items() if fields else ()


def _admit(field: object, fields: set[str]) -> str:
    if not isinstance(field, str) or not field:
        raise DataError(f"a field's name is a non-empty string, not {field!r}")
    if field == BODY:
        raise DataError(f"{BODY!r} is the name of the body, so no other field can have it")
    fields.add(field)
    if len(fields) > limits.FIELDS:
        raise DataError(f"the field {field!r} would take the index past the limit of {limits.FIELDS} fields")
    return field
