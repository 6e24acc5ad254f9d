"""Ranking metrics at a cut-off, as trec_eval defines them, for all queries at once."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexiplug.arrays import Floats, Ints
from lexiplug.errors import UsageError
from lexiplug.plugging.registry import choices

DEFAULT_METRICS = ("ndcg@10", "map@10", "mrr@10", "precision@10", "recall@10", "f1@10")


class Relevant(NamedTuple):
    """Where the relevant documents stand in the rankings of `size` queries: an element each, by query and rank."""

    size: int
    query: Ints
    rank: Ints
    """From 1."""
    grade: Floats

    @classmethod
    def among(cls, rankings: Sequence[Iterable[str]], grades: Sequence[Mapping[str, float]]) -> "Relevant":
        """`grades` holds each query's relevant documents, and no others."""
        found = [
            (query, rank, relevant[doc])
            for query, (ranking, relevant) in enumerate(zip(rankings, grades, strict=True))
            for rank, doc in enumerate(ranking, 1)
            if doc in relevant
        ]
        query, rank, grade = np.array(found, np.float64).reshape(-1, 3).T
        return cls(len(grades), query.astype(np.intp), rank.astype(np.intp), grade)

    @classmethod
    def ideal(cls, grades: Sequence[Mapping[str, float]]) -> "Relevant":
        return cls.among([sorted(one, key=one.__getitem__, reverse=True) for one in grades], grades)

    def within(self, k: int) -> "Relevant":
        kept = self.rank <= k
        return Relevant(self.size, self.query[kept], self.rank[kept], self.grade[kept])

    def total(self, values: Floats | None = None) -> Floats:
        """Each query's sum of the values, or else its count of relevant documents."""
        return np.bincount(self.query, values, self.size).astype(np.float64)

    @property
    def ordinal(self) -> Ints:
        """1 for a query's first relevant document, 2 for its second, and so on."""
        return np.arange(1, len(self.query) + 1) - self.query.searchsorted(self.query)

    @property
    def dcg(self) -> Floats:
        return self.total(self.grade / np.log2(self.rank + 1))


def _share(part: Floats, whole: Floats) -> Floats:
    return np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)


_FORMULAS: Mapping[str, Callable[[Relevant, Relevant, int], Floats]] = {
    "ndcg": lambda found, ideal, k: _share(found.dcg, ideal.within(k).dcg),
    "map": lambda found, ideal, k: _share(found.total(found.ordinal / found.rank), ideal.total()),
    "mrr": lambda found, ideal, k: found.total((found.ordinal == 1) / found.rank),
    "precision": lambda found, ideal, k: found.total() / k,
    "recall": lambda found, ideal, k: _share(found.total(), ideal.total()),
    "f1": lambda found, ideal, k: 2 * found.total() / (k + ideal.total()),
}


class Metric(NamedTuple):
    name: str
    k: int

    @classmethod
    def of(cls, text: str) -> "Metric":
        """From `ndcg@10` and the like. A bare name is cut off at 10."""
        name, at, k = str(text).strip().lower().partition("@")
        if name not in _FORMULAS:
            raise UsageError(f"unknown metric {text!r}; {choices(name, _FORMULAS)}")
        if at and not re.fullmatch("[1-9][0-9]{0,8}", k):
            raise UsageError(f"a metric's cut-off is a whole number from 1 to 999999999, as in {name}@10; got {text!r}")
        return cls(name, int(k) if at else 10)

    def measure(self, found: Relevant, ideal: Relevant) -> Floats:
        """A value for each query."""
        return _FORMULAS[self.name](found.within(self.k), ideal, self.k)

    def __str__(self) -> str:
        return f"{self.name}@{self.k}"
