"""From LangChain's documents to lexiplug's, and back."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from langchain_core.documents import Document

import lexiplug
from lexiplug.adapting import pack_metadata, unpack_metadata

Metadatas = Iterable[Mapping[Any, Any] | None]
Ids = Iterable[str | None]


def columns_of(documents: Iterable[Document], ids: Ids | None) -> tuple[list[str], Metadatas, Ids]:
    """`ids`, if given, take the place of the documents' own."""
    given = [documents] if isinstance(documents, Document | str) else list(documents)
    for document in given:
        if not isinstance(document, Document):
            raise lexiplug.DataError(f"expected LangChain documents, not a {type(document).__name__}")
    names = [one.id for one in given] if ids is None else ids
    return [one.page_content for one in given], [one.metadata for one in given], names


def to_lexiplug(texts: Iterable[str], metadatas: Metadatas | None, ids: Ids | None) -> Iterator[lexiplug.Document]:
    bodies = [texts] if isinstance(texts, str) else list(texts)
    rows, names = _one_each(metadatas, "metadatas", len(bodies)), _one_each(ids, "ids", len(bodies))
    for place, (text, metadata, name) in enumerate(zip(bodies, rows, names, strict=True)):
        try:
            if not isinstance(text, str):
                raise lexiplug.DataError(f"its text is a {type(text).__name__}, not a string")
            if not (metadata is None or type(metadata) is dict or isinstance(metadata, Mapping)):
                raise lexiplug.DataError(f"its metadata is a {type(metadata).__name__}, not a dict")
            packed = pack_metadata(metadata) if metadata else {}
        except lexiplug.DataError as error:
            raise lexiplug.DataError(f"document {name or place!r}: {error}") from None
        yield lexiplug.Document(None if name == "" else name, text, {}, packed)


def _one_each(values: Iterable[Any] | None, what: str, count: int) -> list[Any]:
    given = [] if values is None else [values] if isinstance(values, str | Mapping) else list(values)
    if given and len(given) != count:
        raise lexiplug.DataError(f"there are {count:,} texts but {len(given):,} {what}")
    return given or [None] * count


def to_langchain(hit: lexiplug.Hit) -> Document:
    """An index that was built elsewhere may have fields, such as a title. They join the metadata."""
    stored = hit.document
    text = stored.text if isinstance(stored.text, str) else " ".join(stored.text)
    return Document(text, id=hit.id, metadata=stored.fields | unpack_metadata(stored.metadata))
