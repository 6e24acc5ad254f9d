"""Measures all the points of a grid together, with the very metrics that a search at each point would give.

Only the ranks of relevant documents count. So each query is cut down to a shortlist, once, and each point scores
the shortlists alone: the same weights, added in the same order.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from lexiplug.arrays import NO_DOCS, Floats, offsets_of
from lexiplug.engine.engine import Engine
from lexiplug.engine.searcher import Searcher
from lexiplug.evaluation.evaluator import Evaluator
from lexiplug.evaluation.metrics import Relevant
from lexiplug.evaluation.runs import as_float32
from lexiplug.index.store import Snapshot
from lexiplug.scoring.scorer import Scorer
from lexiplug.tuning.bounds import Bounds, Shortlist
from lexiplug.tuning.pools import MODERATE, MOST_POSTINGS, Pools, UnfitError, is_plain_sum

FEWEST_POINTS = 4
MOST_POINTS = 250
"""At a time, which bounds the memory."""
MOST_DOCUMENTS = 50_000
"""A shortlist reads all of its query's postings. In a larger corpus, pruned searches are quicker."""

_T = TypeVar("_T")
_Progress = Callable[[float], object]


def measure_together(
    engine: Searcher, evaluator: Evaluator, points: Sequence[Scorer], progress: _Progress
) -> list[Floats] | None:
    """Each point's metric for each query, or None where this way does not apply. `progress` gets the share done."""
    if type(engine) is not Engine or len(points) < FEWEST_POINTS or len(engine.index) > MOST_DOCUMENTS:
        return None
    if not all(map(is_plain_sum, points)) or len({point.needs for point in points}) > 1:
        return None
    snapshot = engine.index.snapshot()
    for point in points:
        point.check(snapshot.corpus)
    queries = [engine.analyze(query) for query in evaluator.judgments.queries.values()]
    if not all(1 / MODERATE < scale < MODERATE for query in queries for scale in query.values()):
        return None
    try:
        pools = Pools(snapshot, dict.fromkeys(term for query in queries for term in query), points[0].needs)
        bounds = Bounds(snapshot, pools, points[len(points) // 2], len(points))
        for place, point in enumerate(_watched(points, 0, progress)):
            bounds.learn(place, point)
        contest = _Contest(
            snapshot, evaluator, _shortlists(snapshot, evaluator, bounds, _watched(queries, 1, progress))
        )
        return [contest.measure(pools.weigh(point)) for point in _watched(points, 2, progress)]
    except UnfitError:
        return None


def _watched(items: Sequence[_T], third: int, progress: _Progress) -> Iterator[_T]:
    for done, item in enumerate(items):
        progress((third + done / len(items)) / 3)
        yield item


def _shortlists(
    snapshot: Snapshot, evaluator: Evaluator, bounds: Bounds, queries: Iterable[Mapping[str, float]]
) -> dict[int, Shortlist]:
    """By the query's row. Queries that score 0 at every point have none."""
    shortlists, entries = {}, 0
    for row, (query, relevant, dropped) in enumerate(zip(queries, evaluator.relevant, evaluator.dropped, strict=True)):
        numbers = snapshot.numbers_of([*relevant])
        left_out = snapshot.numbers_of([dropped]) if dropped else NO_DOCS
        if found := bounds.shortlist(query, numbers[numbers >= 0], left_out[left_out >= 0], evaluator.metrics[0].k):
            shortlists[row], entries = found, entries + len(found.posting)
            if entries > MOST_POSTINGS:
                raise UnfitError
    if not shortlists:
        raise UnfitError
    return shortlists


class _Contest:
    """All the shortlists end to end. A *pair* is one document of one query."""

    def __init__(self, snapshot: Snapshot, evaluator: Evaluator, shortlists: Mapping[int, Shortlist]) -> None:
        docs, places, postings, scales = zip(*shortlists.values(), strict=True)
        sizes = np.array([*map(len, docs)])
        starts = offsets_of(sizes)[:-1]
        self._evaluator = evaluator
        self._pair = np.concatenate([place + start for place, start in zip(places, starts, strict=True)])
        self._posting, self._scale = np.concatenate(postings), np.concatenate(scales)
        self._query = np.array([*shortlists]).repeat(sizes)
        self._rank = np.arange(1, len(self._query) + 1) - starts.repeat(sizes)
        numbers = np.concatenate(docs)
        self._id_order = snapshot.id_order.take(numbers)
        pairs = zip(self._query.tolist(), snapshot.ids.take(numbers).tolist(), strict=True)
        self._grade = np.array([evaluator.relevant[row].get(doc, 0) for row, doc in pairs], np.float64)

    def measure(self, weights: Floats) -> Floats:
        evaluator = self._evaluator
        # `bincount` adds in the order given, which is that of the query's terms.
        scores: Any = np.bincount(self._pair, self._scale * weights.take(self._posting), len(self._query))
        keys = (-self._id_order, -as_float32(scores)) if evaluator.ties == "trec" else (self._id_order, -scores)
        grades = self._grade.take(np.lexsort((*keys, self._query)))
        kept = grades > 0
        found = Relevant(len(evaluator.relevant), self._query[kept], self._rank[kept], grades[kept])
        return evaluator.metrics[0].measure(found, evaluator.ideal)
