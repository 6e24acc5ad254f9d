import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from index import helpers

import lexiplug
from lexiplug import Document, Engine, UsageError

corpora = st.lists(helpers.documents, min_size=4, max_size=12, unique_by=lambda document: document.id)


@pytest.fixture(scope="module")
def engine():
    return Engine(
        helpers.index_of(
            [
                Document("a", "plum jam", {"title": "fig"}, {"year": 2020, "tags": ["x", "y"], "by": {"name": "n"}}),
                Document("b", "jam plum plum", {}, {"year": "2020", "open": True, "by.name": "m"}),
                Document("c", "plum e-mail", {}, {"year": 2021.5, "open": 1, "tags": [], "note": None}),
                Document("d", "oat"),
            ]
        )
    )


@settings(max_examples=150)
@given(corpora, helpers.phrases, helpers.filters)
def test_a_filter_keeps_exactly_the_allowed_hits_with_their_scores(documents, query, filters):
    engine, by_id = Engine(helpers.index_of(documents)), {document.id: document for document in documents}
    every = engine.search(query, 99)
    allowed = [hit for hit in every if helpers.allows(by_id[hit.id], **filters)]
    assert engine.search(query, 99, **filters) == allowed
    assert engine.search(query, 2, offset=1, **filters) == allowed[1:3]
    assert engine.search_many([query], 2, **filters) == [allowed[:2]]
    for floor in every.scores[:3]:
        above = [hit for hit in allowed if hit.score >= floor]
        assert engine.search(query, 3, offset=1, min_score=floor, **filters) == above[1:4]


@settings(max_examples=200)
@given(st.lists(helpers.metadata, min_size=5, max_size=10), helpers.wheres)
def test_where_agrees_with_plain_comparisons(rows, where):
    documents = [Document(str(number), "plum", {}, row) for number, row in enumerate(rows)]
    found = Engine(helpers.index_of(documents)).search("plum", where=where)
    assert found.ids == [document.id for document in documents if helpers.allows(document, where)]


@settings(max_examples=40)
@given(corpora, helpers.phrases, st.data())
def test_chosen_ids_get_the_scores_of_a_search(documents, query, data):
    engine = Engine(helpers.index_of(documents), "query-likelihood")
    found = {hit.id: hit.score for hit in engine.search(query, 99)}
    chosen = data.draw(st.lists(st.sampled_from([document.id for document in documents])))
    scored = engine.score(chosen, query)
    assert scored.ids == chosen
    assert scored.scores == [found.get(name, 0.0) for name in chosen]
    assert scored.matched == [name in found for name in chosen]


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ({"where": {"year": 2020.0}}, "a"),
        ({"where": {"year": np.int64(2020)}}, "a"),
        ({"where": {"year": "2020"}}, "b"),
        ({"where": {"open": True}}, "b"),
        ({"where": {"note": None}}, "c"),
        ({"where": {"year": {"gt": 2020}}}, "c"),
        ({"where": {"year": {"gt": 3000, "lt": 0}}}, ""),
        ({"where": {"tags": "y"}}, "a"),
        ({"where": {"tags": []}}, ""),
        ({"where": {"tags": {"y": 0}.keys()}}, "a"),
        ({"where": {"by.name": ["n", "m"]}}, "ab"),
        ({"where": {"$not": {"tags": "x"}}}, "bc"),
        ({"where": {"absent": 1}}, ""),
        ({"ids": []}, ""),
        ({"ids": {"a", "unknown"}}, "a"),
        ({"ids": iter("bc")}, "bc"),
        ({"require": "JAM fig"}, "a"),
        ({"require": "e-mail"}, "c"),
        ({"exclude": "fig mail"}, "b"),
        ({"phrases": "Plum, jam"}, "a"),
        ({"phrases": "plum plum"}, "b"),
        ({"phrases": "jam fig"}, ""),
    ],
)
def test_a_filter_means_what_the_manual_says(engine, filters, ids):
    assert sorted(engine.search("plum", **filters).ids) == list(ids)


def test_a_phrase_keeps_the_places_of_its_stop_words():
    engine = Engine(helpers.index_of(["cup of tea", "cup tea", "cups with teas"], "english"))
    assert engine.search("tea", phrases="cup of tea").ids == ["0", "2"]


def test_a_changed_set_or_index_is_never_served_an_old_mask():
    index, allowed = helpers.index_of([{"text": "plum", "n": 1}] * 2), {"0"}
    engine = Engine(index)
    assert engine.search("plum", ids=allowed, where={"n": 1}).ids == ["0"]
    allowed.add("1")
    assert engine.search("plum", ids=allowed, where={"n": 1}).ids == ["0", "1"]
    index.add({"id": "0", "text": "plum", "n": 2})
    assert engine.search("plum", ids=allowed, where={"n": 1}).ids == ["1"]


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"where": "year = 2020"}, "dict of conditions"),
        ({"where": {"year": {"above": 1}}}, "gt, gte, lt and lte"),
        ({"where": {"year": {"gt": 1, "lt": "z"}}}, "all numbers or all strings"),
        ({"where": {"year": float("nan")}}, "cannot compare"),
        ({"where": {"$or": {"year": 1}}}, "list of conditions"),
        ({"where": np.ones(4, bool)}, "allow ids with ids="),
        ({"where": {"day": np.datetime64("2020-01-01", "ns")}}, "cannot compare"),
        ({"require": [3]}, "string or a list of strings"),
        ({"phrases": "?!"}, "keeps none of it"),
        ({"min_score": float("nan")}, "min_score"),
        ({"offset": -1}, "offset"),
    ],
)
def test_a_bad_filter_is_refused(engine, filters, message):
    with pytest.raises(UsageError, match=message):
        engine.search("plum", **filters)


def test_scoring_an_unknown_id_names_it(engine):
    with pytest.raises(lexiplug.UsageError, match="'zz'"):
        engine.score(["a", "zz"], "plum")
