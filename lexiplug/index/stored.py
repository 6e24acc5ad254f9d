"""The stored form of a segment's documents."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import attrs

from lexiplug.documents import Content


class Stored(Protocol):
    """Callers copy what they get from here before they hand it out."""

    def contents(self, number: int) -> dict[str, Content]:
        """The body and the fields that a document was given, in a new dict."""

    def metadata(self, number: int) -> dict[str, Any] | None: ...

    def all_metadata(self) -> Iterable[dict[str, Any] | None]: ...

    def load(self) -> "MemoryStored":
        """Everything, in memory."""


@attrs.frozen
class MemoryStored:
    """A column for each field, with None where a document lacks it."""

    columns: dict[str, list[Content | None]]
    rows: list[dict[str, Any] | None]

    def contents(self, number: int) -> dict[str, Content]:
        return {name: content for name, column in self.columns.items() if (content := column[number]) is not None}

    def metadata(self, number: int) -> dict[str, Any] | None:
        return self.rows[number]

    def all_metadata(self) -> Iterable[dict[str, Any] | None]:
        return self.rows

    def load(self) -> "MemoryStored":
        return self


def join_stored(parts: Iterable[tuple[Stored, Sequence[int]]], fields: Iterable[str]) -> MemoryStored:
    """The chosen documents of each part, end to end."""
    joined = MemoryStored({name: [] for name in fields}, [])
    for stored, numbers in parts:
        loaded = stored.load()
        joined.rows.extend(map(loaded.rows.__getitem__, numbers))
        for name, column in joined.columns.items():
            source = loaded.columns.get(name)
            column.extend([None] * len(numbers) if source is None else map(source.__getitem__, numbers))
    return joined
