import math

import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("dph")
def test_conformance(check):
    check()


def index_of(*documents):
    index = lexiplug.Index()
    index.add(documents)
    return index


def test_the_weight_follows_the_formula():
    engine = lexiplug.Engine(index_of("owl owl elk elk", "hen hen hen hen"), "dph")
    assert engine.search("owl").scores == pytest.approx([0.25 / 3 * (2 + math.log2(2 * math.pi) / 2)])


def test_a_document_that_is_only_the_term_scores_0_and_a_match_can_score_less():
    hits = lexiplug.Engine(index_of("owl" + " elk" * 30, "owl " * 60), "dph").search("owl")
    assert hits.ids == ["1", "0"]
    assert hits.scores[0] == 0 > hits.scores[1]
