"""Query likelihood with Jelinek-Mercer smoothing.

Zhai and Lafferty, "A Study of Smoothing Methods for Language Models Applied to Ad Hoc Information Retrieval", 2001.

    weight = ln((1 - λ)·tf/|d| + λ·cf/C)

The sum runs over every query term that the corpus holds, those that the document lacks included.
"""

from typing import ClassVar

import attrs
import numpy as np

import lexiplug
from lexiplug.arrays import Floats


@attrs.frozen
class QueryLikelihood(lexiplug.TermScorer):
    """The log-probability of the query under the document's language model; smoothing is λ, the corpus's share."""

    monotone: ClassVar[frozenset[str]] = frozenset({"tf", "length"})

    smoothing: float = lexiplug.parameter(0.2, above=0, high=1, grid=(0.1, 0.2, 0.4, 0.7, 0.9))

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        in_document, in_corpus = postings.tf / postings.length, postings.cf / corpus.token_count
        return np.log((1 - self.smoothing) * in_document + self.smoothing * in_corpus)

    def absent(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> float:
        # Two logarithms, because the product can underflow to 0.
        return float(np.log(self.smoothing) + np.log(postings.cf / corpus.token_count))

    def statistics(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> dict[str, float]:
        return {"df": postings.df, "cf": postings.cf}


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"query-likelihood": QueryLikelihood}
