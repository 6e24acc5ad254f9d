"""Documents, and the checks that one passes on its way into an index."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import attrs
import numpy as np

from lexiplug import limits
from lexiplug.errors import DataError

BODY = "text"
"""The field name of a document's body."""

Content: TypeAlias = str | Sequence[str]
"""Text to analyze, or a list of tokens to index as they are."""

_SCALARS = frozenset({str, int, float, bool, type(None)})
_KEYS = frozenset({"id", "_id", BODY, "fields", "metadata"})


@attrs.define
class Document:
    """A body and named `fields`, which are searched, and JSON-like `metadata`, which is stored and filtered on.

    An index keeps its own copy, so changing a document after adding it changes nothing there.
    """

    id: str | None = None
    text: Content = ""
    fields: dict[str, Content] = attrs.Factory(dict)
    metadata: dict[str, Any] = attrs.Factory(dict)


DocumentLike: TypeAlias = Document | str | Mapping[str, Any] | Sequence[str]


def as_document(item: DocumentLike) -> Document:
    """Read a string or a list of tokens as a body, and a dict by its keys.

    A dict gives `id` (or `_id`), `text`, `fields` and `metadata`. Its `title` is a field; other keys are metadata.
    """
    if isinstance(item, Document):
        return item
    if type(item) is dict or isinstance(item, Mapping):
        return _from_mapping(item)
    if isinstance(item, str | list | tuple):
        return Document(None, item)
    raise DataError(f"a document is a Document, a string, a dict or a list of tokens, not {type(item).__name__}")


def _from_mapping(item: Mapping[str, Any]) -> Document:
    name = item.get("id", item.get("_id"))
    if BODY not in item and "title" not in item and "fields" not in item:
        raise DataError(f"a document given as a dict needs 'text', 'title' or 'fields'; this one has {list(item)}")
    fields = dict(_mapping(item["fields"], "fields")) if "fields" in item else {}
    metadata = dict(_mapping(item["metadata"], "metadata")) if "metadata" in item else {}
    for key, value in item.items():
        if key not in _KEYS or (key == "_id" and "id" in item):
            target = fields if key == "title" else metadata
            if key in target:
                raise DataError(f"document {name!r} gives {key!r} twice")
            target[key] = value
    return Document(name, item.get(BODY, ""), fields, metadata)


def checked_id(name: object) -> str:
    """An id as a string. Integers stand for their digits."""
    if isinstance(name, int | np.integer) and not isinstance(name, bool):
        return str(name)
    if not isinstance(name, str) or not name:
        raise DataError(f"a document id is a non-empty string or an integer, not {name!r}")
    if len(name) > limits.ID_CHARACTERS:
        raise DataError(f"the id {name[:40]!r}… is longer than the limit of {limits.ID_CHARACTERS:,} characters")
    return str.__str__(name)  # What `str` makes of a subclass, such as an enum, may be other text.


def checked_ids(ids: object) -> list[str]:
    """Any number of ids. A lone string is one id."""
    names = list(ids) if isinstance(ids, Iterable) and not isinstance(ids, str | bytes) else [ids]
    return [name if type(name) is str else checked_id(name) for name in names]


def checked_content(content: object, field: str) -> Content:
    """Text, or tokens as a tuple. None is an empty field."""
    if isinstance(content, str):
        return str.__str__(content)
    if content is None:
        return ""
    if isinstance(content, list | tuple):
        if {str}.issuperset(map(type, content)) and all(content):
            return tuple(content)
        if all(isinstance(token, str) and token for token in content):
            return tuple(map(str.__str__, content))
    raise DataError(f"{field!r} must be a string or a list of non-empty strings, not {repr(content)[:60]}")


def copy_metadata(metadata: object, depth: int = 1) -> dict[str, Any]:
    """A deep copy, made only of what JSON can hold."""
    copy = {}
    for key, value in _mapping(metadata, "metadata").items():
        if not isinstance(key, str):
            raise DataError(f"metadata keys are strings, not {key!r}")
        copy[key] = value if type(value) in _SCALARS else _copy_value(value, key, depth)
    return copy


def _copy_value(value: object, key: str, depth: int) -> Any:
    if isinstance(value, np.number | np.bool_ | np.str_ | np.ndarray):
        value = value.tolist()
    if type(value) in _SCALARS:
        return value
    if depth >= limits.METADATA_DEPTH:
        raise DataError(f"metadata {key!r} is nested deeper than the limit of {limits.METADATA_DEPTH} levels")
    if isinstance(value, Mapping):
        return copy_metadata(value, depth + 1)
    if isinstance(value, list | tuple):
        return [_copy_value(item, key, depth + 1) for item in value]
    raise DataError(
        f"metadata {key!r} is a {type(value).__name__}; use strings, numbers, booleans, None, lists and dicts "
        "(a date as an ISO string)"
    )


def _mapping(value: object, what: str) -> Mapping[Any, Any]:
    if value is None:
        return {}
    if type(value) is not dict and not isinstance(value, Mapping):
        raise DataError(f"a document's {what} must be a dict, not {type(value).__name__}")
    return value
