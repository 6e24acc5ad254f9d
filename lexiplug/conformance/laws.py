"""What a suite is written with: a law, the class that it is put to, and the ways in which a case can end."""

import functools
import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import attrs
from hypothesis.strategies import SearchStrategy

from lexiplug.plugging.parameters import Parameter, parameters_of
from lexiplug.plugging.registry import Registry

_SHOWN = 5


@attrs.frozen
class Target:
    """A class under test, and the registry that supplies it."""

    name: str
    cls: type[Any]
    registry: Registry
    installed: bool = True
    """Whether another process can find it by name."""

    @property
    def kind(self) -> str:
        return str(self.cls.kind)

    @property
    def label(self) -> str:
        return f"{self.kind}/{self.name}"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        cls: type = self.cls
        return parameters_of(cls)

    def create(self, base: Any = None, /, **parameters: Any) -> Any:
        """An instance with these parameters, and for the rest those of `base` or else the defaults."""
        return self.registry.create(self.kind, self.name if base is None else base, **parameters)

    @property
    def has_defaults(self) -> bool:
        return all(one.default is not one.empty for one in inspect.signature(self.cls).parameters.values())

    @functools.cached_property
    def instances(self) -> Sequence[Any]:
        """The defaults and the presets, if it can be made without arguments, and then its own examples."""
        made = [self.create(), *(self.create(preset=name) for name in self.cls.presets)] if self.has_defaults else []
        return [*made, *self.cls.examples()]

    def declares(self, attribute: str) -> bool:
        """Whether a claim is set on the class, or on any instance where it is a property."""
        claim = getattr(self.cls, attribute)
        return any(getattr(one, attribute) for one in self.instances) if isinstance(claim, property) else bool(claim)


Case: TypeAlias = Mapping[str, Any]
"""The keyword arguments of one call of a law. A failure prints them."""


@attrs.frozen
class Law:
    name: str
    statement: str
    test: Callable[..., None]
    cases: Callable[[Target], Mapping[str, SearchStrategy[Any]]] | None
    edges: Callable[[Target], Iterable[Case]] | None
    applies: Callable[[Target], object] | None

    def applies_to(self, target: Target) -> bool:
        try:
            return self.applies is None or bool(self.applies(target))
        except Exception:
            return True  # The check then meets the same error and reports it, and other classes are still checked.


def law(
    *,
    cases: Callable[[Target], Mapping[str, SearchStrategy[Any]]] | None = None,
    edges: Callable[[Target], Iterable[Case]] | None = None,
    applies: Callable[[Target], object] | None = None,
) -> Callable[[Callable[..., None]], Law]:
    """Make a law of `test(target, **case)`. Its name is the function's, with hyphens, and its docstring states it.

    `cases` gives a strategy for each argument, and `edges` the cases that must not be left to chance. With neither,
    the test is called once. A law is left out for a target that it does not apply to.
    """

    def declare(test: Callable[..., None]) -> Law:
        statement = " ".join((test.__doc__ or "").split())
        return Law(test.__name__.replace("_", "-"), statement, test, cases, edges, applies)

    return declare


class ViolationError(Exception):
    """A case breaks a law."""

    def __init__(self, what: str, expected: object, actual: object) -> None:
        super().__init__(what)
        self.what, self.expected, self.actual = what, expected, actual


class UnfitCaseError(Exception):
    """A case says nothing of the law, as when a scorer refuses its corpus. A law fails if every case is unfit."""


class ExemptCaseError(Exception):
    """The law does not hold of this instance, for the reason given, which the report prints."""


def expect(condition: object, what: str, expected: object, actual: object) -> None:
    if not condition:
        raise ViolationError(what, expected, actual)


def expect_equal(what: str, expected: object, actual: object) -> None:
    expect(expected == actual, what, expected, actual)


def expect_scores(what: str, expected: Mapping[str, float], actual: Mapping[str, float], *, exact: bool = True) -> None:
    """The same ids in the same order, with the same bits or, unless `exact`, the same scores to rounding."""
    size = max((abs(score) for score in expected.values() if math.isfinite(score)), default=0.0)

    def agree(one: float, other: float) -> bool:
        return float(one).hex() == float(other).hex() or (not exact and is_close(one, other, size))

    pairs = zip(expected.items(), actual.items(), strict=False)
    differing = (row for row, (one, other) in enumerate(pairs) if one[0] != other[0] or not agree(one[1], other[1]))
    row = next(differing, min(len(expected), len(actual)))
    if row < max(len(expected), len(actual)):
        start = row if row >= _SHOWN else 0
        shown = (dict([*scores.items()][start : start + _SHOWN]) for scores in (expected, actual))
        raise ViolationError(f"{what}, from rank {start + 1}" if start else what, *shown)


def is_close(one: float, other: float, size: float = 0.0) -> bool:
    """Equal to rounding, where `size` is that of the largest number that went into either."""
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9 * size)
