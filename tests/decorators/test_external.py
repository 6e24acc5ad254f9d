"""A caller's own search under decorators."""

import math

import numpy as np
import pytest

import lexiplug


@pytest.fixture
def index():
    index = lexiplug.Index()
    index.add({"id": n, "text": f"plum {'fig ' * n}jam", "odd": n % 2 == 1} for n in range(40))
    return index


def nearest(query, k):
    return [(n, np.float32(n / 64)) for n in range(39, -1, -1)][:k]


def test_it_is_paged_and_filtered_like_any_engine(index):
    engine = lexiplug.External(nearest, index)
    assert engine.search("no such words", 2, offset=1).ids == ["38", "37"]
    assert engine.search("plum", 3, offset=3, where={"odd": False}).ids == ["32", "30", "28"]
    assert engine.search("plum", phrases=["plum jam"]).ids == ["0"]
    assert engine.search("plum", min_score=38 / 64).scores == [39 / 64, 38 / 64]
    assert engine.search("jam")[0].snippet().highlight().endswith("**jam**")


def test_a_deleted_document_is_not_returned(index):
    engine = lexiplug.External(nearest, index)
    assert engine.delete("39") == 1
    assert engine.search("plum", 2).ids == ["38", "37"]


def test_decorators_read_its_documents_from_the_index(index):
    engine = lexiplug.External(nearest, index).wrap("proximity-boost", strength=1000)
    (hit,) = engine.search("plum jam", 1)
    explanation = engine.explain(hit.id, "plum jam")
    assert (hit.id, explanation.score) == ("0", hit.score)
    assert explanation.parts[0] == lexiplug.Explanation("external", 0)
    assert not engine.explain("1", "plum jam", where={"odd": False}).matched


def test_a_document_that_comes_twice_keeps_its_best_score(index):
    engine = lexiplug.External(lambda query, k: [("1", 3), ("1", 2), ("2", 1)], index)
    assert [(hit.id, hit.score) for hit in engine.search("plum", 2)] == [("1", 3), ("2", 1)]


def test_the_payload_reaches_the_function_through_a_decorator(index):
    engine = lexiplug.External(lambda query, k, payload: [(payload, 1)], index, uses_payload=True)
    engine = engine.wrap("proximity-damp")
    assert engine.uses_payload
    assert engine.search("plum", payload="7").ids == ["7"]


@pytest.mark.parametrize(
    ("found", "message"),
    [(None, "pairs"), (["12"], "pairs"), ([("1", math.nan)], "finite"), ([("1", 0.1), ("2", 0.2)], "a distance")],
)
def test_a_bad_answer_is_refused(index, found, message):
    with pytest.raises(lexiplug.DataError, match=message):
        lexiplug.External(lambda query, k: found, index).search("plum")
