import math

import pytest
from lexiplug_bm25f import BM25F

import lexiplug
from lexiplug import conformance


@conformance.parametrize("bm25f")
def test_conformance(check):
    check()


def index_of(*documents):
    index = lexiplug.Index()
    index.add(documents)
    return index


def document(name, text, title=""):
    return lexiplug.Document(name, text, {"title": title})


def scores(index, spec, query="moss"):
    hits = lexiplug.Engine(index, spec).search(query)
    return dict(zip(hits.ids, hits.scores, strict=True))


@pytest.fixture
def index():
    """The average text has 4 words, and the average title that is not empty has 2."""
    return index_of(
        document("both", "moss on a moss wall now", "moss"),
        document("title", "old stone", "moss and fern"),
        document("none", "fern in the shade"),
    )


IDF = math.log(1.6)


def test_frequencies_are_added_before_they_saturate():
    index = index_of(document("a", "moss", "moss"), document("b", "moss moss moss"))
    idf = math.log(1.2)
    assert scores(index, "bm25f:b=0") == pytest.approx({"a": 1.375 * idf, "b": 1.5714286 * idf})


def test_each_field_has_its_own_weight_b_and_average(index):
    both, title = 2 / (0.25 + 0.75 * 6 / 4) + 3 / (0.5 + 0.5 * 1 / 2), 3 / (0.5 + 0.5 * 3 / 2)
    expected = {"both": IDF * both * 2.2 / (1.2 + both), "title": IDF * title * 2.2 / (1.2 + title)}
    assert scores(index, "bm25f:weights.title=3,b.title=0.5") == pytest.approx(expected)


def test_matched_fields_scales_k1_by_the_fields_that_hold_the_term(index):
    x, norm = 2 / (0.25 + 0.75 * 3 / 2), 0.25 + 0.75 * (2 * 3) / (4 + 2 * 2)
    found = scores(index, "bm25f:weights.title=2,normalization=matched-fields")
    assert found["title"] == pytest.approx(IDF * x * 2.2 / (1.2 * norm + x))


def test_a_field_left_out_weighs_1(index):
    assert scores(index, "bm25f:weights.title=2") == scores(index, "bm25f:weights.title=2,weights.text=1")


def test_weight_0_removes_a_field_from_matching_and_ranking_but_not_from_idf(index):
    x = 2 / (0.25 + 0.75 * 6 / 4)
    assert scores(index, "bm25f:weights.title=0") == pytest.approx({"both": IDF * x * 2.2 / (1.2 + x)})
    assert not lexiplug.Engine(index, "bm25f:weights.title=0").explain("title", "moss").matched
    assert scores(index, "bm25f:weights.title=0,weights.text=0,normalization=matched-fields") == {}


def test_an_empty_field_is_harmless_at_b_1(index):
    assert scores(index, "bm25f:b=1", "shade") == pytest.approx({"none": math.log(8 / 3)})


def test_with_one_field_it_is_bm25():
    index = index_of("moss moss on a wall", "moss", "fern in the shade")
    assert scores(index, "bm25f:k1=1.5") == pytest.approx(scores(index, "bm25"), rel=1e-14)


def test_a_long_body_does_not_change_the_weight_of_a_title():
    found = scores(index_of(document("a", "wall", "moss"), document("b", "wall " * 500, "moss")), "bm25f")
    assert found["a"] == found["b"]


@pytest.mark.parametrize("spec", ["bm25f:weights.titel=2", "bm25f:b.titel=0.5"])
def test_an_unknown_field_is_an_error_unless_the_index_is_empty(index, spec):
    with pytest.raises(lexiplug.UsageError, match="never held a field 'titel'; its fields are 'text', 'title'"):
        scores(index, spec)
    assert scores(lexiplug.Index(), spec) == {}


def test_a_field_stays_known_after_its_documents_go(index):
    index.delete(["both", "title"])
    assert list(scores(index, "bm25f:weights.title=2", "fern")) == ["none"]


def test_an_index_without_field_counts_is_refused_by_name():
    class Flat(lexiplug.Index):
        abilities = frozenset({"positions", "writes"})

    with pytest.raises(lexiplug.UsageError, match="the index Flat keeps no per-field counts, which bm25f needs"):
        lexiplug.Engine(Flat(), "bm25f")


def test_weights_chain_from_a_preset():
    chained = lexiplug.scorer("bm25f:aggressive").with_weight("title", 3).with_weight("notes", 0)
    assert chained == BM25F(k1=2, b=1, weights={"title": 3, "notes": 0})
    with pytest.raises(lexiplug.UsageError, match="weights must be"):
        chained.with_weight("title", -1)


def test_the_explanation_splits_tf_by_field(index):
    (part,) = lexiplug.Engine(index, "bm25f").explain("both", "moss").parts
    assert part.details["fields"] == {"text": 2, "title": 1}
