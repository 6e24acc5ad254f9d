"""Query likelihood with Dirichlet smoothing.

Zhai and Lafferty, "A Study of Smoothing Methods for Language Models Applied to Ad Hoc Information Retrieval", 2001.

    score = Σ ln((tf + μ·cf/C) / (|d| + μ)) = Σ ln(tf + μ·cf/C) - |q|·ln(|d| + μ)

The sum runs over every query term that the corpus holds, those that the document lacks included.
"""

from typing import ClassVar

import attrs
import numpy as np

import lexiplug
from lexiplug.arrays import Floats


@attrs.frozen
class Dirichlet(lexiplug.TermScorer):
    """The log-probability of the query, after mu words of the corpus are mixed into each document."""

    monotone: ClassVar[frozenset[str]] = frozenset({"tf", "length"})

    mu: float = lexiplug.parameter(2000.0, low=0.001, grid=(100, 250, 500, 1000, 2000))

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        return np.log(postings.tf + self.mu * (postings.cf / corpus.token_count))

    def absent(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> float:
        return float(np.log(self.mu * (postings.cf / corpus.token_count)))

    def document_term(self, length: Floats, query: lexiplug.Query) -> Floats:
        # This runs in every search, but is the same for all queries of one length.
        cache, key = query.snapshot.cache, (self.mu, query.length)
        values: Floats | None = cache.table(__name__).get(key)
        if values is None:
            values = -query.length * np.log(length + self.mu)
            cache.put(__name__, key, values, values.nbytes)
        return values

    def statistics(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> dict[str, float]:
        return {"df": postings.df, "cf": postings.cf}


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"dirichlet": Dirichlet}
