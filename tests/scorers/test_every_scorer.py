"""Faults that search libraries have had, tried on every installed scorer."""

import pytest

import lexiplug


def searching_scorers():
    for name, cls in lexiplug.default_registry().usable("scorer").items():
        if any(declared.required for declared in lexiplug.parameters_of(cls).values()):
            yield pytest.param(cls.examples()[0], id=name)
        elif not cls.prior:
            yield name


@pytest.fixture(params=[*searching_scorers()])
def engine_of(request):
    def make(*texts):
        index = lexiplug.Index()
        index.add(lexiplug.Document(f"{row:03}", text) for row, text in enumerate(texts))
        return lexiplug.Engine(index, request.param)

    return make


def test_a_filter_does_not_leak(engine_of):
    assert engine_of("plum jam", "plum tart", "fig roll").search("plum", 2, ids=["000"]).ids == ["000"]


def test_hits_are_not_padded_with_non_matches(engine_of):
    engine = engine_of("plum jam", "plum tart", "fig roll")
    assert engine.search("zinc") == []
    assert engine.search("plum").ids == ["000", "001"]
    chosen = engine.score(["002"], "plum")
    assert (chosen.scores, chosen.matched) == ([0.0], [False])


@pytest.mark.parametrize("texts", [(), ("", "")])
def test_an_empty_corpus_finds_nothing(engine_of, texts):
    assert engine_of(*texts).search_many(["plum", "", "?!"]) == [[], [], []]


def test_ties_stay_in_order_of_id_from_page_to_page(engine_of):
    engine = engine_of(*["plum jam"] * 40)
    pages = engine.search("plum", 3).ids + engine.search("plum", 3, offset=3).ids
    assert pages == engine.search("plum", 6).ids == [f"{row:03}" for row in range(6)]


def test_past_writes_leave_no_trace(engine_of):
    texts = ["plum", "plum jam and tart", "a plum fig roll in oat bran"]
    engine = engine_of(*texts, "plum plum fig")
    engine.search("plum fig")
    engine.delete("003")
    assert engine.search("plum fig") == engine_of(*texts).search("plum fig")
