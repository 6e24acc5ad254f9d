"""Which column of a record is the id, which the text, and which are further fields."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import attrs

ID_NAMES = ("id", "_id", "doc_id", "document_id", "docno", "pid")
TEXT_NAMES = ("text", "body", "content", "contents", "page_content", "passage", "document", "abstract", "description")
TITLE_NAMES = ("title", "headline", "heading", "subject")


def folded(name: str) -> str:
    """What names are compared by: "Doc ID", "doc_id" and "docId" are one."""
    return re.sub(r"(?<=.)[\s_-]", "", name.strip().casefold())


def find_column(columns: Iterable[str], names: Sequence[str]) -> str | None:
    """The column that has the earliest of these names. One spelt exactly so goes before one in another case."""
    present = list(columns)
    spellings = {folded(column): column for column in reversed(present)}
    return next(
        (name if name in present else spellings[folded(name)] for name in names if folded(name) in spellings), None
    )


class Roles(NamedTuple):
    """The use of each column of one record."""

    id: str | None
    text: str | None
    fields: tuple[tuple[str, str], ...]
    """A field's name, and its column."""
    others: tuple[str, ...]


@attrs.frozen
class Columns:
    """The columns that the user has named. For the rest, the usual names are tried."""

    id: str | None = None
    text: str | None = None
    title: str | None = None
    fields: tuple[str, ...] = ()

    @property
    def text_names(self) -> Sequence[str]:
        return (self.text,) if self.text else TEXT_NAMES

    def roles(self, columns: Sequence[str]) -> Roles:
        named = {find_column(columns, [name]) for name in (self.id, self.text, self.title, *self.fields) if name}
        free = [column for column in columns if column not in named]

        def find(given: str | None, usual: Sequence[str] = ()) -> str | None:
            return find_column(columns, [given]) if given else find_column(free, usual)

        name, text = find(self.id, ID_NAMES), find(self.text, TEXT_NAMES)
        found = {"title": find(self.title, TITLE_NAMES)} | {field: find(field) for field in self.fields}
        fields = tuple((field, column) for field, column in found.items() if column is not None)
        used = {name, text, *found.values()}
        return Roles(name, text, fields, tuple(column for column in columns if column not in used))
