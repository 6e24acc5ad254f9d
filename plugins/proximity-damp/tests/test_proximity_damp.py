import attrs
import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("proximity-damp")
def test_conformance(check):
    check()


@attrs.frozen
class Negative(lexiplug.TermScorer):
    def weigh(self, postings, corpus):
        return -postings.tf


def factor(text, query, scorer="bm25", **settings):
    index = lexiplug.Index()
    index.add([text, "oat bar"])
    plain = lexiplug.Engine(index, scorer)
    (before,), (after,) = (e.search(query, exclude="bar") for e in (plain, plain.wrap("proximity-damp", **settings)))
    return after.score / before.score


@pytest.mark.parametrize(
    ("text", "query", "settings", "expected"),
    [
        ("plum a jam", "plum jam", {}, 2 / 3),
        ("plum a jam", "plum jam plum", {}, 2 / 3),
        ("plum a b c jam", "plum jam", {"strength": 0.25}, 1 - 0.25 * (1 - 2 / 5)),
        ("plum a b c jam", "plum jam", {}, 0.5),
        ("plum a b c jam", "plum jam", {"floor": 0.1}, 2 / 5),
        ("plum a b fig jam c plum", "plum jam fig", {}, 3 / 4),
    ],
)
def test_the_factor_follows_the_formula(text, query, settings, expected):
    assert factor(text, query, **settings) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("query", ["jam fig", "plum", "plum plum", "plum jam oat", "plum jam zinc"])
def test_adjacent_terms_one_term_or_a_lacking_term_change_nothing(query):
    assert factor("plum a b fig jam", query) == 1


@pytest.mark.parametrize("strength", [1, 1000])
def test_the_penalty_is_bounded_on_a_document_of_ten_thousand_words(strength):
    assert factor(" ".join(["plum", *["filler"] * 9_998, "jam"]), "plum jam", strength=strength) == 0.5


def test_a_negative_score_falls_too():
    assert factor("plum a jam", "plum jam", Negative()) == pytest.approx(3 / 2)
