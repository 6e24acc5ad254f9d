"""Search results. Ids and scores are ready at once; documents are fetched only when they are read."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any, Protocol, overload

import attrs
import numpy as np

from lexiplug.analysis.analyzer import Analyzer
from lexiplug.analysis.standard import StandardAnalyzer
from lexiplug.arrays import Docs, Ints
from lexiplug.documents import Document, checked_id
from lexiplug.engine.snippets import Snippet, make_snippet
from lexiplug.index.metadata import values_of


class Origin(Protocol):
    """Where the documents of some hits are kept, by number: a snapshot, as a rule."""

    @property
    def analyzer(self) -> Analyzer: ...

    def document(self, number: int) -> Document: ...

    def metadata(self, number: int) -> dict[str, Any]: ...


@attrs.frozen
class _Given:
    documents: Sequence[Document]
    analyzer: Analyzer

    def document(self, number: int) -> Document:
        return self.documents[number]

    def metadata(self, number: int) -> dict[str, Any]:
        return self.documents[number].metadata


@attrs.define(unsafe_hash=True)
class Hit:
    id: str
    score: float
    matched: bool = attrs.field(repr=False)
    """False only for a chosen id that does not match the query."""
    _hits: "Hits" = attrs.field(repr=False, eq=False)
    _row: int = attrs.field(repr=False, eq=False)

    @property
    def document(self) -> Document:
        """The document as it stood when it was found."""
        return self._hits.origin.document(self._hits.numbers.item(self._row))

    @property
    def metadata(self) -> dict[str, Any]:
        """`document.metadata`, without reading the text."""
        return self._hits.origin.metadata(self._hits.numbers.item(self._row))

    def values(self, key: str) -> list[Any]:
        """The metadata under a key as `where` sees it: the key may be a dotted path, and a list gives its items."""
        return [*values_of(self.metadata, key)]

    def snippet(self, width: int = 200) -> Snippet:
        """The best passage of about `width` characters, with the offsets of its matches."""
        return make_snippet(self.document, self._hits.terms, self._hits.origin.analyzer, width)


@attrs.define(eq=False, repr=False)
class Hits(Sequence[Hit]):
    """A sequence of hits. Two are equal if their ids and scores are."""

    ids: list[str]
    scores: list[float]
    numbers: Docs
    """The documents' numbers in `origin`."""
    origin: Origin
    query: str | Container[str] = ()
    """The query's terms, or its text until `terms` is read."""
    _matched: list[bool] | None = None

    @classmethod
    def of(
        cls,
        documents: Iterable[Document],
        scores: Iterable[float],
        analyzer: Analyzer | None = None,
        terms: Container[str] = (),
    ) -> "Hits":
        """Hits that come from somewhere other than a snapshot, in the order given."""
        pairs = list(zip(documents, scores, strict=True))
        origin = _Given([document for document, _ in pairs], analyzer or StandardAnalyzer())
        ids = [checked_id(document.id) for document, _ in pairs]
        return cls(ids, [float(score) for _, score in pairs], np.arange(len(ids), dtype=np.int32), origin, terms)

    @property
    def terms(self) -> Container[str]:
        """What snippets highlight."""
        if isinstance(query := self.query, str):
            self.query = frozenset(self.origin.analyzer.terms(query))
        return self.query

    @property
    def matched(self) -> list[bool]:
        return [True] * len(self.ids) if self._matched is None else self._matched

    def take(self, rows: Sequence[int] | Ints, scores: Sequence[float] | None = None) -> "Hits":
        """The hits at these places, in this order, with new scores if any are given."""
        places = rows.tolist() if isinstance(rows, np.ndarray) else rows
        return Hits(
            [self.ids[row] for row in places],
            [self.scores[row] for row in places] if scores is None else [*map(float, scores)],
            self.numbers[np.asarray(rows, np.intp)],
            self.origin,
            self.query,
            self._matched and [self._matched[row] for row in places],
        )

    def __len__(self) -> int:
        return len(self.ids)

    @overload
    def __getitem__(self, row: int) -> Hit: ...
    @overload
    def __getitem__(self, row: slice) -> "Hits": ...
    def __getitem__(self, row: int | slice) -> "Hit | Hits":
        if isinstance(row, slice):
            matched = self._matched and self._matched[row]
            return Hits(self.ids[row], self.scores[row], self.numbers[row], self.origin, self.query, matched)
        return Hit(self.ids[row], self.scores[row], self._matched is None or self._matched[row], self, row)

    def __iter__(self) -> Iterator[Hit]:
        count = len(self.ids)
        return map(Hit, self.ids, self.scores, self.matched, [self] * count, range(count))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Hits):
            return self.ids == other.ids and self.scores == other.scores
        return list(self) == other if isinstance(other, list) else NotImplemented

    def __repr__(self) -> str:
        return f"Hits({list(self)})"
