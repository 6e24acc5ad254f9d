"""A snapshot that is told that it is a part of a larger corpus."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import NO_DOCS, Floats, Ints
from lexiplug.documents import Document
from lexiplug.index.statistics import CorpusStats
from lexiplug.index.store import Snapshot, TermCounts


class Shard(Snapshot):
    """The documents of `part`, with the statistics of `whole`. `totals` gives a term's df and cf in the whole."""

    def __init__(self, part: Snapshot, whole: CorpusStats, totals: Callable[[str], tuple[int, int]]) -> None:
        super().__init__(part.analyzer)
        self._part, self._whole, self._totals = part, whole, totals

    @property
    def corpus(self) -> CorpusStats:
        return self._whole

    @property
    def ids(self) -> NDArray[np.object_]:
        return self._part.ids

    @property
    def lengths(self) -> Floats:
        return self._part.lengths

    def counts(self, term: str) -> TermCounts | None:
        df, cf = self._totals(term)
        own = self._part.counts(term) or TermCounts(NO_DOCS, NO_DOCS, 0, 0)
        return own._replace(df=df, cf=cf) if df else None

    def document(self, number: int) -> Document:
        return self._part.document(number)

    def positions(self, term: str) -> Ints:
        return self._part.positions(term)

    def field_counts(self, term: str) -> Mapping[str, Ints]:
        return self._part.field_counts(term)

    def field_lengths(self, field: str) -> Ints:
        return self._part.field_lengths(field)


def totals_in(snapshot: Snapshot, term: str) -> tuple[int, int]:
    counts = snapshot.counts(term)
    return (counts.df, counts.cf) if counts else (0, 0)
