"""A grid of scorers, and a metric's value at each of its points."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import attrs

from lexiplug import limits
from lexiplug.errors import UsageError
from lexiplug.evaluation.comparison import ROUNDING
from lexiplug.plugging.parameters import parameters_of
from lexiplug.plugging.registry import choices
from lexiplug.scoring.scorer import Scorer


class Grid:
    """A scorer at every combination of some parameters' values. The last axis changes fastest.

    An axis is named as in a spec: `k1`, or `weights.title` for an entry of a mapping.
    """

    def __init__(self, start: Scorer, axes: Mapping[str, Iterable[Any]]) -> None:
        checked = {name: _checked_values(start, name, values) for name, values in axes.items()}
        if (size := math.prod(map(len, checked.values()))) > limits.GRID_POINTS:
            shape = " × ".join(f"{len(values):,} {name}" for name, values in checked.items())
            raise UsageError(f"a grid of {size:,} points ({shape}) is past the limit of {limits.GRID_POINTS:,}")
        self.axes: Mapping[str, tuple[Any, ...]] = checked
        self.points = [
            _changed(start, dict(zip(checked, values, strict=True))) for values in itertools.product(*checked.values())
        ]


def value_at(scorer: Scorer, axis: str) -> Any:
    name, dot, entry = axis.partition(".")
    return getattr(scorer, name)[entry] if dot else getattr(scorer, name)


def _checked_values(start: Scorer, axis: str, values: Iterable[Any]) -> tuple[Any, ...]:
    """As the scorer itself reads them, without repeats."""
    cls: type = type(start)
    if (name := axis.partition(".")[0]) not in parameters_of(cls):
        raise UsageError(f"the scorer has no parameter {name!r} to tune; {choices(name, parameters_of(cls), 'it has')}")
    read = tuple(dict.fromkeys(value_at(_changed(start, {axis: value}), axis) for value in values))
    if not read:
        raise UsageError(f"the grid gives no value for {axis}")
    return read


def _changed(start: Any, values: Mapping[str, Any]) -> Scorer:
    changes: dict[str, Any] = {}
    for axis, value in values.items():
        name, dot, entry = axis.partition(".")
        before = changes.get(name, getattr(start, name))
        changes[name] = {**(before if isinstance(before, Mapping) else {}), entry: value} if dot else value
    changed: Scorer = attrs.evolve(start, **changes)
    return changed


@attrs.frozen(eq=False)
class Sweep:
    axes: Mapping[str, tuple[Any, ...]]
    scores: Mapping[Scorer, float] = attrs.field(repr=False)
    """The mean metric at each point, in grid order."""

    def where(self, keep: Callable[[Any], bool]) -> Self:
        return attrs.evolve(self, scores={point: score for point, score in self.scores.items() if keep(point)})

    @property
    def top(self) -> list[Scorer]:
        """The points that are tied for the best score, in grid order."""
        floor = max(self.scores.values()) - ROUNDING
        return [point for point, score in self.scores.items() if score >= floor]

    def best(self, prefer: Callable[[Any], bool] = lambda point: True) -> Scorer:
        """A tie goes to a preferred point, and then to the first."""
        return max(self.top, key=prefer)
