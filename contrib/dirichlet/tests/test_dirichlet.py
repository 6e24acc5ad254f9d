import math

import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("dirichlet")
def test_conformance(check):
    check()


def index_of(*documents):
    index = lexiplug.Index()
    index.add(documents)
    return index


def test_the_score_is_the_log_probability_of_the_terms_that_the_corpus_holds():
    engine = lexiplug.Engine(index_of("owl owl elk", "hen", "elk elk"), "dirichlet:mu=6")
    first, second = 2 * math.log((2 + 2) / 9) + math.log(1 / 9), 2 * math.log(2 / 7) + math.log((1 + 1) / 7)
    hits = engine.search("owl owl hen zinc")
    assert dict(zip(hits.ids, hits.scores, strict=True)) == pytest.approx({"0": first, "1": second})


def test_a_shorter_document_wins_at_the_same_tf():
    assert lexiplug.Engine(index_of("owl a b c", "owl a"), "dirichlet").search("owl").ids == ["1", "0"]
