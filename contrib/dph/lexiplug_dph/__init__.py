"""DPH: hypergeometric randomness with Popper's normalisation.

Amati, Ambrosi, Bianchi, Gaibisso and Gambosi, "FUB, IASI-CNR and University of Tor Vergata at TREC 2007 Blog Track".

    f = tf/|d|
    weight = (1 - f)² / (tf + 1) · (tf·log2(f·C/cf) + log2(2π·tf·(1 - f))/2)

The weight is not monotone in tf, and can be negative. At f = 1 it takes its limit, 0.
"""

import attrs
import numpy as np

import lexiplug
from lexiplug.arrays import Floats


@attrs.frozen
class DPH(lexiplug.TermScorer):
    """How far a term's share of the document is from its share of the corpus. It has no parameters."""

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        tf, f = postings.tf, postings.tf / postings.length
        variance = np.where(f < 1, tf * (1 - f), 1.0)
        information: Floats = tf * np.log2(f * (corpus.token_count / postings.cf)) + np.log2(2 * np.pi * variance) / 2
        return (1 - f) ** 2 / (tf + 1) * information

    def statistics(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> dict[str, float]:
        return {"df": postings.df, "cf": postings.cf}


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"dph": DPH}
