"""One declaration gives a parameter its conversion, its validation, the kit's range and the tuner's grid."""

import functools
import math
import numbers
import types
import typing
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import attrs
import numpy as np

from lexiplug.errors import UsageError
from lexiplug.plugging.component import Component, FrozenMap
from lexiplug.plugging.registry import current_registry

_KEY = "lexiplug"
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


@attrs.frozen
class Parameter:
    """A parameter as declared. The range applies to every number in the value, be it a list or a mapping."""

    name: str = ""
    annotation: Any = Any
    default: Any = attrs.Factory(lambda: attrs.NOTHING)
    low: float | None = None
    high: float | None = None
    above: float | None = None
    below: float | None = None
    grid: tuple[Any, ...] = ()

    @property
    def required(self) -> bool:
        return self.default is attrs.NOTHING

    @property
    def expects(self) -> str:
        """What it accepts, in words."""
        ends = {"at least": self.low, "above": self.above, "at most": self.high, "below": self.below}
        limits = " and ".join(f"{words} {end:g}" for words, end in ends.items() if end is not None)
        return f"{_describe(self.annotation)}, {limits}" if limits else _describe(self.annotation)

    def allows(self, number: float) -> bool:
        return (
            math.isfinite(number)
            and (self.low is None or number >= self.low)
            and (self.high is None or number <= self.high)
            and (self.above is None or number > self.above)
            and (self.below is None or number < self.below)
        )


def parameter(
    default: Any = attrs.NOTHING,
    *,
    low: float | None = None,
    high: float | None = None,
    above: float | None = None,
    below: float | None = None,
    grid: Iterable[Any] = (),
) -> Any:
    """Declare a parameter of an `@attrs.frozen` component.

    `low` and `high` are inclusive, `above` and `below` exclusive, and numbers must be finite. The annotation says
    how values, and the strings of a spec, are read: `float`, `int`, `bool`, `str`, a `Literal`, a component such as
    `Scorer`, `tuple[X, ...]`, `Mapping[str, X]`, or a union of those and None. Other values pass unchanged.
    """
    declared = Parameter(low=low, high=high, above=above, below=below, grid=tuple(grid))
    converter = attrs.Converter(_convert, takes_self=True, takes_field=True)
    return attrs.field(default=default, converter=converter, metadata={_KEY: declared})


@functools.cache
def parameters_of(component: type) -> Mapping[str, Parameter]:
    """The parameters that a class declares with `parameter`, in order."""
    if not attrs.has(component):
        return {}
    hints = typing.get_type_hints(component)
    return {
        field.name: attrs.evolve(
            field.metadata[_KEY], name=field.name, annotation=hints.get(field.name, Any), default=field.default
        )
        for field in attrs.fields(component)
        if _KEY in field.metadata
    }


class _MismatchError(Exception):
    pass


def _convert(value: Any, instance: Any, field: "attrs.Attribute[Any]") -> Any:
    owner: type = type(instance)
    declared = parameters_of(owner)[field.name]
    try:
        return _read(value, declared.annotation, declared)
    except _MismatchError:
        shown = value if isinstance(value, str) and value.isprintable() and value else repr(value)
        raise UsageError(f"{field.name} must be {declared.expects}; got {shown}") from None


def _read(value: Any, annotation: Any, declared: Parameter) -> Any:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return _read_union(value, arguments, declared)
    if origin is tuple:
        many = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
        return tuple(_read(item, arguments[0], declared) for item in (value if many else [value]))
    if origin is Mapping:
        _require(isinstance(value, Mapping) and all(isinstance(key, str) for key in value))
        return FrozenMap({key: _read(item, arguments[1], declared) for key, item in value.items()})
    if annotation in (float, int):
        return _read_number(value, annotation, declared)
    if annotation is bool:
        _require(isinstance(value, bool | np.bool_ | str) and str(value).lower() in _TRUTH)
        return _TRUTH[str(value).lower()]
    if origin is Literal:
        _require(value in arguments)
    elif origin is None and isinstance(annotation, type) and issubclass(annotation, Component):
        value = current_registry().create(annotation.kind, value) if isinstance(value, str) else value
        _require(isinstance(value, annotation))
    elif annotation is not Any:
        _require(isinstance(value, str) == (annotation is str))
    return value


def _read_union(value: Any, options: tuple[Any, ...], declared: Parameter) -> Any:
    if types.NoneType in options and (value is None or (str not in options and value in ("none", "None"))):
        return None
    for option in options:
        try:
            if option is not types.NoneType:
                return _read(value, option, declared)
        except _MismatchError:
            continue
    raise _MismatchError


def _read_number(value: Any, annotation: type, declared: Parameter) -> float:
    _require(isinstance(value, numbers.Real | str) and not isinstance(value, bool))
    try:
        number = float(value) + 0.0  # Adding zero turns -0.0, which equals 0.0 as a cache key, into 0.0.
    except (ValueError, OverflowError):
        raise _MismatchError from None
    _require(declared.allows(number) and (annotation is float or number.is_integer()))
    return int(number) if annotation is int else number


def _require(condition: bool) -> None:
    if not condition:
        raise _MismatchError


def _describe(annotation: Any) -> str:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return " or ".join(map(_describe, arguments))
    if origin is Literal:
        return "one of " + ", ".join(map(str, arguments))
    if origin is tuple:
        return f"a list, each item {_describe(arguments[0])}"
    if origin is Mapping:
        return f"a mapping (NAME.KEY=VALUE in a spec), each value {_describe(arguments[1])}"
    words = {float: "a finite number", int: "a whole number", bool: "true or false", str: "text", type(None): "none"}
    return words.get(annotation) or f"a {getattr(annotation, '__name__', annotation)}"
