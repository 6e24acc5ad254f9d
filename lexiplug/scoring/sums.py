"""The one shape that executors know: a sum of per-term weights, plus an offset that depends on length at most."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import NO_DOCS, NO_FLOATS, Docs, Floats, Ints, Mask, locate
from lexiplug.index.store import Snapshot

TAME = 1e100
"""Below this size, no weight, scale or offset can make a sum overflow."""


@attrs.define(eq=False)
class TermWeights:
    """One scorer's weights for one term in one snapshot, as the weight cache holds them."""

    docs: Docs
    weights: Floats
    """What holding the term adds to `absent`."""
    absent: float = 0.0
    low: float = 0.0
    high: float = 0.0
    """The least and the greatest of the weights. Bounds come from these, so they hold for any formula."""
    derived: dict[Any, Any] = attrs.Factory(dict)
    """Where an executor keeps its own form of the weights. It reports their size to `snapshot.cache.charge`."""

    @classmethod
    def of(cls, docs: Docs, weights: Floats, absent: float = 0.0) -> "TermWeights":
        if not len(docs):
            return cls(docs, weights, absent)
        return cls(docs, weights, absent, float(np.minimum.reduce(weights)), float(np.maximum.reduce(weights)))

    @property
    def tame(self) -> bool:
        return -TAME < self.low <= self.high < TAME

    def add_to(self, totals: Floats, docs: Docs, scale: float) -> None:
        """Add the scaled weight to the total of each of these documents that holds the term."""
        if len(self.docs):
            places, held = locate(self.docs, docs)
            weights = self.weights.take(places)
            np.add(totals, weights if scale == 1 else scale * weights, out=totals, where=held)

    def negated(self, snapshot: Snapshot) -> "TermWeights":
        if "negated" not in self.derived:
            self.derived["negated"] = TermWeights.of(self.docs, -self.weights, -self.absent)
            snapshot.cache.charge(self.weights.nbytes)
        negated: TermWeights = self.derived["negated"]
        return negated


@attrs.define(eq=False)
class Sum:
    """score(d) = finish(0.0 + scales[0]·terms[0](d) + scales[1]·terms[1](d) + … + offset(d)), added in that order.

    A term that the document lacks is skipped, and the documents that match are those that hold any of the terms.
    """

    snapshot: Snapshot
    terms: Sequence[TermWeights] = ()
    scales: Sequence[float] = ()
    """Never negative; `times` negates the weights instead, which gives the same bits."""
    offset: float | Floats = 0.0
    """A constant, or a value for each of `snapshot.length_classes.lengths`."""
    finish: Callable[[Floats], Floats] | None = None
    """A last step that never reverses an order. A sum that has one can be neither scaled nor added."""
    tame: bool = attrs.field(default=attrs.Factory(lambda self: self._is_tame(), takes_self=True))
    """Whether every score is surely finite. Executors are given no other sums."""

    def _is_tame(self) -> bool:
        small = all(0 <= scale < TAME for scale in self.scales) and is_small(self.offset)
        return small and all(term.tame for term in self.terms)

    def times(self, factor: float) -> "Sum":
        """Equal to `factor * self` to rounding."""
        terms = [term.negated(self.snapshot) for term in self._linear().terms] if factor < 0 else self._linear().terms
        return Sum(self.snapshot, terms, [abs(factor) * scale for scale in self.scales], factor * self.offset)

    def plus(self, other: "Sum") -> "Sum":
        """Equal to `self + other` to rounding."""
        terms, scales = [*self._linear().terms, *other._linear().terms], [*self.scales, *other.scales]
        return Sum(self.snapshot, terms, scales, self.offset + other.offset, None, self.tame and other.tame)

    def padded(self) -> "Sum":
        """Raised by more than rounding can move it: an upper bound on the same formula, added in any order."""
        reach = sum(scale * max(term.high, -term.low) for term, scale in zip(self.terms, self.scales, strict=True))
        pad = 1e-11 * (reach + float(np.abs(self.offset).max(initial=0))) + 1e-300
        return Sum(self.snapshot, self._linear().terms, self.scales, self.offset + pad)

    def _linear(self) -> "Sum":
        if self.finish is not None:
            raise ValueError("a sum with a last step can be neither scaled nor added")
        return self

    def holders(self) -> Docs:
        """The documents that match, ascending."""
        return union([term.docs for term in self.terms], len(self.snapshot.lengths))

    def holds(self, docs: Docs) -> Mask:
        return held_by_any([term.docs for term in self.terms], docs, len(self.snapshot.lengths))

    def end_to_end(self, dtype: type[np.integer] = np.int32) -> tuple[NDArray[Any], Floats]:
        """The documents and scaled weights of all the terms, in order."""
        pairs = zip(self.terms, self.scales, strict=True)
        weights = [term.weights if scale == 1 else scale * term.weights for term, scale in pairs]
        docs = np.concatenate([term.docs for term in self.terms] or [NO_DOCS], dtype=dtype)
        return docs, np.concatenate(weights or [NO_FLOATS])

    def offsets(self, docs: Ints) -> Floats | float:
        if isinstance(self.offset, np.ndarray):
            return self.offset.take(self.snapshot.length_classes.of_doc.take(docs))
        return self.offset

    def evaluate(self, docs: Docs) -> Floats:
        """The scores of any documents, matching or not. Every executor must give these very bits."""
        size = len(self.snapshot.lengths)
        if is_many(docs, size):
            totals = np.zeros(size)
            for term, scale in zip(self.terms, self.scales, strict=True):
                np.add.at(totals, term.docs, scale * term.weights)
            totals = totals.take(docs)
        else:
            totals = np.zeros(len(docs))
            for term, scale in zip(self.terms, self.scales, strict=True):
                term.add_to(totals, docs, scale)
        totals += self.offsets(docs)
        return totals if self.finish is None else self.finish(totals)


Top: TypeAlias = Callable[[Sum, int, Mask | None], tuple[Docs, Floats]]
"""`Executor.top`: from a sum, k and the allowed documents to the best documents and their scores."""


def is_small(value: float | Floats) -> bool:
    # `vdot` is the cheapest pass over an array, and the one product that does not warn if it overflows.
    return bool(np.vdot(value, value) < TAME * TAME if isinstance(value, np.ndarray) else abs(value) < TAME)


def is_many(docs: Docs, size: int) -> bool:
    """Whether a pass over whole posting lists beats a binary search for each document."""
    return len(docs) > 64 + size // 32


def union(lists: Sequence[Docs], size: int) -> Docs:
    if len(lists) <= 1:
        return lists[0] if lists else NO_DOCS
    return np.flatnonzero(_marked(lists, size)).astype(np.int32)


def held_by_any(lists: Sequence[Docs], docs: Docs, size: int) -> Mask:
    if is_many(docs, size):
        return _marked(lists, size).take(docs)
    held = np.zeros(len(docs), np.bool_)
    for one in sorted(lists, key=len, reverse=True):
        held |= locate(one, docs)[1]
        if held.all():
            break
    return held


def _marked(lists: Sequence[Docs], size: int) -> Mask:
    marks = np.zeros(size, np.bool_)
    for docs in lists:
        marks[docs] = True
    return marks
