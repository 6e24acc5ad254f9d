"""A snapshot that is told that it is a part of a larger corpus."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import NO_DOCS, Docs, Floats, Ints, Mask
from lexiplug.documents import Document
from lexiplug.index.metadata import Span
from lexiplug.index.statistics import CorpusStats
from lexiplug.index.store import Snapshot, TermCounts


class Shard(Snapshot):
    """The documents of `part`, with the statistics of `whole`. `totals` gives a term's df and cf in the whole.

    Any scorer then gives each document the very score that it would have in one index of the whole.
    """

    def __init__(self, part: Snapshot, whole: CorpusStats, totals: Callable[[str], tuple[int, int]]) -> None:
        super().__init__(part.analyzer, part.cache.budget)
        self._part, self._whole, self._totals = part, whole, totals

    @property
    def corpus(self) -> CorpusStats:
        return self._whole

    def counts(self, term: str) -> TermCounts | None:
        df, cf = self._totals(term)
        own = self._part.counts(term) or TermCounts(NO_DOCS, NO_DOCS, 0, 0)
        return own._replace(df=df, cf=cf) if df else None

    @property
    def ids(self) -> NDArray[np.object_]:
        return self._part.ids

    @property
    def id_order(self) -> Docs:
        return self._part.id_order

    @property
    def lengths(self) -> Floats:
        return self._part.lengths

    @property
    def live(self) -> Mask | None:
        return self._part.live

    @property
    def extents(self) -> Ints | None:
        return self._part.extents

    def numbers_of(self, ids: Sequence[str]) -> Docs:
        return self._part.numbers_of(ids)

    def document(self, number: int) -> Document:
        return self._part.document(number)

    def metadata(self, number: int) -> dict[str, Any]:
        return self._part.metadata(number)

    def select(self, key: str, spans: Sequence[Span]) -> Mask:
        return self._part.select(key, spans)

    def positions(self, term: str) -> Ints:
        return self._part.positions(term)

    def field_counts(self, term: str) -> Mapping[str, Ints]:
        return self._part.field_counts(term)

    def field_lengths(self, field: str) -> Ints:
        return self._part.field_lengths(field)
