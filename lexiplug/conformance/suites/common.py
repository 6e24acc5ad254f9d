"""The laws of every component, whatever its kind."""

import inspect
import itertools
import math
from collections.abc import Iterator
from typing import Any

from lexiplug.conformance import strategies
from lexiplug.conformance.laws import Case, ExemptCaseError, Target, ViolationError, expect, expect_equal, law
from lexiplug.conformance.suites import suite_of
from lexiplug.conformance.variants import number_type, options_of
from lexiplug.errors import UsageError

_CLAIMS = {
    "needs": {"fields", "positions"},
    "monotone": {"length", "tf"},
    "abilities": {"fields", "positions", "writes"},
}


@law()
def declarations(target: Target) -> None:
    """What a class declares makes sense: each exemption names a law and gives a reason, each claim is a known one,
    its presets can be made, and its grids lie in their ranges."""
    laws = [one.name for one in suite_of(target.kind)]
    for name, reason in target.cls.exemptions.items():
        expect(name in laws, "an exemption names no law", f"one of {', '.join(laws)}", repr(name))
        expect(isinstance(reason, str) and reason.strip(), f"the exemption from {name}", "a reason", repr(reason))
    for instance in target.instances:
        expect(isinstance(instance, target.cls), "an example", f"a {target.cls.__name__}", instance)
    for owner, (attribute, known) in itertools.product(target.instances or [target.cls], _CLAIMS.items()):
        claims: object = getattr(owner, attribute, frozenset())
        expect(isinstance(claims, frozenset | set) and claims <= known, attribute, f"a set of {sorted(known)}", claims)
    for name, declared in target.parameters.items():
        outside = [value for value in declared.grid if isinstance(value, int | float) and not declared.allows(value)]
        expect(not outside, f"the grid of {name}", declared.expects, outside)


def _numeric(target: Target) -> list[str]:
    """The arguments that take numbers, declared with `parameter` or not."""
    declared = target.parameters
    return [
        name
        for name, one in inspect.signature(target.cls).parameters.items()
        if type(one.default) in (int, float)
        or any(map(number_type, options_of(declared[name].annotation if name in declared else one.annotation)))
    ]


def _bad_values(target: Target) -> Iterator[Case]:
    for name in _numeric(target):
        values: list[object] = [math.nan, math.inf, -math.inf, "many"]
        if declared := target.parameters.get(name):
            values += [end for end in (declared.above, declared.below) if end is not None]
            ends = (declared.low, -math.inf), (declared.high, math.inf)
            values += [math.nextafter(end, outwards) for end, outwards in ends if end is not None]
        yield from ({"parameter": name, "value": value} for value in values)


@law(edges=_bad_values, applies=lambda target: _numeric(target) and target.instances)
def bad_parameters(target: Target, parameter: str, value: object) -> None:
    """A number that is out of range, not finite or no number at all is refused with a UsageError that names it."""
    base = None if target.has_defaults else target.instances[0]
    try:
        made = target.create(base, **{parameter: value})
    except UsageError as error:
        expect(parameter in str(error), "the error's message", f"to name {parameter}", str(error))
    else:
        raise ViolationError("the value was accepted", "a UsageError, as `lexiplug.parameter` gives", made)


def _is_value(target: Target) -> bool:
    """Stores and executors may hold state, and then compare by identity."""
    return inspect.isfunction(target.cls.__eq__) and bool(inspect.signature(target.cls).parameters and target.instances)


@law(cases=lambda target: {"instance": strategies.instances(target)}, applies=_is_value)
def spec_round_trip(target: Target, instance: Any) -> None:
    """The spec of an instance makes an equal instance, which has the same spec."""
    try:
        spec = target.registry.spec_of(instance)
    except UsageError as error:
        raise ExemptCaseError(str(error)) from None
    again = target.create(spec)
    expect_equal(f"the instance made by {spec}", instance, again)
    expect_equal("the spec of that instance", spec, target.registry.spec_of(again))


LAWS = (bad_parameters, spec_round_trip, declarations)
