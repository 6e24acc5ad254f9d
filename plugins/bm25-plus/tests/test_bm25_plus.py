import math

import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("bm25-plus")
def test_conformance(check):
    check()


def index_of(*documents):
    index = lexiplug.Index()
    index.add(documents)
    return index


def scores(spec, query="kiwi"):
    index = index_of("kiwi kiwi kiwi lime pear plum", "kiwi lime", "fig")
    return lexiplug.Engine(index, spec).search(query).scores


def test_delta_is_added_outside_the_fraction():
    idf = math.log(1.6)
    assert scores("bm25-plus") == pytest.approx([idf * (7.5 / (3 + 1.5 * 1.75) + 1), idf * (2.5 / 2.125 + 1)])
    assert scores("bm25-plus:delta=0.3") == pytest.approx([score + 0.3 * idf for score in scores("bm25")])


def test_a_term_that_the_document_lacks_earns_no_delta():
    assert set(scores("bm25-plus", "kiwi fig zinc")) == {*scores("bm25-plus"), *scores("bm25-plus", "fig")}


@pytest.mark.parametrize("preset", ["balanced", "aggressive", "conservative"])
def test_at_delta_0_each_preset_is_that_of_bm25_bit_for_bit(preset):
    assert scores(f"bm25-plus:{preset},delta=0") == scores(f"bm25:{preset}")


def test_a_negative_delta_is_refused():
    with pytest.raises(lexiplug.UsageError, match="delta must be a finite number, at least 0"):
        lexiplug.scorer("bm25-plus", delta=-0.1)
