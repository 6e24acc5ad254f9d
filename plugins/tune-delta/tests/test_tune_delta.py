import attrs
import pytest

import lexiplug
from lexiplug import conformance

PAIRS = [(f"a{number}", f"b{number}") for number in range(8)]


@attrs.frozen
class Floored(lexiplug.TermScorer):
    delta: float = lexiplug.parameter(0.0, low=0, grid=(5, 0.5, 0))

    def weigh(self, postings, corpus):
        return postings.tf + self.delta


def tune(relevant, **options):
    """Enough delta lifts the document with both words over the one that repeats the first."""
    index = lexiplug.Index()
    for one, other in PAIRS:
        index.add([{"id": f"both-{one}", "text": f"{one} {other}"}, {"id": f"one-{one}", "text": f"{one} " * 4}])
    judgments = {f"{one} {other}": [f"{relevant}-{one}"] for one, other in PAIRS}
    return lexiplug.tune(lexiplug.Engine(index, Floored()), judgments, "mrr@10", **options)


@conformance.parametrize("tune-delta", examples=15)
def test_conformance(check):
    check()


def test_it_tells_that_delta_helped():
    tuning = tune("both")
    assert (tuning.tuner, tuning.scorer) == ("tune-delta", Floored(5))
    assert tuning.findings == {"delta_helped": True, "best_without_delta": 0.5}


def test_a_tie_goes_to_no_delta():
    tuning = tune("one")
    assert (tuning.scorer, tuning.tied) == (Floored(0), 2)
    assert tuning.findings == {"delta_helped": False, "best_without_delta": 1}


def test_a_grid_that_lacks_zero_cannot_tell():
    assert tune("both", grid={"delta": [1, 5]}).findings == {"delta_helped": None, "best_without_delta": None}


def test_it_does_not_fit_a_scorer_without_delta():
    engine = lexiplug.Engine(lexiplug.Index())
    engine.add(["plum", "fig"])
    with pytest.raises(lexiplug.UsageError, match="cannot be tuned"):
        lexiplug.tune(engine, {"plum": ["0"], "fig": ["1"]}, tuner="tune-delta")
