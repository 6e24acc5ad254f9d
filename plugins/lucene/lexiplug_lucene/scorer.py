"""BM25 as Lucene 8 computes it.

    weight = w - w / (1 + tf · (1 / (k1·(1 - b + b·|d|/avgdl)))),    w = query count · idf

That is BM25 without the factor k1 + 1. In float32 the order of the operations decides the last bit, so it is kept.
"""

from collections.abc import Mapping
from typing import ClassVar

import attrs
import numpy as np

import lexiplug
from lexiplug import formulas
from lexiplug.arrays import Floats

_EXACT_LENGTHS = 24
_CONVENTIONS = ("short_numerator", "skip_empty", "byte_lengths", "float32")


def stored_lengths(length: Floats) -> Floats:
    """What a length reads as after a trip through one byte: its excess over 24 keeps the top four bits."""
    exact = np.minimum(length, _EXACT_LENGTHS)
    fraction, exponent = np.frexp(length - exact)
    stored: Floats = exact + np.ldexp(np.floor(fraction * 16), exponent - 4)
    return stored


@attrs.frozen
class LuceneBM25(lexiplug.TermScorer):
    """BM25 with Lucene's conventions, each of which can be turned off."""

    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {"anserini": {"k1": 0.9, "b": 0.4}}
    monotone: ClassVar[frozenset[str]] = frozenset({"tf", "length"})
    reduces_to: ClassVar[tuple[lexiplug.Reduction, ...]] = (
        lexiplug.Reduction("bm25", at=dict.fromkeys(_CONVENTIONS, False)),
    )
    weighs_repeats: ClassVar[bool] = True

    k1: float = lexiplug.parameter(1.2, low=0, high=1e6, grid=formulas.K1_GRID)
    b: float = lexiplug.parameter(0.75, low=0, high=1, grid=formulas.B_GRID)
    short_numerator: bool = lexiplug.parameter(True)
    skip_empty: bool = lexiplug.parameter(True)
    byte_lengths: bool = lexiplug.parameter(True)
    float32: bool = lexiplug.parameter(True)

    def _size(self, corpus: lexiplug.CorpusStats) -> int:
        return corpus.nonempty if self.skip_empty else corpus.size

    def idf(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> float:
        return formulas.idf(postings.df, self._size(corpus))

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        length = stored_lengths(postings.length) if self.byte_lengths else postings.length
        idf, average = self.idf(postings, corpus), corpus.token_count / self._size(corpus)
        boost = postings.query_weight
        if self.float32:
            boost *= 1 if self.short_numerator else self.k1 + 1
            return self._in_float32(np.float32(boost) * np.float32(idf), postings.tf, length, np.float32(average))
        boost /= self.k1 + 1 if self.short_numerator else 1
        return boost * (idf * formulas.saturation(postings.tf, self.k1, formulas.length_norm(length, average, self.b)))

    def _in_float32(self, weight: np.float32, tf: Floats, length: Floats, average: np.float32) -> Floats:
        k1, b = np.float32(self.k1), np.float32(self.b)
        with np.errstate(divide="ignore", over="ignore"):  # At k1 = 0 it is infinite, and the weight comes out whole.
            reciprocal = 1 / (k1 * ((1 - b) + b * length.astype(np.float32) / average))
            weights: Floats = (weight - weight / (1 + tf.astype(np.float32) * reciprocal)).astype(np.float64)
        return weights

    def finish(self, totals: Floats) -> Floats:
        return totals.astype(np.float32).astype(np.float64) if self.float32 else totals
