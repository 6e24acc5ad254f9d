"""What a reranker does to a pool, and the arithmetic and ordering that follow from it."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import attrs
import numpy as np

from lexiplug.arrays import Floats
from lexiplug.engine.hits import Hits
from lexiplug.errors import PluginError, UsageError

PerHit: TypeAlias = Floats | Sequence[float] | float
"""A number for each hit of the pool, or one for them all."""

Place: TypeAlias = tuple[bool, float, str, int]
"""An adjusted hit in a form that sorts: whether it is unmatched, its negated score, its id, and its inner rank."""


@attrs.define(eq=False, kw_only=True)
class Adjustment:
    """Each score becomes score·multiply + add. With no arguments, nothing changes."""

    scores: PerHit | None = None
    """New scores to start from, in place of the inner engine's."""
    multiply: PerHit | None = None
    """A factor above 1 always promotes, for a negative score is divided by it. A factor of 0 drops the hit."""
    add: PerHit | None = None
    matched: Sequence[bool] | None = None
    """New values for `hit.matched`. The unmatched go last, whatever they score."""
    details: Mapping[str, Sequence[Any] | Floats] = attrs.Factory(dict)
    """Figures for explanations, with a value for each hit."""

    def details_of(self, row: int) -> dict[str, Any]:
        figures = {**self.details, "multiply": self.multiply, "add": self.add}
        given = {name: np.asarray(column) for name, column in figures.items() if column is not None}
        return {name: column.tolist()[row] if column.ndim else column.item() for name, column in given.items()}


def reorder(pool: Hits, adjustment: Adjustment, first_row: int, name: str) -> list[Place]:
    """The hits that stay, best first."""
    if not isinstance(adjustment, Adjustment):
        raise PluginError(f"{name}: adjust must return a lexiplug.Adjustment, not {type(adjustment).__name__}")
    factors = None if adjustment.multiply is None else _factors(adjustment.multiply, pool, name)
    scores = _final_scores(pool, adjustment, factors, name)
    matched = pool.matched if adjustment.matched is None else _column(adjustment.matched, pool, name).tolist()
    unmatched = map(operator.not_, matched)
    places = list(zip(unmatched, (-scores).tolist(), pool.ids, range(first_row, first_row + len(pool)), strict=True))
    if factors is not None and not factors.all():
        places = [places[row] for row in factors.nonzero()[0]]
    places.sort()
    return places


def _final_scores(pool: Hits, adjustment: Adjustment, factors: Floats | None, name: str) -> Floats:
    scores = _column(pool.scores if adjustment.scores is None else adjustment.scores, pool, name)
    with np.errstate(all="ignore"):
        if factors is not None:
            scores = np.divide(scores, factors, out=scores * factors, where=(scores < 0) & (factors > 0))
        if adjustment.add is not None:
            scores = scores + _column(adjustment.add, pool, name)
    if not (finite := np.isfinite(scores)).all():
        row = finite.argmin()
        raise UsageError(f"{name}: the score of {pool.ids[row]!r} must stay finite; it became {scores[row]}")
    return scores


def _factors(values: PerHit, pool: Hits, name: str) -> Floats:
    factors = _column(values, pool, name)
    if not (valid := (factors >= 0) & (factors < np.inf)).all():
        row = valid.argmin()
        raise UsageError(f"{name}: a factor must be finite and at least 0; got {factors[row]} for {pool.ids[row]!r}")
    return factors


def _column(values: PerHit, pool: Hits, name: str) -> Floats:
    column = np.asarray(values)
    if column.dtype.kind not in "fiub" or column.shape not in ((), (len(pool),)):
        raise PluginError(f"{name} must give a number for each of the {len(pool)} hits, not {repr(values)[:60]}")
    return column.astype(np.float64, copy=False) if column.ndim else np.full(len(pool), column, np.float64)
