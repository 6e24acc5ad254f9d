"""Okapi BM25.

Robertson and Zaragoza, "The Probabilistic Relevance Framework: BM25 and Beyond", 2009.

    weight = idf · tf·(k1 + 1) / (tf + k1·(1 - b + b·|d|/avgdl))
"""

from collections.abc import Mapping
from typing import ClassVar

import attrs

import lexiplug
from lexiplug.arrays import Floats
from lexiplug.formulas import B_GRID, BM25_PRESETS, K1_GRID, length_norm, saturation


@attrs.frozen
class BM25(lexiplug.TermScorer):
    """Okapi BM25: k1 sets how slowly repeats saturate, and b how much a long document is discounted."""

    presets: ClassVar[Mapping[str, Mapping[str, object]]] = BM25_PRESETS
    monotone: ClassVar[frozenset[str]] = frozenset({"tf", "length"})

    k1: float = lexiplug.parameter(1.5, low=0, grid=K1_GRID)
    b: float = lexiplug.parameter(0.75, low=0, high=1, grid=B_GRID)

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        norm = length_norm(postings.length, corpus.average_length, self.b)
        return self.idf(postings, corpus) * saturation(postings.tf, self.k1, norm)


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"bm25": BM25}
