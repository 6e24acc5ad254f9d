"""Every law rejects a component that is broken on purpose, and accepts the sound one that it was made from."""

import hypothesis
import pytest
from conformance.broken import analyzers, broken_classes, executors, explainers, scorers, stores
from conformance.registries import registry_of

from lexiplug import conformance
from lexiplug.conformance import checking
from lexiplug.conformance.suites import common, suite_of
from lexiplug.plugging.hookspecs import HOOKS

BROKEN = broken_classes()
SOUND = [
    *(scorers.Sound, scorers.General, explainers.ByTerm, analyzers.Spaces),
    *(pytest.param(cls, marks=pytest.mark.slow) for cls in (stores.ReadOnly, stores.Writable, executors.Sorting)),
]


def report_on(cls, **options):
    return conformance.run(cls, registry=registry_of(scorers.General, cls), examples=15, **options)


@pytest.mark.parametrize("cls", BROKEN)
def test_a_broken_component_is_rejected_by_its_law(cls, monkeypatch):
    monkeypatch.setattr(checking, "PHASES", [hypothesis.Phase.generate])  # Shrinking is slow, and tested elsewhere.
    (failure,) = report_on(cls, laws=[cls.breaks]).failures
    assert f"breaks the law {cls.breaks}." in failure.message
    if cls not in (scorers.ReducesToWhatIsNotInstalled, scorers.PresetOutOfRange):
        assert "expected: no error" not in failure.message, "it must fail the comparison, and not merely crash"


@pytest.mark.parametrize("cls", SOUND)
def test_a_sound_component_passes(cls):
    assert report_on(cls)


@pytest.mark.parametrize("kind", HOOKS)
def test_no_law_lacks_a_broken_component(kind):
    own = {law.name for law in suite_of(kind) if law not in common.LAWS}
    assert own
    assert own <= {cls.breaks for cls in BROKEN if cls.kind == kind}
    assert {law.name for law in common.LAWS} <= {cls.breaks for cls in BROKEN}
