import math

import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("pl2")
def test_conformance(check):
    check()


def index_of(*documents):
    index = lexiplug.Index()
    index.add(documents)
    return index


def test_the_weight_follows_the_formula():
    # The first document has the average length, so c = 3 doubles its tf. The mean frequency is 1.
    engine = lexiplug.Engine(index_of("owl owl elk", "hen hen hen"), "pl2:c=3")
    expected = (4 * 2 - 3 / math.log(2) + math.log2(8 * math.pi) / 2) / 5
    assert engine.search("owl").scores == pytest.approx([expected])


def test_a_match_can_score_below_0():
    (hit,) = lexiplug.Engine(index_of("owl" + " elk" * 200, *["hen"] * 99), "pl2").search("owl")
    assert hit.score < 0
