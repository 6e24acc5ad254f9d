"""Puts one law to one class, and words the outcome."""

import contextlib
import shlex
import tempfile
import time
import traceback
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import attrs
import hypothesis
import numpy as np
from hypothesis import configuration, strategies

from lexiplug.conformance.laws import Case, ExemptCaseError, Law, Target, UnfitCaseError, ViolationError
from lexiplug.errors import LexiplugError, ScoreWarning

EXAMPLES = 50
"""Generated cases for each law, unless more are asked for."""
PHASES = (hypothesis.Phase.generate, hypothesis.Phase.shrink)


class ConformanceError(LexiplugError, AssertionError):
    """A component breaks a law."""


@attrs.frozen
class Outcome:
    check: "Check"
    status: Literal["passed", "failed", "exempt"]
    message: str = ""
    """The account of a failure, or the reason why all cases or some are exempt."""
    cases: int = 0
    seconds: float = 0.0

    @property
    def remark(self) -> str:
        """What a report says beside the law's name, if there is more to say than that it passed."""
        if self.status == "failed":
            return "failed"
        return self.message and f"{'exempt in part' if self.status == 'passed' else 'exempt'}: {self.message}"


@attrs.frozen(repr=False)
class Check:
    """One law and one class. Calling it raises `ConformanceError` if the class breaks the law."""

    target: Target
    law: Law
    examples: int = EXAMPLES

    def __repr__(self) -> str:
        return f"{self.target.label}/{self.law.name}"

    @property
    def exemption(self) -> str | None:
        """The reason why the class opts out. An opt-out without one does not count."""
        return str(self.target.cls.exemptions.get(self.law.name) or "").strip() or None

    def __call__(self) -> None:
        __tracebackhide__ = True
        outcome = self.run()
        if outcome.status == "failed":
            raise ConformanceError(outcome.message)

    def run(self) -> Outcome:
        if self.exemption:
            return Outcome(self, "exempt", self.exemption)
        trial, started = _Trial(self), time.perf_counter()
        try:
            with _quiet():
                trial.run()
        except Exception as error:
            # Hypothesis ends on the smallest failing case, and wraps its error if that case does not always fail.
            message = _account(self, *(trial.failure or ({}, error)))
            return Outcome(self, "failed", message, trial.count, time.perf_counter() - started)
        reasons, seconds = "; ".join(trial.excuses), time.perf_counter() - started
        if not trial.count:
            return Outcome(self, "exempt", reasons, 0, seconds)
        return Outcome(self, "passed", reasons, trial.count, seconds)

    @property
    def rerun(self) -> str:
        """The command, or for a class that is not installed the call, that runs this check alone."""
        target, more = self.target, self.examples != EXAMPLES
        if target.installed:
            examples = f" --examples {self.examples}" if more else ""
            return f"lexiplug check {shlex.quote(target.label)} --law {self.law.name}{examples}"
        examples = f", examples={self.examples}" if more else ""
        return f'lexiplug.conformance.run({target.cls.__name__}, laws=["{self.law.name}"]{examples})'


@attrs.define
class _Trial:
    check: Check
    count: int = 0
    failure: tuple[Case, Exception] | None = None
    excuses: dict[str, None] = attrs.Factory(dict)
    unfit: str = "it has no instance to test"

    def run(self) -> None:
        """Generated cases come first, because only they can be shrunk."""
        law, target = self.check.law, self.check.target
        if law.cases:
            self._generate(strategies.fixed_dictionaries(dict(law.cases(target))))
        for case in law.edges(target) if law.edges else () if law.cases else [{}]:
            self._attempt(case)
        if not (self.count or self.excuses):
            raise ViolationError("no case could be tested", "at least one", self.unfit)

    def _generate(self, cases: strategies.SearchStrategy[Case]) -> None:
        @hypothesis.seed(self.check.law.name)
        @hypothesis.settings(
            max_examples=self.check.examples,
            database=None,
            deadline=None,
            phases=PHASES,
            report_multiple_bugs=False,
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(cases)
        def attempt(case: Case) -> None:
            self._attempt(case)

        attempt()

    def _attempt(self, case: Case) -> None:
        law, target = self.check.law, self.check.target
        try:
            for value in case.values():
                if isinstance(value, target.cls) and (reason := (value.exemption(law.name) or "").strip()):
                    raise ExemptCaseError(reason)
            law.test(target, **case)
            self.count += 1
        except ExemptCaseError as error:
            self.excuses[str(error)] = None
        except UnfitCaseError as error:
            self.unfit = str(error)
        except Exception as error:
            self.failure = case, error
            raise


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """Keeps Hypothesis's caches out of the working directory. Scores that are not finite have a law, not a warning."""
    home: Any = configuration.storage_directory(intent_to_write=False)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", ScoreWarning)
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(getattr(home, "path", home))


def _account(check: Check, case: Case, error: Exception) -> str:
    rows = {name: repr(value) for name, value in case.items()}
    if isinstance(error, ViolationError):
        rows |= {"wrong": error.what, "expected": _shown(error.expected), "actual": _shown(error.actual)}
    else:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}, line {frame.lineno}, in {frame.name}"
        rows |= {"expected": "no error", "actual": f"{type(error).__name__}: {error} ({place})"}
    rows["rerun"] = check.rerun
    width = max(map(len, rows)) + 2
    lines = [f"  {name + ':':{width}}" + text.replace("\n", "\n  " + " " * width) for name, text in rows.items()]
    heading = f"The {check.target.kind} {check.target.name} breaks the law {check.law.name}."
    return "\n".join([heading, check.law.statement, *lines])


def _shown(value: object) -> str:
    text = value if isinstance(value, str) and value.isprintable() else repr(value)
    return text if len(text) <= 600 else text[:600] + "…"
