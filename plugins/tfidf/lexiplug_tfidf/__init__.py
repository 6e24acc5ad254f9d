"""TF-IDF, with a smoothed idf and no length normalisation.

Salton and Buckley, "Term-Weighting Approaches in Automatic Text Retrieval", 1988.

    weight = tf · (ln((N + 1) / (df + 1)) + 1)
"""

import math
from typing import ClassVar

import attrs

import lexiplug
from lexiplug.arrays import Floats


@attrs.frozen
class TfIdf(lexiplug.TermScorer):
    """Raw term frequency times idf: a baseline, in which every repeat counts in full."""

    monotone: ClassVar[frozenset[str]] = frozenset({"tf", "length"})

    def idf(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> float:
        return math.log((corpus.size + 1) / (postings.df + 1)) + 1

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        return postings.tf * self.idf(postings, corpus)


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"tfidf": TfIdf}
