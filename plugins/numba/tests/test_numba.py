import functools
import os
import subprocess
import sys
import threading

import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lexiplug_numba import NumbaExecutor
from lexiplug_numba.layout import WINDOW
from lexiplug_numba.state import MAX_TERMS

import lexiplug
from lexiplug import conformance

seeded = functools.partial(settings, derandomize=True, deadline=None, database=None)
EXECUTORS = [lexiplug.default_registry().create("executor", name) for name in ("exhaustive", "numpy", "numba")]
SIZES = [1, 2, 63, 64, 65, 700, WINDOW - 1, WINDOW, WINDOW + 1, 2 * WINDOW + 5, 5 * WINDOW - 1]
WEIGHTS = {
    "spread": lambda random, count: random.gamma(2, 1, count),
    "ties": lambda random, count: random.integers(1, 4, count) / 3,
    "all equal": lambda random, count: np.full(count, 0.1),
    "zeros": lambda random, count: np.zeros(count) * random.choice([1.0, -1.0], count),
    "signed": lambda random, count: random.normal(0.5, 1, count),
    "negative": lambda random, count: -random.random(count),
    "last bits": lambda random, count: 1 + random.integers(0, 4, count) * 2.0**-52,
    "any size": lambda random, count: 10.0 ** random.uniform(-30, 30, count),
    "denormal": lambda random, count: random.integers(0, 9, count) * 5e-324,
    "rising": lambda random, count: np.arange(count) / 7,
}


@functools.cache
def index_of(size):
    """Zipf's law over a small vocabulary, so that documents repeat and scores tie; ids are in no order."""
    random = np.random.default_rng(size)
    words = iter(f"w{rank}" for rank in random.zipf(1.3, 6 * size) % 300)
    index = lexiplug.Index()
    lengths, names = random.integers(1, 7, size), random.permutation(size)
    index.add(
        lexiplug.Document(str(name), " ".join(next(words) for _ in range(length)))
        for name, length in zip(names, lengths, strict=True)
    )
    return index


def bits(ranking):
    return ranking[0].tolist(), ranking[1].view(np.int64).tolist()


@st.composite
def searches(draw):
    size = draw(st.sampled_from(SIZES))
    snapshot, random = index_of(size).snapshot(), np.random.default_rng(draw(st.integers(0, 2**32)))
    kinds = draw(st.lists(st.sampled_from(sorted(WEIGHTS)), min_size=1, max_size=2))
    terms = []
    for share in draw(st.lists(st.sampled_from([0, 0.0003, 0.003, 0.03, 0.04, 0.4, 1]), min_size=1, max_size=12)):
        docs = np.flatnonzero(random.random(size) < share).astype(np.int32)
        terms.append(lexiplug.TermWeights.of(docs, WEIGHTS[random.choice(kinds)](random, len(docs))))
    scales = random.choice(draw(st.sampled_from([[1], [1, 2, 3], [0.0, 0.3, 1e-9, 1e9]])), len(terms)).tolist()
    by_length = random.normal(0, 2, len(snapshot.length_classes.lengths))
    offset = draw(st.sampled_from([0.0, 0.0, -40.5, 1e17, by_length]))
    allowed = draw(st.sampled_from([None, None, random.random(size) < 0.5, random.random(size) < 0.002]))
    k = min(size, draw(st.sampled_from([1, 2, 10, 100, 1000, size])))
    return lexiplug.Sum(snapshot, terms, scales, offset), k, allowed


def assert_parity(search):
    expected, *others = (bits(executor.top(*search)) for executor in EXECUTORS)
    assert others == [expected, expected]
    plan, k, allowed = search
    assert [*map(bits, NumbaExecutor().top_many([plan, plan, plan], k, allowed))] == [expected] * 3


@conformance.parametrize("numba")
def test_conformance(check):
    check()


@seeded(max_examples=400)
@given(searches())
def test_any_weights_give_the_exhaustive_bits(search):
    assert_parity(search)


@pytest.mark.slow
@seeded(max_examples=15_000)
@given(searches())
def test_any_weights_give_the_exhaustive_bits_at_length(search):
    assert_parity(search)


@seeded(max_examples=150)
@given(
    size=st.sampled_from(SIZES),
    ranks=st.lists(st.integers(1, 12) | st.integers(1, 320), min_size=1, max_size=30),
    k=st.sampled_from([1, 3, 10, 200, 10**6]),
    scorer=st.sampled_from(["bm25", "bm25:k1=0", "bm25:b=0", "bm25:k1=3,b=1"]),
)
def test_bm25_is_the_same_on_every_executor(size, ranks, k, scorer):
    query = " ".join(f"w{rank}" for rank in ranks)
    found = [lexiplug.Engine(index_of(size), scorer, executor=one).search(query, k) for one in EXECUTORS]
    expected, *others = ((hits.ids, [score.hex() for score in hits.scores]) for hits in found)
    assert others == [expected, expected]


@pytest.mark.parametrize("count", [MAX_TERMS, MAX_TERMS + 1])
def test_the_longest_queries_are_exact(count):
    index = lexiplug.Index()
    words = [f"w{number}" for number in range(count)]
    index.add([" ".join(words), *(" ".join(words[start::7]) for start in range(7))])
    exhaustive, _, compiled = (lexiplug.Engine(index, executor=one).search(words, 3) for one in EXECUTORS)
    assert len(compiled) == 3
    assert compiled == exhaustive == lexiplug.Engine(index, executor="numba").search(" ".join(words), 3)


def test_a_batch_of_more_terms_than_the_kernel_has_room_for_is_exact():
    index = lexiplug.Index()
    index.add([" ".join(f"w{number}" for number in range(start, 5000, 7)) for start in range(7)])
    queries = [" ".join(f"w{number}" for number in range(start, 5000)) for start in range(20)]
    exhaustive, _, compiled = (lexiplug.Engine(index, executor=one).search_many(queries, 3) for one in EXECUTORS)
    assert compiled == exhaustive


def test_known_words_are_not_analyzed_again_and_do_not_outlive_the_cache():
    seen = []

    @attrs.frozen
    class Watched(lexiplug.StandardAnalyzer):
        def refine(self, words):
            seen.extend(words)
            return words

    index = lexiplug.Index(analyzer=Watched())
    index.add(["plum jam", "fig jam"])
    engine = lexiplug.Engine(index, executor="numba")
    seen.clear()
    engine.search("plum jam")
    assert engine.search("Jam, fig!") == engine.search("jam fig")
    assert seen == ["plum", "jam", "fig"]
    index.snapshot().cache.clear()
    engine.search("plum")
    assert seen[3:] == ["plum"]


@attrs.frozen
class Floored(lexiplug.TermScorer):
    def weigh(self, postings, corpus):
        return np.log(postings.tf + postings.df / 7)

    def absent(self, postings, corpus):
        return np.log(postings.df / 7)

    def document_term(self, length, query):
        return -query.length * np.log(length + 3) + len(query.weights)


@attrs.frozen
class Shortened(lexiplug.StandardAnalyzer):
    def refine(self, words):
        return [None if word == "b" else word[:2] for word in words]


@attrs.frozen
class Expanded(lexiplug.StandardAnalyzer):
    def terms(self, text):
        return [*lexiplug.StandardAnalyzer.terms(self, text), "a"]


AWKWARD = st.text("aAb7 ,'’ßéİ我喜茶ｶﾞ\u0301\u00a0\x1c\0\ud800", max_size=40)


@seeded(max_examples=200)
@given(
    texts=st.lists(AWKWARD.map(lambda text: text.replace("\ud800", "")), min_size=1, max_size=8),
    queries=st.lists(AWKWARD | st.just("茶" * 70), max_size=4),
    analyzer=st.sampled_from(["standard", Shortened(), Expanded(), str.split]),
    scorer=st.sampled_from(["bm25", Floored()]),
    repeats=st.sampled_from(["count", "count", "once"]),
)
def test_any_text_gives_the_exhaustive_hits_and_snippets(texts, queries, analyzer, scorer, repeats):
    index, queries = lexiplug.Index(analyzer=analyzer), [*queries, *texts, " ".join(texts)]
    index.add(texts)
    plain, _, compiled = (lexiplug.Engine(index, scorer, executor=one, repeats=repeats) for one in EXECUTORS)
    expected, found = plain.search_many(queries), [*map(compiled.search, queries)]
    assert found == compiled.search_many(queries) == expected
    assert [hit.snippet() for hit in found[-1]] == [hit.snippet() for hit in expected[-1]]


@attrs.frozen
class Infinite(lexiplug.TermScorer):
    def weigh(self, postings, corpus):
        return np.where(postings.tf > 1, np.inf, 1.0)


def test_text_with_a_weight_that_is_not_finite_takes_the_general_route():
    index = lexiplug.Index()
    index.add(["plum plum", "plum"])
    with pytest.warns(lexiplug.ScoreWarning):
        assert lexiplug.Engine(index, Infinite(), executor="numba").search("plum").scores == [1.0]


@pytest.mark.parametrize("docs", [[3, 2], [2, 2], [-1, 4], [5, 700]])
def test_malformed_postings_are_refused_before_the_kernel_reads_them(docs):
    term = lexiplug.TermWeights.of(np.array(docs, np.int32), np.ones(2))
    with pytest.raises(lexiplug.PluginError, match="do not ascend"):
        NumbaExecutor().top(lexiplug.Sum(index_of(700).snapshot(), [term], [1.0]), 1, None)


def test_a_mask_of_the_wrong_size_is_refused():
    term = lexiplug.TermWeights.of(np.array([699], np.int32), np.ones(1))
    with pytest.raises(lexiplug.PluginError, match="for each document"):
        NumbaExecutor().top(lexiplug.Sum(index_of(700).snapshot(), [term], [1.0]), 1, np.ones(3, bool))


def test_threads_agree_while_the_cache_drops_their_terms():
    index = lexiplug.Index(cache_bytes=100_000)
    source = index_of(2 * WINDOW + 5)
    index.add(source[name] for name in source)
    queries = [f"w{number % 9} w{number % 41} w{number}" for number in range(300)]
    expected = lexiplug.Engine(source, executor="exhaustive").search_many(queries)
    assert lexiplug.Engine(index, executor="numba").search_many(queries, threads=4) == expected
    assert index.snapshot().cache.used <= 100_000


def test_the_kernel_releases_the_gil():
    snapshot = index_of(SIZES[-1]).snapshot()
    plan = lexiplug.Sum(snapshot, [lexiplug.TermWeights.of(snapshot.all_docs, np.ones(SIZES[-1]))] * 50, [1.0] * 50)
    executor, state = NumbaExecutor(), []
    executor.top(plan, 1, None)
    go = threading.Event()
    watcher = threading.Thread(target=lambda: (go.wait(), state.append("watcher")))
    watcher.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # So the other thread runs only if this one lets go.
    try:
        go.set()
        for _ in range(200):
            if not state:
                executor.top(plan, 1, None)
        state.append("searcher")
    finally:
        sys.setswitchinterval(interval)
    watcher.join()
    assert state == ["watcher", "searcher"]


@attrs.frozen
class Strided(lexiplug.TermScorer):
    def weigh(self, postings, corpus):
        return (postings.tf / postings.length).astype(np.float32).repeat(2)[::2]


def test_weights_of_another_type_and_stride_are_converted():
    found = [lexiplug.Engine(index_of(700), Strided(), executor=one).search("w1 w2 w40") for one in EXECUTORS]
    assert found[0]
    assert found[0] == found[1] == found[2]


FIRST_RUN = """
import time, lexiplug
index = lexiplug.Index()
index.add([f"plum w{number % 50}" for number in range(500)])
engine, deadline = lexiplug.Engine(index), time.monotonic() + 200
expected = engine.search("plum w7")
while "Numba" not in repr(engine.executor.current):
    assert engine.search("plum w7") == expected and time.monotonic() < deadline
assert engine.search("plum w7") == expected
import lexiplug_numba.narrowing
assert not lexiplug_numba.narrowing.narrow.signatures, "this process compiled"
"""


@pytest.mark.slow
def test_a_first_run_switches_over_without_compiling_in_its_own_process(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-W", "error::RuntimeWarning", "-c", FIRST_RUN], env=environment, check=True)
    assert any(tmp_path.rglob("*.nbc"))
