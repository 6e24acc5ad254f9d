import math

import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("tfidf")
def test_conformance(check):
    check()


def index_of(*documents):
    index = lexiplug.Index()
    index.add(documents)
    return index


def test_the_weight_is_tf_times_a_smoothed_idf_whatever_the_length():
    engine = lexiplug.Engine(index_of("kiwi kiwi kiwi lime pear plum", "kiwi", "fig"), "tfidf")
    idf = math.log(4 / 3) + 1
    assert engine.search("kiwi").scores == pytest.approx([3 * idf, idf])
    assert engine.explain("0", "kiwi").parts[0].details["idf"] == pytest.approx(idf)


def test_a_term_in_every_document_still_counts():
    assert lexiplug.Engine(index_of("kiwi", "kiwi kiwi"), "tfidf").search("kiwi").scores == [2.0, 1.0]
