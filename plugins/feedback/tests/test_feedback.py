from pathlib import Path

import pytest
from lexiplug_feedback import History

import lexiplug
from lexiplug import conformance


@conformance.parametrize("feedback")
def test_conformance(check):
    check()


@pytest.fixture
def plain():
    index = lexiplug.Index()
    index.add({"id": id, "text": text} for id, text in zip("abcd", [*["plum jam"] * 3, "fig"], strict=True))
    return lexiplug.Engine(index)


def added(plain, engine, query, **options):
    hits = engine.search(query, **options)
    return {
        hit.id: round(hit.score - before.score, 9) for hit, before in zip(hits, plain.score(hits, query), strict=True)
    }


def test_it_adds_max_boost_times_the_strength_and_no_document(plain):
    engine = plain.wrap("feedback")
    assert all(engine.learn("plum jam", id) for id in "ccbdddd")
    assert [*added(plain, engine, "Jam, plum!").items()] == [("c", 2.5), ("b", 1.25), ("a", 0)]
    assert added(plain, plain.wrap("feedback", history=engine.history, max_boost=2), "plum")["c"] == 0.5
    assert engine.explain("c", "plum jam").parts[1].details == {"strength": 0.5, "add": 2.5}


def test_the_exact_preset_ignores_similar_queries(plain):
    engine = plain.wrap("feedback:exact")
    engine.learn("plum jam", "c")
    assert [added(plain, engine, query)["c"] for query in ("jam plum", "plum")] == [5, 0]


def test_each_engine_starts_its_own_history_with_the_analyzer_of_the_index():
    plain = lexiplug.Engine(lexiplug.Index(analyzer="standard:min_length=2"))
    settings = plain.registry.create("decorator", "feedback")
    one, other = plain.wrap(settings), plain.wrap(settings)
    assert (one.learn("plum", "a"), one.learn("a b", "a")) == (True, False)
    assert (len(one.history), len(other.history), one.uses_payload) == (1, 0, False)


def test_the_history_of_one_user_never_moves_the_results_of_another(plain):
    histories = {"first": History(), "second": History()}
    engine = plain.wrap("feedback", history=histories.get)
    assert engine.uses_payload
    assert engine.learn("plum", "c", payload="first")
    assert engine.search("plum", payload="first").ids[0] == "c"
    for payload in ("second", "stranger", None):
        assert engine.search("plum", payload=payload) == plain.search("plum")
    assert [engine.learn("plum", "b", payload=payload) for payload in ("stranger", None)] == [False, False]
    assert [history.counts("plum") for history in histories.values()] == [{"c": 1}, {}]


def test_require_payload_tells_no_history_from_no_payload(plain):
    engine = plain.wrap("feedback", history=lambda payload: None, require_payload=True)
    assert engine.search("plum", payload="stranger") == plain.search("plum")
    assert not engine.learn("plum", "a", payload="stranger")
    for call in (lambda: engine.search("plum"), lambda: engine.learn("plum", "a")):
        with pytest.raises(lexiplug.UsageError, match="feedback requires a payload"):
            call()


def test_a_spec_can_name_a_snapshot(plain, monkeypatch):
    monkeypatch.chdir(Path(__file__).parent)
    assert added(plain, plain.wrap("feedback:history=version-1.json"), "plum jam") == {"b": 5, "c": 1, "a": 0}


@pytest.mark.parametrize("history", [{}, lambda payload: {}])
def test_what_is_no_history_is_refused(plain, history):
    with pytest.raises(lexiplug.UsageError, match="History"):
        plain.wrap("feedback", history=history).search("plum", payload=1)
