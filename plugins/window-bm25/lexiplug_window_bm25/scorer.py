"""BM25 of the best window.

Fixed windows as passages: Callan, "Passage-Level Evidence in Document Retrieval", SIGIR 1994.

    score = max over the windows w of Σ idf · tf_w·(k1 + 1) / (tf_w + k1)

Windows start at positions 0, stride, 2·stride, … and the last may be short. There is no length term, and idf is that
of whole documents. Only windows that hold a query term compete, which matters under negative query weights alone.
"""

import functools
from collections.abc import Sequence
from typing import ClassVar, Self

import attrs
import numpy as np

import lexiplug
from lexiplug import Query, Sum
from lexiplug.arrays import Docs, Floats, Mask
from lexiplug.formulas import K1_GRID, idf, saturation
from lexiplug_window_bm25.sweep import Tiling, Weigh, sweep
from lexiplug_window_bm25.windows import windows_of

DEFAULT_WIDTH = 256
_WIDEST = 10**9


@attrs.frozen(cache_hash=True)
class Unnormalised(lexiplug.TermScorer):
    """The sum inside the maximum, be it over a window or over a whole document."""

    k1: float

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        return self.idf(postings, corpus) * saturation(postings.tf, self.k1)

    def for_query(self, query: Query) -> Weigh:
        """The same bits, times the query's weights, for many terms at once."""
        size = query.corpus.size
        weights = np.array([term.weight for term in query.terms], np.float64)
        idfs = np.array([idf(term.df, size) for term in query.terms])
        return lambda terms, tf: weights[terms] * (idfs[terms] * saturation(tf.astype(np.float64), self.k1))


@attrs.frozen
class WindowBM25(lexiplug.Scorer):
    """Ranks a document by its best window, so that a long one is judged by its most relevant passage."""

    monotone: ClassVar[frozenset[str]] = frozenset({"tf"})
    reduces_to: ClassVar[tuple[lexiplug.Reduction, ...]] = (
        lexiplug.Reduction("bm25", at={"whole_document": True, "widths": None, "stride": None}, given={"b": 0.0}),
    )

    widths: tuple[int, ...] | None = lexiplug.parameter(None, low=1, high=_WIDEST)
    """In positions; by default one width of 256."""
    stride: int | None = lexiplug.parameter(None, low=1, high=_WIDEST)
    """By default the windows of each width abut."""
    k1: float = lexiplug.parameter(1.2, low=0, grid=K1_GRID)
    whole_document: bool = lexiplug.parameter(False)

    def __attrs_post_init__(self) -> None:
        if self.whole_document and (self.widths or self.stride):
            raise lexiplug.UsageError(
                "no window can beat the whole document, so whole_document would make widths and stride inert; "
                "to weigh both, make them two parts of a composite"
            )
        if self.widths == ():
            raise lexiplug.UsageError("widths must hold at least one width")
        for width, stride in self.tilings:
            if stride > width:
                raise lexiplug.UsageError(f"a stride of {stride} is above the width {width}, and would skip words")

    @classmethod
    def examples(cls) -> Sequence[Self]:
        return cls(widths=(3,)), cls(widths=(2, 5), stride=2), cls(widths=(40,), stride=1), cls(whole_document=True)

    @functools.cached_property
    def tilings(self) -> tuple[Tiling, ...]:
        widths = () if self.whole_document else self.widths or (DEFAULT_WIDTH,)
        return tuple(Tiling(width, self.stride or width) for width in sorted(set(widths)))

    @functools.cached_property
    def formula(self) -> Unnormalised:
        return Unnormalised(self.k1)

    @property
    def needs(self) -> frozenset[str]:  # type: ignore[override]
        return frozenset() if self.whole_document else frozenset({"positions"})

    def score(self, query: Query, docs: Docs) -> Floats:
        if self.whole_document:
            return self.formula.score(query, docs)
        found, weigh = query.occurrences(docs), self.formula.for_query(query)
        best = np.full(len(docs), -np.inf)
        for tiling in self.tilings:
            windows = sweep(found, tiling, weigh)
            np.maximum.at(best, windows.row, windows.score)
        return np.where(best == -np.inf, 0.0, best)

    def as_sum(self, query: Query) -> Sum | None:
        return self.formula.as_sum(query) if self.whole_document else None

    def shortcut(self, query: Query, k: int, allowed: Mask | None, top: lexiplug.Top) -> lexiplug.Ranking | None:
        """Over windows, the formula is a plain sum, which the executor ranks."""
        windows = windows_of(query.snapshot, self.tilings)
        if windows is None:
            return None
        plan = self.formula.as_sum(Query(windows, query.weights))
        return windows.best_documents(plan, k, allowed, top) if plan.tame else None

    def bound(self, query: Query) -> Sum:
        """No window holds a term more often than its document does, and one can escape a term of negative weight."""
        gains = {term: max(weight, 0.0) for term, weight in query.weights.items()}
        return self.formula.as_sum(Query(query.snapshot, gains)).padded()
