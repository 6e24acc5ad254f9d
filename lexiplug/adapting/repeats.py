"""Adding without loss: an index lets the last of two documents with one id win, where a list would keep both."""

from collections.abc import Iterable, Iterator

from lexiplug.documents import Document, checked_id
from lexiplug.engine.searcher import Searcher
from lexiplug.errors import DataError


def add_distinct(engine: Searcher, documents: Iterable[Document]) -> list[str]:
    """`engine.add`, but two different documents with the same id are refused, and nothing is added."""
    return engine.add(_distinct(documents))


def _distinct(documents: Iterable[Document]) -> Iterator[Document]:
    # Only strings and their dicts are kept: the garbage collector would walk the documents again and again.
    texts: dict[str, object] = {}
    rows: dict[str, object] = {}
    for document in documents:
        if document.id is not None:
            name = document.id if type(document.id) is str else checked_id(document.id)
            text, row = texts.setdefault(name, document.text), rows.setdefault(name, document.metadata)
            if text != document.text or row != document.metadata:
                raise DataError(f"two different documents have the id {name!r}; give each its own")
        yield document
