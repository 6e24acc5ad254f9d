import math

import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("query-likelihood")
def test_conformance(check):
    check()


def index_of(*documents):
    index = lexiplug.Index()
    index.add(documents)
    return index


def engine_of(*texts, **parameters):
    return lexiplug.Engine(index_of(*texts), lexiplug.scorer("query-likelihood", **parameters))


def test_negative_scores_are_matches():
    hits = engine_of("owl a b c d e f g h i", "owl", "owl").search("owl")
    assert hits.ids == ["1", "2", "0"]
    assert hits.scores == pytest.approx([math.log(0.85), math.log(0.85), math.log(0.13)])


def test_a_term_that_the_document_lacks_counts_and_is_explained():
    engine = engine_of("owl elk", "hen hen")
    held, lacked = math.log(0.8 / 2 + 0.2 / 4), 2 * math.log(0.2 * 2 / 4)
    explanation = engine.explain("0", "owl hen hen")
    assert explanation.score == engine.search("owl hen hen")[1].score == pytest.approx(held + lacked)
    assert [(part.label, part.matched, part.details["cf"]) for part in explanation.parts] == [
        ("owl", True, 1),
        ("hen", False, 2),
    ]
    assert [part.score for part in explanation.parts] == pytest.approx([held, lacked])


def test_a_term_that_the_corpus_lacks_adds_nothing():
    engine = engine_of("owl elk", "hen")
    assert engine.search("owl zinc") == engine.search("owl")


def test_an_unmatched_document_reports_0_or_on_request_its_background():
    engine = engine_of("owl", "hen")
    assert engine.search("owl").ids == ["0"]
    chosen = engine.score(["1", "0"], "owl")
    assert (chosen.matched, chosen.scores) == ([False, True], [0.0, pytest.approx(math.log(0.9))])
    assert engine.score(["1"], "owl", background=True).scores == pytest.approx([math.log(0.1)])


def test_with_full_smoothing_all_matches_tie():
    hits = engine_of("owl elk elk", "hen hen", "owl owl hen", smoothing=1).search("owl hen elk")
    assert hits.ids == ["0", "1", "2"]
    assert len(set(hits.scores)) == 1


@pytest.mark.parametrize("smoothing", [0, 1.01])
def test_smoothing_is_above_0_and_at_most_1(smoothing):
    with pytest.raises(lexiplug.UsageError, match="smoothing must be"):
        engine_of("owl", smoothing=smoothing)
