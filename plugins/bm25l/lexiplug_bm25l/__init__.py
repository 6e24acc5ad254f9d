"""BM25L.

Lv and Zhai, "When Documents Are Very Long, BM25 Fails!", SIGIR 2011.

    c = tf / (1 - b + b·|d|/avgdl)
    weight = idf · (k1 + 1)·(c + δ) / (k1 + c + δ)

Only a term that the document holds earns δ.
"""

from collections.abc import Mapping
from typing import ClassVar

import attrs

import lexiplug
from lexiplug.arrays import Floats
from lexiplug.formulas import B_GRID, BM25_PRESETS, DELTA_GRID, K1_GRID, length_norm, saturation


@attrs.frozen
class BM25L(lexiplug.TermScorer):
    """BM25 with the normalised frequency raised by delta before it saturates, which spares very long documents."""

    presets: ClassVar[Mapping[str, Mapping[str, object]]] = BM25_PRESETS
    monotone: ClassVar[frozenset[str]] = frozenset({"tf", "length"})
    reduces_to: ClassVar[tuple[lexiplug.Reduction, ...]] = (lexiplug.Reduction("bm25", at={"delta": 0.0}),)

    k1: float = lexiplug.parameter(1.5, low=0, grid=K1_GRID)
    b: float = lexiplug.parameter(0.75, low=0, high=1, grid=B_GRID)
    delta: float = lexiplug.parameter(0.5, low=0, grid=DELTA_GRID)

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        # Both halves of the fraction are multiplied by the norm, so that δ = 0 gives the very bits of BM25.
        norm = length_norm(postings.length, corpus.average_length, self.b)
        return self.idf(postings, corpus) * saturation(postings.tf + self.delta * norm, self.k1, norm)


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"bm25l": BM25L}
