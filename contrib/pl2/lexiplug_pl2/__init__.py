"""PL2: Poisson randomness, Laplace's after-effect and normalisation 2.

Amati and van Rijsbergen, "Probabilistic Models of Information Retrieval Based on Measuring the Divergence from
Randomness", 2002.

    x = tf · log2(1 + c·avgdl/|d|)        λ = cf/N
    weight = (x·log2(x/λ) + (λ - x)·log2(e) + log2(2π·x)/2) / (x + 1)

The weight is not monotone in tf, and can be negative.
"""

import attrs
import numpy as np

import lexiplug
from lexiplug.arrays import Floats


@attrs.frozen
class PL2(lexiplug.TermScorer):
    """How unlikely a term's frequency is by chance; the larger c, the less a document's length matters."""

    c: float = lexiplug.parameter(1.0, low=0.001, high=1000, grid=(0.5, 1.0, 2.0, 4.0, 7.0, 10.0))

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        x = postings.tf * np.log2(1 + self.c * corpus.average_length / postings.length)
        mean = postings.cf / corpus.size
        information: Floats = x * np.log2(x / mean) + (mean - x) * np.log2(np.e) + np.log2(2 * np.pi * x) / 2
        return information / (x + 1)

    def statistics(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> dict[str, float]:
        return {"df": postings.df, "cf": postings.cf}


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"pl2": PL2}
