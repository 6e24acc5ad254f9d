import json
import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lexiplug_feedback import History

import lexiplug

VERSION_1 = Path(__file__).with_name("version-1.json")


def history_of(*choices, analyzer="standard"):
    history = History(analyzer)
    for query, id in choices:
        history.learn(query, id)
    return history


def test_strengths_follow_the_formulas():
    history = history_of(*[("plum jam", "a")] * 4, ("jam plum", "b"), ("plum tart oat", "b"), ("plum a b c", "c"))
    assert history.exact("plum jam") == {"a": 1, "b": 0.25}
    assert history.exact("plum") == {}
    assert history.fuzzy("plum") == {"a": 1 / 2, "b": 1 / 3}
    assert history.fuzzy("plum", 0.25) == {"a": 1 / 2, "b": 1 / 3, "c": 1 / 4}


def walk(counts, query, least):
    best = {}
    for (terms, id), count in counts.items():
        similarity = len(terms & query) / max(len(terms), len(query))
        most = max(other for (same, _), other in counts.items() if same == terms)
        if similarity >= least:
            best[id] = max(best.get(id, 0), count / most * similarity)
    return best


TERMS, IDS = st.frozensets(st.sampled_from("abcde"), min_size=1, max_size=4), st.sampled_from("xyz")
STEPS = st.tuples(st.sampled_from(["learn"] * 5 + ["query", "id", "pair"]), TERMS, IDS)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(STEPS, max_size=25), TERMS, st.sampled_from([0.01, 0.3, 0.5, 1]), st.sets(IDS))
def test_lookups_equal_a_walk_after_any_learning_and_forgetting(steps, query, least, among):
    history, counts = History(), Counter()
    for step, terms, id in steps:
        if step == "learn":
            history.learn([*terms], id)
            counts[terms, id] += 1
        else:
            gone = [key for key in counts if (step == "id" or key[0] == terms) and (step == "query" or key[1] == id)]
            forgotten = history.forget(None if step == "id" else [*terms], None if step == "query" else id)
            assert forgotten == sum(map(counts.pop, gone))
    expected = walk(counts, query, least)
    assert len(history) == len({terms for terms, _ in counts})
    assert history.fuzzy([*query], least) == expected
    assert history.fuzzy([*query], least, among=among) == {id: expected[id] for id in among & expected.keys()}


def test_a_document_chosen_for_many_queries_is_found_by_the_terms():
    history = history_of(*((f"w{n} w{n + 1}", id) for n in range(500) for id in ("popular", n)))
    assert history.fuzzy("w7 plum", among=["popular", "6", "9"]) == {"popular": 0.5, "6": 0.5}


def test_recorded_queries_are_analyzed_once():
    seen = []
    history = history_of(
        ("plum jam", "a"),
        ("fig", "b"),
        analyzer=lexiplug.FunctionAnalyzer(lambda text: seen.append(text) or text.split()),
    )
    assert history.fuzzy("plum") == {"a": 0.5}
    assert seen == ["plum jam", "fig", "plum"]


@pytest.mark.parametrize(
    "call",
    [
        lambda history: history.learn("plum", None),
        lambda history: history.learn("plum", ""),
        lambda history: history.learn(None, "a"),
        lambda history: history.fuzzy("plum", 0),
        lambda history: history.forget(),
    ],
)
def test_a_bad_call_is_refused_and_loses_nothing(call):
    history = history_of(("plum", "a"))
    with pytest.raises(lexiplug.UsageError):
        call(history)
    assert history.counts("plum") == {"a": 1}


def test_threads_lose_no_count(tmp_path):
    history, interval = History(), sys.getswitchinterval()

    def work(worker):
        for n in range(300):
            history.learn(f"plum w{n}", "shared")
            history.learn(f"plum own{worker}", "passing")
            assert history.fuzzy(f"plum w{n}")["shared"] == 1
            history.forget(f"plum own{worker}")
        history.snapshot(tmp_path / "h.json")

    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
    finally:
        sys.setswitchinterval(interval)
    history.clear()
    assert len(history) == 0
    history.restore(tmp_path / "h.json")
    assert history.forget(id="shared") == 4 * 300
    assert len(history) == 0


def test_a_query_answered_five_times_is_restored_as_five(tmp_path):
    history = history_of(*[("a żółw", "猫 \ud800")] * 5, ("żółw", 7), analyzer="standard:min_length=2")
    history.snapshot(tmp_path / "h.json")
    restored = history_of(("plum", "replaced"))
    restored.restore(tmp_path / "h.json")
    assert (len(restored), restored.counts("b żółw")) == (1, {"猫 \ud800": 5, "7": 1})


def test_an_analyzer_without_a_name_is_given_again(tmp_path):
    history_of(("C++", "a"), analyzer=lexiplug.FunctionAnalyzer(str.split)).snapshot(tmp_path / "h.json")
    restored = History(lexiplug.FunctionAnalyzer(str.split))
    restored.restore(tmp_path / "h.json")
    assert restored.counts("C++") == {"a": 1}


def test_version_1_is_read_and_written(tmp_path):
    history = History()
    history.restore(VERSION_1)
    assert (history.counts("a plum jam"), history.counts("żółw")) == ({"b": 5, "c": 1}, {"猫": 2})
    history.snapshot(tmp_path / "h.json")
    written, given = (json.loads(path.read_bytes()) for path in (tmp_path / "h.json", VERSION_1))
    assert written == given | {"analyzer": lexiplug.spec_of(history.analyzer)}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "version 2"),
        ("lexiplug-feedback", "other", "format"),
        ("standard", "missing", "unknown analyzer 'missing'"),
        ('"queries"', '"entries"', "queries"),
        ('["zołw"]', '"zołw"', "query 2"),
        (": 2}", ": 0}", "query 2"),
        (": 2}", ": true}", "query 2"),
        ("]\n}", "", "Expecting"),
        ("{", "[" * 100_000, "recursion"),
    ],
    ids=range(9),
)
def test_restoring_a_bad_file_loses_nothing(tmp_path, old, new, message):
    (tmp_path / "h.json").write_text(VERSION_1.read_text("utf-8").replace(old, new), "utf-8")
    history = history_of(("a", "kept"))
    with pytest.raises(lexiplug.DataError, match=f"h.json.*{message}"):
        history.restore(tmp_path / "h.json")
    assert (len(history), history.counts("a")) == (1, {"kept": 1})


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(lexiplug.DataError, match=r"none\.json"):
        History().restore(tmp_path / "none.json")


def test_a_failed_snapshot_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "h.json").write_bytes(VERSION_1.read_bytes())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(lexiplug.DataError, match="No space"):
        history_of(("plum", "a")).snapshot(tmp_path / "h.json")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [VERSION_1.read_bytes()]
