"""Weighs the postings of many terms in few calls: terms of one df differ in nothing that most formulas read."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

import numpy as np

from lexiplug.arrays import Floats, read_only
from lexiplug.index.store import Snapshot
from lexiplug.scoring.postings import FieldPostings, Postings, read_postings
from lexiplug.scoring.scorer import Scorer
from lexiplug.scoring.term_scorer import TermScorer, as_scores

MODERATE = 1e15
"""Within this factor of 1, the product of two weights is an ordinary number even in float32."""
MOST_POSTINGS = 12_000_000
"""Held at once, at some 60 bytes each."""
_BEYOND_WEIGH = ("absent", "document_term", "finish", "as_sum", "score", "matches", "candidates")


class UnfitError(Exception):
    """The scorer or the queries are of a kind that has to be searched point by point."""


def _unknown(postings: Postings) -> NoReturn:
    raise UnfitError


class _Pool(Postings):
    """The postings of several terms. A formula that asks what sets them apart cannot be given them together."""

    cf: Any = property(_unknown, lambda *_: None)
    term: Any = property(_unknown, lambda *_: None)


def is_plain_sum(scorer: Scorer) -> bool:
    """Whether a score is the sum of `weigh`, times the query's weights, and nothing else."""
    if not isinstance(scorer, TermScorer) or scorer.weighs_repeats or scorer.needs - {"fields"}:
        return False
    return all(getattr(type(scorer), name) is getattr(TermScorer, name) for name in _BEYOND_WEIGH)


class Pools:
    """The postings of some terms, end to end."""

    def __init__(self, snapshot: Snapshot, terms: Iterable[str], needs: frozenset[str]) -> None:
        held = [(term, counts) for term in terms if (counts := snapshot.counts(term)) and len(counts.docs)]
        if not 0 < sum(len(counts.docs) for _, counts in held) <= MOST_POSTINGS:
            raise UnfitError
        held.sort(key=lambda pair: pair[1].df)
        stops = itertools.accumulate((len(counts.docs) for _, counts in held), initial=0)
        self.spans = {term: slice(*span) for (term, _), span in zip(held, itertools.pairwise(stops), strict=True)}
        self.docs = np.concatenate([counts.docs for _, counts in held])
        postings = (read_postings(snapshot, term, counts, needs) for term, counts in held)
        groups = [[*group] for _, group in itertools.groupby(postings, lambda one: one.df)]
        self.pools = [_pooled(group, needs) for group in groups]
        self._probe, self._corpus = max(groups, key=len)[-1], snapshot.corpus

    def weigh(self, scorer: Any) -> Floats:
        """Every posting's weight, all of them positive."""
        with np.errstate(all="ignore"):
            weights = np.concatenate([self._weigh(scorer, pool) for pool in self.pools])
            # A formula that reads a whole array, its length say, would be misled by a pool.
            same = np.array_equal(self._weigh(scorer, self._probe), weights[self.spans[self._probe.term]])
        if not (same and weights.min() > 1 / MODERATE and weights.max() < MODERATE):
            raise UnfitError
        return weights

    def _weigh(self, scorer: TermScorer, postings: Postings) -> Floats:
        kept = scorer.keeps(postings, self._corpus)
        if kept is not None and not kept.all():
            raise UnfitError
        return as_scores(scorer.weigh(postings, self._corpus), len(postings.tf), scorer, "weigh")


def _pooled(group: Sequence[Postings], needs: frozenset[str]) -> Postings:
    fields = None
    if "fields" in needs:
        fields = {name: _joined([one.fields[name] for one in group]) for name in group[0].fields}
    return _Pool(*_joined(group), df=group[0].df, cf=0, fields=fields)


def _joined(parts: Sequence[Postings | FieldPostings]) -> FieldPostings:
    tf, length = np.concatenate([part.tf for part in parts]), np.concatenate([part.length for part in parts])
    return FieldPostings(read_only(tf), read_only(length))
