import math

import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("bm25l")
def test_conformance(check):
    check()


def index_of(*documents):
    index = lexiplug.Index()
    index.add(documents)
    return index


def scores(spec, query="kiwi"):
    index = index_of("kiwi kiwi kiwi lime pear plum", "kiwi lime", "fig")
    return lexiplug.Engine(index, spec).search(query).scores


def test_tf_is_counted_once():
    index = index_of("kiwi kiwi kiwi kiwi", "kiwi lime pear plum", "fig date nut oat")
    assert lexiplug.Engine(index, "bm25l").search("kiwi").scores == pytest.approx([0.8813, 0.5875], abs=5e-5)


def test_the_denominator_holds_the_compressed_frequency():
    expected = [math.log(1.6) * 2.5 * (c + 0.5) / (1.5 + c + 0.5) for c in (3 / 1.75, 1 / 0.75)]
    assert scores("bm25l") == pytest.approx(expected)


def test_a_term_that_the_document_lacks_earns_no_delta():
    assert set(scores("bm25l", "kiwi fig zinc")) == {*scores("bm25l"), *scores("bm25l", "fig")}


@pytest.mark.parametrize("preset", ["balanced", "aggressive", "conservative"])
def test_at_delta_0_each_preset_is_that_of_bm25_bit_for_bit(preset):
    assert scores(f"bm25l:{preset},delta=0") == scores(f"bm25:{preset}")


def test_a_negative_delta_is_refused():
    with pytest.raises(lexiplug.UsageError, match="delta must be a finite number, at least 0"):
        lexiplug.scorer("bm25l", delta=-0.1)
