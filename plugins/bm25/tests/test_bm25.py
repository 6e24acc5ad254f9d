import math

import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("bm25")
def test_conformance(check):
    check()


@pytest.mark.parametrize(
    ("preset", "k1", "b"), [("balanced", 1.5, 0.75), ("aggressive", 2, 1), ("conservative", 1, 0.5)]
)
def test_each_preset_scores_by_the_formula(preset, k1, b):
    index = lexiplug.Index()
    index.add(["kiwi kiwi kiwi lime", "fig roll"])
    expected = math.log(2) * 3 * (k1 + 1) / (3 + k1 * (1 - b + b * 4 / 3))
    assert lexiplug.Engine(index, f"bm25:{preset}").search("kiwi").scores == [pytest.approx(expected, rel=1e-14)]
