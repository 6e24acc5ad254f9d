"""The winning window, term by term."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import attrs
import numpy as np

import lexiplug
from lexiplug import Explanation, Occurrences, Query
from lexiplug.arrays import Ints
from lexiplug.formulas import idf
from lexiplug_window_bm25.scorer import WindowBM25
from lexiplug_window_bm25.sweep import sweep


@attrs.frozen
class WindowExplainer(lexiplug.Explainer):
    """Names the best window by its positions, the end excluded. Among equals it is the narrowest, then the first."""

    explains: ClassVar[type] = WindowBM25

    def explain(
        self, scorer: WindowBM25, subject: lexiplug.Subject
    ) -> tuple[tuple[Explanation, ...], Mapping[str, Any]]:
        query = subject.query
        if scorer.whole_document:
            return tuple(_terms(scorer, query, query.frequencies(subject.docs)[:, 0].astype(np.int64))), {}
        found = query.occurrences(subject.docs)
        if not len(found.row):
            return (), {}
        _, start, end = max(_winners(scorer, query, found), key=lambda winner: winner[0])
        inside = (start <= found.position) & (found.position < end)
        tf = np.bincount(found.term[inside], minlength=len(query.terms))
        return tuple(_terms(scorer, query, tf)), {"window_start": start, "window_end": end}


def _winners(scorer: WindowBM25, query: Query, found: Occurrences) -> Iterator[tuple[float, int, int]]:
    """The score, start and end of the best window of each width."""
    for tiling in scorer.tilings:
        windows = sweep(found, tiling, scorer.formula.for_query(query))
        start = int(windows.start[windows.score.argmax()])
        yield float(windows.score.max()), start, start + tiling.width


def _terms(scorer: WindowBM25, query: Query, tf: Ints) -> Iterator[Explanation]:
    (places,) = tf.nonzero()
    for place, score in zip(places, scorer.formula.for_query(query)(places, tf[places]), strict=True):
        term = query.terms[place]
        details = {"tf": int(tf[place]), "df": term.df, "idf": idf(term.df, query.corpus.size)}
        if term.weight != 1:
            details["query_weight"] = float(term.weight)
        yield Explanation(term.term, score, details=details)
