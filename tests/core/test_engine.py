import math

import attrs
import numpy as np
import pytest

import lexiplug
from lexiplug.execution import fastest

TEXTS = ["plum jam", "plum plum tart with cream", "fig roll", "oat bar with fig and plum and honey"]


@pytest.fixture
def index():
    index = lexiplug.Index()
    index.add(TEXTS)
    return index


def bm25_by_hand(words, k1, b):
    documents = [text.split() for text in TEXTS]
    average = sum(map(len, documents)) / len(documents)

    def weight(word, document):
        df, tf = sum(word in other for other in documents), document.count(word)
        idf = math.log(1 + (len(documents) - df + 0.5) / (df + 0.5))
        return idf * tf * (k1 + 1) / (tf + k1 * (1 - b + b * len(document) / average))

    scores = {
        str(n): sum(weight(w, d) for w in words if w in d) for n, d in enumerate(documents) if set(words) & set(d)
    }
    return pytest.approx(scores, rel=1e-14)


def scores(hits):
    return dict(zip(hits.ids, hits.scores, strict=True))


@pytest.mark.parametrize("executor", lexiplug.default_registry().names("executor"))
def test_k1_and_b_change_between_searches_of_one_index(index, executor):
    snapshot = index.snapshot()
    for k1, b in [(1.5, 0.75), (0.9, 0.4), (1.5, 0.75)]:
        hits = lexiplug.Engine(index, f"bm25:k1={k1},b={b}", executor=executor).search("plum fig")
        assert scores(hits) == bm25_by_hand(["plum", "fig"], k1, b)
    assert index.snapshot() is snapshot


def test_a_repeated_term_counts_each_time_unless_told_otherwise(index):
    assert scores(lexiplug.Engine(index).search("fig plum fig")) == bm25_by_hand(["fig", "plum", "fig"], 1.5, 0.75)
    once = lexiplug.Engine(index, repeats="once")
    assert scores(once.search("fig plum fig")) == bm25_by_hand(["fig", "plum"], 1.5, 0.75)


def test_weighted_words_are_analyzed_and_terms_are_not(index):
    engine = lexiplug.Engine(index)
    assert engine.search({"FIG!": 2, "Plum": 1}) == engine.search("fig fig plum")
    assert engine.search(lexiplug.Terms({"FIG": 2, "plum": 1})) == engine.search("plum")


def test_a_negative_weight_demotes_but_still_matches(index):
    hits = lexiplug.Engine(index).search({"plum": 1, "fig": -5})
    assert hits.ids[-1] == "2"
    assert hits.scores[-1] < 0


def test_a_batch_equals_its_searches(index):
    engine, queries = lexiplug.Engine(index), ["plum", "", "zinc", "fig with"] * 20
    expected = [engine.search(query, 2, offset=1) for query in queries]
    assert engine.search_many(queries, 2, offset=1) == engine.search_many(iter(queries), 2, offset=1, threads=3)
    assert engine.search_many(queries, 2, offset=1) == expected


def test_hits_keep_the_documents_that_were_found(index):
    hits = lexiplug.Engine(index).search("jam")
    index.add(lexiplug.Document("0", "something else"))
    assert hits[0].document.text == "plum jam"


def test_an_explanation_gives_each_terms_figures(index):
    engine = lexiplug.Engine(index)
    tree = engine.explain("3", "plum fig zinc")
    assert tree.score == scores(engine.search("plum fig zinc"))["3"]
    assert tree.details == {"k1": 1.5, "b": 0.75, "length": 8, "length_ratio": pytest.approx(8 / 4.25)}
    assert [(part.label, part.details["tf"], part.details["df"]) for part in tree.parts] == [
        ("plum", 1, 3),
        ("fig", 1, 2),
    ]
    assert tree.parts[1].details["idf"] == pytest.approx(math.log(2))
    assert sum(part.details["share"] for part in tree.parts) == pytest.approx(1)


def test_a_document_that_does_not_match_is_explained_as_such(index):
    tree = lexiplug.Engine(index).explain("2", "plum")
    assert (tree.score, tree.matched) == (0, False)
    with pytest.raises(lexiplug.UsageError, match="no document with the id 'x'"):
        lexiplug.Engine(index).explain("x", "plum")


@attrs.frozen
class Singular(lexiplug.TermScorer):
    def weigh(self, postings, corpus):
        return 1 / (postings.tf - 2)


def test_a_score_that_is_not_finite_drops_its_document_with_a_warning(index):
    with pytest.warns(lexiplug.ScoreWarning, match="Singular gave 1 document"):
        assert lexiplug.Engine(index, Singular()).search("plum").ids == ["0", "3"]


def test_a_scorer_that_could_change_is_refused(index):
    @attrs.define
    class Mutable(lexiplug.TermScorer):
        factor: float = 1

        def weigh(self, postings, corpus):
            return postings.tf * self.factor

    with pytest.raises(lexiplug.PluginError, match="frozen"):
        lexiplug.Engine(index, Mutable())


def test_weights_of_the_wrong_shape_name_the_scorer(index):
    @attrs.frozen
    class Short(lexiplug.TermScorer):
        def weigh(self, postings, corpus):
            return np.ones(2)

    with pytest.raises(lexiplug.PluginError, match=r"Short\.weigh must return 3 numbers"):
        lexiplug.Engine(index, Short()).search("plum")


def test_a_formula_runs_once_for_each_term(index):
    weighed = []

    @attrs.frozen
    class Counting(lexiplug.TermScorer):
        def weigh(self, postings, corpus):
            weighed.append(postings.term)
            return postings.tf

    for query in ("plum fig", "fig jam", "plum"):
        lexiplug.Engine(index, Counting()).search(query)
    assert weighed == ["plum", "fig", "jam"]


@pytest.mark.parametrize("budget", [0, 3000])
def test_the_cache_keeps_to_its_budget_and_changes_no_result(index, budget):
    small = lexiplug.Index(cache_bytes=budget)
    small.add(TEXTS)
    for query in [*TEXTS, *TEXTS]:
        assert lexiplug.Engine(small).search(query) == lexiplug.Engine(index).search(query)
        assert small.snapshot().cache.used <= budget


def test_an_executor_that_cannot_run_leaves_the_search_on_numpy(index, monkeypatch):
    class Unready(lexiplug.Executor):
        speed = 99

        def prepare(self, wait):
            raise OSError("no compiler")

        def top(self, plan, k, allowed):
            raise AssertionError

    class Plugin:
        @lexiplug.hookimpl
        def lexiplug_executors(self):
            return {"unready": Unready}

    registry = lexiplug.Registry()
    registry.register(Plugin())
    monkeypatch.setattr(fastest, "PATIENCE", -1)
    with pytest.warns(RuntimeWarning, match="no compiler"):
        assert lexiplug.Engine(index, registry=registry).search("jam").ids == ["0"]
