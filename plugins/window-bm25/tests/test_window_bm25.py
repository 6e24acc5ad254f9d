import gc
import math
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lexiplug_window_bm25 import WindowBM25, sweep

import lexiplug
from lexiplug import conformance


@conformance.parametrize("window-bm25")
def test_conformance(check):
    check()


def index_of(*documents):
    index = lexiplug.Index()
    index.add(documents)
    return index


def plain_scores(documents, weights, widths, stride):
    """Every window of every document, one by one."""

    def score(window):
        total = 0.0
        for term in weights.keys() & set(window):
            df, tf = sum(term in words for words in documents), window.count(term)
            total += weights[term] * math.log(1 + (len(documents) - df + 0.5) / (df + 0.5)) * tf * 2.2 / (tf + 1.2)
        return total

    best = {}
    for row, words in enumerate(documents):
        windows = [words[at : at + width] for width in widths for at in range(0, len(words), stride or width)]
        if held := [window for window in windows if weights.keys() & set(window)]:
            best[str(row)] = max(map(score, held))
    return best


@settings(derandomize=True, deadline=None, max_examples=120)
@given(
    documents=st.lists(st.lists(st.sampled_from("abcxx"), max_size=40), min_size=1, max_size=8),
    weights=st.dictionaries(st.sampled_from("abcz"), st.sampled_from([1, 2, 0.3, -1]), min_size=1),
    widths=st.lists(st.integers(3, 24), min_size=1, max_size=3),
    stride=st.none() | st.integers(1, 3),
    k=st.integers(1, 8),
)
def test_the_score_is_that_of_the_best_window_on_every_plan(documents, weights, widths, stride, k):
    index, scorer = index_of(*map(" ".join, documents)), WindowBM25(widths=widths, stride=stride)
    every = lexiplug.Engine(index, scorer, executor="exhaustive").search(weights, 8)
    found = dict(zip(every.ids, every.scores, strict=True))
    assert found == pytest.approx(plain_scores(documents, weights, widths, stride))
    engine = lexiplug.Engine(index, scorer, executor="numpy")
    assert engine.search(weights, k) == every[:k]
    assert engine.search(weights, k, ids=every.ids[1::2]) == every[1::2][:k]


def test_a_stride_finds_what_abutting_windows_cut_in_two():
    index = index_of("x x x plum jam x x x", "plum jam x x x x x x")
    assert lexiplug.Engine(index, "window-bm25:widths=4").search("plum jam").ids == ["1", "0"]
    first, second = lexiplug.Engine(index, "window-bm25:widths=4,stride=2").search("plum jam").scores
    assert first == second


def test_the_explanation_names_the_winning_window_which_may_be_short():
    engine = lexiplug.Engine(index_of("plum x x x x x x x plum jam"), "window-bm25:widths=4")
    explanation = engine.explain("0", "plum jam")
    assert (explanation.details["window_start"], explanation.details["window_end"]) == (8, 12)
    assert [(part.label, part.details["tf"]) for part in explanation.parts] == [("plum", 1), ("jam", 1)]


def test_the_gap_between_fields_counts_as_distance():
    index = index_of(lexiplug.Document("d", "plum", {"title": "jam"}), "fig")
    narrow, wide = (lexiplug.Engine(index, WindowBM25(widths=(n,))).search("plum jam").scores[0] for n in (50, 500))
    assert wide == 2 * narrow


def test_a_document_is_returned_once_however_many_good_windows_it_has():
    index = index_of("plum plum " * 500, "plum x", "x plum")
    assert lexiplug.Engine(index, "window-bm25:widths=2").search("plum", 2).ids == ["0", "1"]


def test_windows_follow_writes():
    index = index_of("plum x x jam", "x " * 50 + "plum jam", "jam")
    engine = lexiplug.Engine(index, "window-bm25:widths=2")
    assert engine.search("plum jam").ids[0] == "1"
    index.add(lexiplug.Document("new", "x " * 90 + "jam plum"))
    index.delete("1")
    fresh = index_of(*(index[name] for name in index))
    assert engine.search("plum jam") == lexiplug.Engine(fresh, engine.scorer).search("plum jam")
    assert engine.search("plum jam").ids[0] == "new"


def test_a_saved_index_gives_the_same_hits(tmp_path):
    index = index_of("plum x x jam", "x " * 300 + "plum jam", "", "jam")
    index.save(tmp_path / "index")
    opened = lexiplug.Index.open(tmp_path / "index")
    ours, theirs = (lexiplug.Engine(one, "window-bm25:widths=2").search("plum jam") for one in (opened, index))
    assert ours == theirs


def test_counting_terms_in_batches_changes_no_bit(monkeypatch):
    engine = lexiplug.Engine(index_of("a b c a x x b b c", "c c a x b"), "window-bm25:widths=4,stride=1")
    together = engine.score(["0", "1"], "c a b")
    monkeypatch.setattr(sweep, "_CELLS", 1)
    assert engine.score(["0", "1"], "c a b") == together


def test_the_built_in_index_is_searched_without_sweeping_a_document(monkeypatch):
    monkeypatch.setattr(WindowBM25, "score", None)
    assert lexiplug.Engine(index_of("plum jam", "fig"), "window-bm25").search("plum").ids == ["0"]


def test_the_cached_windows_do_not_keep_an_old_snapshot_alive():
    index = index_of("plum jam")
    lexiplug.Engine(index, "window-bm25", executor="numpy").search("plum")
    old = weakref.ref(index.snapshot()), weakref.ref(index.snapshot().cache)
    gc.disable()
    try:
        index.add("fig")
        assert [one() for one in old] == [None, None]
    finally:
        gc.enable()


def test_the_whole_document_is_bm25_at_b_0_bit_for_bit():
    index = index_of("plum jam plum " + "x " * 900 + "jam", "jam", "fig plum")
    ours, theirs = (lexiplug.Engine(index, spec) for spec in ("window-bm25:whole_document=true", "bm25:k1=1.2,b=0"))
    assert ours.search("plum jam jam") == theirs.search("plum jam jam")


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("widths=[64,8],stride=9", "a stride of 9 is above the width 8"),
        ("widths=64,whole_document=true", "inert.*composite"),
        ("stride=8,whole_document=true", "inert"),
        ("widths=[]", "at least one width"),
        ("widths=0", "widths must be"),
        ("widths=2.5", "widths must be"),
    ],
)
def test_settings_that_make_no_sense_are_refused(parameters, message):
    with pytest.raises(lexiplug.UsageError, match=message):
        lexiplug.scorer(f"window-bm25:{parameters}")
