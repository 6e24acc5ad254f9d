"""Instances across a class's declared parameter ranges."""

import itertools
import math
import types
import typing
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from lexiplug.conformance.laws import Target
from lexiplug.errors import UsageError
from lexiplug.plugging.parameters import Parameter

FAR = 1e6
"""How far a range without an end is followed. Near 1e308 a right formula overflows, as its true value does."""
NEAR = 1e-9
"""How closely an end that a range leaves out is approached."""
_INSIDE = (0, 1, 0.5, 2, 3, -1, 0.1, 0.37, 0.9, 10, -2.5, 1e-3, 1_000)
_MOST_CORNERS = 32


def options_of(annotation: Any) -> tuple[Any, ...]:
    """The members of a union, or else the annotation alone."""
    return (
        typing.get_args(annotation)
        if typing.get_origin(annotation) in (typing.Union, types.UnionType)
        else (annotation,)
    )


def settings_of(declared: Parameter, *, ends_only: bool = False) -> list[Any]:
    """Values to try: each of a few choices, and the ends of a range with some numbers between them."""
    found: list[Any] = [] if ends_only else [*declared.grid]
    for option in options_of(declared.annotation):
        if option is bool:
            found += [False, True]
        elif typing.get_origin(option) is Literal:
            found += typing.get_args(option)
        elif number := number_type(option):
            found += _numbers(declared, number, ends_only)
    return found


def number_type(annotation: Any) -> type | None:
    """`int` or `float`, if the annotation is that or a list or mapping of it."""
    inner = typing.get_args(annotation) if typing.get_origin(annotation) in (tuple, Mapping) else (annotation,)
    return next((option for option in inner if option in (int, float)), None)


def _numbers(declared: Parameter, number: type, ends_only: bool) -> list[float]:
    low = declared.low if declared.above is None else declared.above + _step(declared.above, number)
    high = declared.high if declared.below is None else declared.below - _step(declared.below, number)
    low, high = min(-FAR, high or 0) if low is None else low, max(FAR, low or 0) if high is None else high
    wanted = [low, high, 0] if ends_only else [*_INSIDE, low, high, (low + high) / 2]
    values = (math.ceil(value) if number is int else float(value) for value in wanted)
    return [*dict.fromkeys(filter(declared.allows, values))]


def _step(end: float, number: type) -> float:
    return 1 if number is int else NEAR * max(1, abs(end))


def varied(target: Target, base: Any, changes: Mapping[str, Any]) -> Any:
    """`base` with those of the changes that it accepts, for one parameter may rule out values of another."""
    for name, value in changes.items():
        try:
            base = target.create(base, **{name: _shaped(getattr(base, name), value)})
        except UsageError:
            continue
    return base


def _shaped(current: Any, value: Any) -> Any:
    """A number takes the place of the first one in a list or a mapping."""
    if isinstance(value, int | float) and current:
        if isinstance(current, Mapping):
            return {**current, next(iter(current)): value}
        if isinstance(current, tuple):
            return (value, *current[1:])
    return value


def corners(target: Target) -> Sequence[Any]:
    """The class's instances, each of them with one parameter at an end, and some with every parameter at an end."""
    return [*dict.fromkeys([*target.instances, *_corners(target)])]


def _corners(target: Target) -> Iterator[Any]:
    ends = {name: settings_of(declared, ends_only=True) for name, declared in target.parameters.items()}
    ends = {name: values for name, values in ends.items() if values}
    for base in [*target.instances[:1], *target.cls.examples()]:
        yield from (varied(target, base, {name: value}) for name, values in ends.items() for value in values)
    for base in target.instances[:1]:
        for values in itertools.islice(itertools.product(*ends.values()), _MOST_CORNERS):
            yield varied(target, base, dict(zip(ends, values, strict=True)))
