from collections.abc import Mapping

import attrs
import pytest

import lexiplug
from lexiplug import conformance

WORDS = ["plum", "fig", "oat", "kiwi", "moss", "reed", "lime", "date"]


@attrs.frozen
class Weighted(lexiplug.TermScorer):
    needs = frozenset({"fields"})

    b: float = lexiplug.parameter(0.0, grid=(0, 0.01))
    weights: Mapping[str, float] = lexiplug.parameter({}, low=0)

    def weigh(self, postings, corpus):
        tf = sum(self.weights.get(name, 1) * field.tf for name, field in postings.fields.items())
        return tf / (1 + self.b * postings.length)


def tune(relevant, fields=("title",), **weights):
    index = lexiplug.Index()
    for word in WORDS:
        index.add(lexiplug.Document(f"body-{word}", f"{word} " * 3))
        index.add(lexiplug.Document(f"title-{word}", "", dict.fromkeys(fields, word)))
    judgments = {word: [f"{relevant}-{word}"] for word in WORDS}
    return lexiplug.tune(lexiplug.Engine(index, Weighted(weights=weights)), judgments, "mrr@10")


@conformance.parametrize("tune-fields", examples=15)
def test_conformance(check):
    check()


def test_it_finds_the_weight_that_helps_in_a_second_stage():
    tuning = tune("title")
    assert [[*sweep.axes] for sweep in tuning.sweeps] == [["b"], ["weights.title"]]
    assert (tuning.tuner, tuning.scorer.weights["title"]) == ("tune-fields", 4)
    assert tuning.findings == {"weighting_helped": True, "best_without_weighting": 0.5}


def test_a_tie_goes_to_neutral_weights():
    tuning = tune("body", title=8)
    assert tuning.scorer.weights["title"] == 1
    assert tuning.findings["weighting_helped"] is False


def test_a_field_that_is_off_stays_off():
    assert dict(tune("title", ("title", "notes"), notes=0).scorer.weights) == {"title": 4, "notes": 0}


def test_with_only_a_body_there_is_no_second_stage():
    tuning = tune("body", fields=())
    assert len(tuning.sweeps) == 1
    assert tuning.findings["weighting_helped"] is None


def test_too_many_fields_are_refused_with_the_size_of_their_grid():
    with pytest.raises(lexiplug.UsageError, match="46,656 points"):
        tune("title", fields="uvwxyz")
