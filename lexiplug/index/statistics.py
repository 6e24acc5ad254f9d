"""Exact integer statistics of a corpus. They add up, so segments and shards can share them."""

from collections.abc import Iterable, Mapping

import attrs


@attrs.frozen
class FieldStats:
    size: int = 0
    """The documents in which the field holds a term."""
    token_count: int = 0

    @property
    def average_length(self) -> float:
        """Over the documents in which the field is not empty; 0 if there is none."""
        return self.token_count / self.size if self.size else 0.0


@attrs.frozen
class CorpusStats:
    """What a formula may know of the live documents as a whole."""

    size: int
    token_count: int
    nonempty: int = attrs.field(default=attrs.Factory(lambda self: self.size, takes_self=True))
    """The documents that hold a term."""
    fields: Mapping[str, FieldStats] = attrs.Factory(dict)
    """Every field that the index has ever held: the body, `text`, and then the others by name."""

    @property
    def average_length(self) -> float:
        return self.token_count / self.size if self.size else 0.0

    @classmethod
    def total(cls, parts: Iterable["CorpusStats"]) -> "CorpusStats":
        """The statistics of disjoint sets of documents, taken together."""
        size = token_count = nonempty = 0
        fields: dict[str, FieldStats] = {}
        for part in parts:
            size, token_count, nonempty = size + part.size, token_count + part.token_count, nonempty + part.nonempty
            for name, field in part.fields.items():
                before = fields.get(name, FieldStats())
                fields[name] = FieldStats(before.size + field.size, before.token_count + field.token_count)
        return cls(size, token_count, nonempty, {name: fields[name] for name in in_field_order(fields)})


def in_field_order(names: Iterable[str]) -> tuple[str, ...]:
    """The order of fields in a document's positions, and in every sum over them: the body, then by name."""
    return tuple(sorted(set(names), key=lambda name: (name != "text", name)))
