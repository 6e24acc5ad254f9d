"""The executor contract, and the ordering that every plan ends with."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, TypeAlias

import attrs
import numpy as np

from lexiplug.arrays import Docs, Floats, Ints, Mask, offsets_of
from lexiplug.index.store import Snapshot
from lexiplug.plugging.component import Component
from lexiplug.scoring.sums import Sum, TermWeights

Ranking: TypeAlias = tuple[Docs, Floats]
"""Document numbers and their scores, best first."""

Tally: TypeAlias = tuple[bytes, float | Floats]
"""A query as a record for each occurrence of a term, and an offset as `Sum` has it.

A record is 16 bytes: an int64 handle and a float64 floor. The tally stands for the sum of its distinct terms in order
of first appearance, each scaled by its count. The scaled floors are added up in that order, and then to the offset.
"""


class Tallier(ABC):
    """An executor's optional route for text queries, on which it counts the terms itself."""

    capacity: int
    """The most records in a tally."""

    @abstractmethod
    def handle(self, term: TermWeights, snapshot: Snapshot) -> int:
        """A number for these weights, which holds for as long as they live."""

    @abstractmethod
    def top_tally(self, snapshot: Snapshot, tally: Tally, k: int, allowed: Mask | None) -> Ranking:
        """`Executor.top` of the sum that the tally stands for."""

    def top_tallies(self, snapshot: Snapshot, tallies: Sequence[Tally], k: int, allowed: Mask | None) -> list[Ranking]:
        return [self.top_tally(snapshot, tally, k, allowed) for tally in tallies]


class Executor(Component, ABC):
    """Finds the best matches of a `Sum`. It knows no formula, and is called from many threads at once."""

    __slots__ = ()
    kind: ClassVar[str] = "executor"

    speed: ClassVar[int] = 0
    """An engine that is given no executor uses the fastest one that is ready. The built-in one is at 1."""

    prunes: ClassVar[bool] = True
    """If false, the engine ignores sums and bounds, and has the scorer score every candidate."""

    def prepare(self, wait: bool) -> bool:
        """Get ready, by compiling say, and tell whether it is. Without `wait`, return soon and be asked again."""
        return True

    @abstractmethod
    def top(self, plan: Sum, k: int, allowed: Mask | None) -> Ranking:
        """The best k allowed matches, by score and then by `snapshot.id_order`, with the bits of `plan.evaluate`.

        The plan is tame and has no `finish`, and k is between 1 and the number of documents.
        """

    def top_many(self, plans: Sequence[Sum], k: int, allowed: Mask | None) -> list[Ranking]:
        """`top` for several plans over one snapshot."""
        return [self.top(plan, k, allowed) for plan in plans]

    def tallier(self) -> Tallier | None:
        """The same object every time, if the executor has that route."""
        return None


@attrs.frozen
class ExhaustiveExecutor(Executor):
    """Scores every match: the definition of the right answer."""

    prunes: ClassVar[bool] = False

    def top(self, plan: Sum, k: int, allowed: Mask | None) -> Ranking:
        docs = only_allowed(plan.holders(), allowed)
        return best(plan.snapshot, docs, plan.evaluate(docs), k)


def only_allowed(docs: Docs, allowed: Mask | None) -> Docs:
    return docs if allowed is None else docs[allowed.take(docs)]


def kth_best(scores: Floats, k: int) -> float:
    copy = scores.copy()
    copy.partition(-k)
    return float(copy[-k])


def best(snapshot: Snapshot, docs: Docs, scores: Floats, k: int) -> Ranking:
    """The best k by score descending, then id ascending."""
    if len(docs) > 2 * k + 32:
        cut = kth_best(scores, k)
        rows = (scores >= cut).nonzero()[0]
        if len(rows) > 2 * k + 32:
            tied = rows[scores[rows] == cut]
            first = np.argpartition(snapshot.id_order.take(docs[tied]), k)[:k] if len(tied) > k else slice(None)
            rows = np.concatenate([rows[scores[rows] > cut], tied[first]])
        docs, scores = docs[rows], scores[rows]
    order = _in_order(scores, snapshot.id_order.take(docs))[:k]
    return docs.take(order), scores.take(order)


def _in_order(scores: Floats, id_order: Docs) -> Ints:
    if len(scores) < 300:
        return np.lexsort((id_order, -scores))
    # numpy has vectorized sorts, but only for one key, so number the distinct scores and sort again.
    order = scores.argsort()[::-1]
    falling = scores.take(order)
    keys = offsets_of(falling[1:] != falling[:-1]) << 32 | id_order.take(order)
    return order.take(keys.argsort(kind="stable"))
