"""Several term scorers as one, so that a search walks each term's postings once and not once for each part."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

import lexiplug
from lexiplug.arrays import Floats


class Part(NamedTuple):
    weight: float
    scorer: lexiplug.Scorer


def blended(parts: Sequence[Part]) -> tuple[Part, ...]:
    """The same sum, with those parts that are nothing but a formula over postings made into one."""
    plain = [(weight, scorer) for weight, scorer in parts if isinstance(scorer, lexiplug.TermScorer) and _plain(scorer)]
    if not plain or (len(plain) == 1 and plain[0][0] == 1):
        return tuple(parts)
    smoothed = any(_overrides(scorer, "absent", "document_term") for _, scorer in plain)
    blend = (_SmoothedBlend if smoothed else _Blend)(tuple(plain))
    return Part(1.0, blend), *(part for part in parts if part not in plain)


def _plain(scorer: lexiplug.TermScorer) -> bool:
    own_way = _overrides(scorer, "keeps", "finish", "as_sum", "candidates", "matches", "score")
    return not (own_way or scorer.weighs_repeats)


def _overrides(scorer: lexiplug.TermScorer, *methods: str) -> bool:
    return any(getattr(type(scorer), name) is not getattr(lexiplug.TermScorer, name) for name in methods)


@attrs.frozen(cache_hash=True)
class _Blend(lexiplug.TermScorer):
    parts: tuple[tuple[float, lexiplug.TermScorer], ...]

    @property
    def needs(self) -> frozenset[str]:  # type: ignore[override]
        return frozenset().union(*(scorer.needs for _, scorer in self.parts))

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        total = np.zeros(len(postings.tf))
        for weight, scorer in self.parts:
            total += weight * np.asarray(scorer.weigh(postings, corpus), np.float64)
        return total


@attrs.frozen(cache_hash=True)
class _SmoothedBlend(_Blend):
    """A class apart, because a scorer that has these methods pays for them in every search."""

    def absent(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> float:
        total = 0.0
        for weight, scorer in self.parts:
            total += weight * float(scorer.absent(postings, corpus))
        return total

    def document_term(self, length: Floats, query: lexiplug.Query) -> Floats | float:
        total: Floats | float = 0.0
        for weight, scorer in self.parts:
            total = total + weight * scorer.document_term(length, query)
        return total
