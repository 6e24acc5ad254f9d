"""The executor contract, and the ordering that every plan ends with."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple, TypeAlias

import attrs
import numpy as np

from lexiplug.arrays import Docs, Floats, Ints, Mask, offsets_of
from lexiplug.index.store import Snapshot
from lexiplug.plugging.component import Component
from lexiplug.scoring.sums import Sum, TermWeights

Ranking: TypeAlias = tuple[Docs, Floats]
"""Document numbers and their scores, best first."""


class Rankings(NamedTuple):
    """A row of k places for each query, of which the first `counts[row]` are filled."""

    docs: Docs
    scores: Floats
    counts: list[int]

    def each(self) -> list[Ranking]:
        return [(self.docs[row, :count], self.scores[row, :count]) for row, count in enumerate(self.counts)]


class Tallier(ABC):
    """An executor's optional route for text, on which it looks words up and counts their terms itself.

    A text is words between spaces. It stands for the `Sum` of its words' distinct terms, in order of first appearance,
    each scaled by its count. Their scaled `absent` weights are added up in that order, and then to the offset.
    """

    @abstractmethod
    def learn(self, snapshot: Snapshot, words: Mapping[bytes, Sequence[TermWeights]]) -> None:
        """Remember each word's terms. One term is always one object, which the caller keeps alive."""

    @abstractmethod
    def top(
        self,
        snapshot: Snapshot,
        text: bytes,
        k: int,
        allowed: Mask | None,
        offset: Callable[[int], float | Floats] | None,
    ) -> Ranking | None:
        """As `Executor.top`, or None if a word is unknown or the text too long. `offset` takes the count of terms."""

    def top_many(self, snapshot: Snapshot, texts: Sequence[bytes], k: int, allowed: Mask | None) -> Rankings | None:
        """`top` for several texts with no offset."""
        return None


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
        """A new tallier that knows no word, if the executor has that route."""
        return None

    def acting(self) -> "Executor":
        """The executor that does the work just now."""
        return self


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
