"""The one stream of checks, and the two ways to run it from Python."""

import os
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import attrs

from lexiplug.conformance.checking import EXAMPLES, Check, Outcome
from lexiplug.conformance.requirements import require
from lexiplug.conformance.suites import suite_of
from lexiplug.conformance.targets import every_target, faults, targets_of
from lexiplug.errors import UsageError
from lexiplug.plugging.component import Component
from lexiplug.plugging.registry import Registry, choices, default_registry

if TYPE_CHECKING:
    import pytest

EXAMPLES_VARIABLE = "LEXIPLUG_EXAMPLES"


def checks(
    *wanted: str | type[Component],
    laws: Collection[str] = (),
    examples: int | None = None,
    registry: Registry | None = None,
) -> list[Check]:
    """Each law that applies to each component, or only the `laws` that are named.

    A component is given as a class, installed or not, as its name, as `KIND/NAME` or by the name of its plugin.
    With none, all that are installed are checked. `examples` is the number of generated cases for each law; the
    default is the environment variable LEXIPLUG_EXAMPLES, or 50.
    """
    registry, count = registry or default_registry(), _count(examples)
    targets = [target for one in wanted for target in targets_of(one, registry)] if wanted else every_target(registry)
    found = [
        Check(target, law, count)
        for target in dict.fromkeys(targets)
        for law in suite_of(target.kind)
        if law.applies_to(target)
    ]
    names, known = [laws] if isinstance(laws, str) else laws, sorted({check.law.name for check in found})
    for name in names:
        if name not in known:
            raise UsageError(f"no law named {name!r} applies; {choices(name, known)}")
    return [check for check in found if not names or check.law.name in names]


def _count(examples: int | None) -> int:
    given = str((os.environ.get(EXAMPLES_VARIABLE) or EXAMPLES) if examples is None else examples)
    if not given.isdecimal() or int(given) < 1:
        name = EXAMPLES_VARIABLE if examples is None else "examples"
        raise UsageError(f"{name} must be a whole number, at least 1; got {given!r}")
    return int(given)


def parametrize(
    *wanted: str | type[Component], examples: int | None = None, registry: Registry | None = None
) -> "pytest.MarkDecorator":
    """Make a pytest test of each of `checks`. An exempt one is skipped, with its reason.

    @conformance.parametrize("pivoted")
    def test_conformance(check):
        check()
    """
    require("pytest")
    import pytest

    cases = [
        pytest.param(check, id=repr(check), marks=[pytest.mark.skip(check.exemption)] if check.exemption else [])
        for check in checks(*wanted, examples=examples, registry=registry)
    ]
    return pytest.mark.parametrize("check", cases)


@attrs.frozen(repr=False)
class Report:
    """The outcomes of a run. It is true if all is well, and prints as its failures, its exemptions and a count."""

    outcomes: Sequence[Outcome]
    faults: Sequence[str] = ()
    """Broken plugins and clashing names, which a run over everything counts as failures."""

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status == "failed"]

    @property
    def summary(self) -> str:
        statuses = [outcome.status for outcome in self.outcomes] + ["failed"] * len(self.faults)
        return ", ".join(f"{statuses.count(status)} {status}" for status in ("passed", "failed", "exempt"))

    def __bool__(self) -> bool:
        return not (self.failures or self.faults)

    def __repr__(self) -> str:
        notes = [
            outcome.message if outcome.status == "failed" else f"{outcome.check} {outcome.remark}"
            for outcome in self.outcomes
            if outcome.message
        ]
        return "\n\n".join([*self.faults, *notes, self.summary])


def run(
    *wanted: str | type[Component],
    laws: Collection[str] = (),
    examples: int | None = None,
    registry: Registry | None = None,
) -> Report:
    """Run every one of `checks`."""
    outcomes = [check.run() for check in checks(*wanted, laws=laws, examples=examples, registry=registry)]
    return Report(outcomes, () if wanted else list(faults(registry or default_registry())))
