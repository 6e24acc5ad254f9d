"""BM25+.

Lv and Zhai, "Lower-Bounding Term Frequency Normalization", CIKM 2011.

    weight = idf · (tf·(k1 + 1) / (tf + k1·(1 - b + b·|d|/avgdl)) + δ)

Only a term that the document holds earns δ.
"""

from collections.abc import Mapping
from typing import ClassVar

import attrs

import lexiplug
from lexiplug.arrays import Floats
from lexiplug.formulas import B_GRID, BM25_PRESETS, DELTA_GRID, K1_GRID, length_norm, saturation


@attrs.frozen
class BM25Plus(lexiplug.TermScorer):
    """BM25 with a floor: a term is worth at least delta times its idf, however long the document."""

    presets: ClassVar[Mapping[str, Mapping[str, object]]] = BM25_PRESETS
    monotone: ClassVar[frozenset[str]] = frozenset({"tf", "length"})
    reduces_to: ClassVar[tuple[lexiplug.Reduction, ...]] = (lexiplug.Reduction("bm25", at={"delta": 0.0}),)

    k1: float = lexiplug.parameter(1.5, low=0, grid=K1_GRID)
    b: float = lexiplug.parameter(0.75, low=0, high=1, grid=B_GRID)
    delta: float = lexiplug.parameter(1.0, low=0, grid=DELTA_GRID)

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        norm = length_norm(postings.length, corpus.average_length, self.b)
        return self.idf(postings, corpus) * (saturation(postings.tf, self.k1, norm) + self.delta)


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"bm25-plus": BM25Plus}
