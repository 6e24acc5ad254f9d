import math

import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("proximity-boost")
def test_conformance(check):
    check()


def change(query, **settings):
    index = lexiplug.Index()
    index.add([{"id": "it", "text": "plum a b c jam d plum fig"}, "plum oat", "oat"])
    plain = lexiplug.Engine(index)
    engine = plain.wrap("proximity-boost", **settings)
    before, after = (one.search(query, ids=["it"]).scores[0] for one in (plain, engine))
    return after - before, engine.explain("it", query).parts[1].details.get("tightness")


PLUM, RARE = math.log(1 + 1.5 / 2.5), math.log(1 + 2.5 / 1.5)


@pytest.mark.parametrize(
    ("query", "strength", "idf", "tightness"),
    [
        ("plum jam", 1, PLUM + RARE, 2 / 3),
        ("plum jam jam", 0.25, PLUM + RARE, 2 / 3),
        ("fig plum", 2, PLUM + RARE, 1),
        ("plum jam fig", 1, PLUM + 2 * RARE, 3 / 4),
    ],
)
def test_the_bonus_follows_the_formula(query, strength, idf, tightness):
    assert change(query, strength=strength) == pytest.approx((strength * idf * tightness, tightness), rel=1e-12)


@pytest.mark.parametrize("query", ["plum", "plum plum", "plum oat", "plum jam zinc"])
def test_one_term_or_a_lacking_term_changes_nothing(query):
    assert change(query) == (0, None)
