"""Kinds of fault that users of other search libraries have reported, each with its right answer."""

import math
import os
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from index.helpers import contents, index_of, python

import lexiplug
from lexiplug import Document, Engine, Index, UsageError

PLUMS = ["plum jam", "plum tart", "fig roll"]
REGISTRY = lexiplug.default_registry()

every_executor = pytest.mark.parametrize("executor", REGISTRY.names("executor"))


def engine_of(documents, scorer="bm25", **options):
    return Engine(index_of(documents), scorer, **options)


def instances(kind):
    return [one for cls in REGISTRY.usable(kind).values() for one in cls.examples() or [cls()]]


def every_engine(documents, executor):
    index = index_of(documents)
    plain = [Engine(index, scorer, executor=executor) for scorer in instances("scorer") if not scorer.prior]
    # The examples of `boost` drop documents on purpose.
    decorators = [one for one in instances("decorator") if REGISTRY.name_of(one) != "boost"]
    decorators.append(REGISTRY.create("decorator", "boost", function=lambda hit: 2))
    return plain + [engine.wrap(decorator) for engine in plain for decorator in decorators]


def test_a_term_in_half_the_corpus_scores_above_zero():
    hits = engine_of([*PLUMS, "oat bar"]).search("plum")
    assert hits.ids == ["0", "1"]
    assert min(hits.scores) > 0


def test_bm25l_counts_tf_once():
    hits = engine_of(["kiwi kiwi kiwi kiwi", "kiwi lime pear plum", "fig date nut oat"], "bm25l").search("kiwi")
    assert hits.scores == pytest.approx([0.8813, 0.5875], abs=5e-5)


@every_executor
def test_negative_scores_are_matches(executor):
    hits = engine_of(["owl a b c d e f g h i", "owl", "owl"], "query-likelihood", executor=executor).search("owl")
    assert hits.ids == ["1", "2", "0"]
    assert max(hits.scores) < 0


def test_bm25f_saturates_once_over_all_fields():
    documents = [Document("A", "moss", {"title": "moss"}), Document("B", "moss moss moss")]
    hits = engine_of(documents, "bm25f:b=0,k1=1.2").search("moss")
    assert hits.ids == ["B", "A"]
    assert [score / math.log(1 + 0.5 / 2.5) for score in hits.scores] == pytest.approx([1.571, 1.375], abs=5e-4)


@every_executor
@pytest.mark.parametrize("only_first", [{"ids": ["0"]}, {"where": {"n": 0}}, {"exclude": "tart fig"}])
def test_a_filter_never_leaks(executor, only_first):
    for engine in every_engine([{"text": text, "n": n} for n, text in enumerate(PLUMS)], executor):
        assert engine.search("plum", 2, **only_first).ids == ["0"], engine


@every_executor
def test_hits_are_not_padded_with_non_matches(executor):
    engine = engine_of(PLUMS, executor=executor)
    assert [engine.search("zinc").ids, engine.search("plum", 10).ids, engine.search("plum", 0).ids] == [
        [],
        ["0", "1"],
        [],
    ]
    with pytest.raises(UsageError, match="k must be"):
        engine.search("plum", -1)


@pytest.mark.parametrize("scorer", ["bm25", "query-likelihood"])
def test_statistics_do_not_drift(scorer):
    texts, engine = ["owl", "owl a b c", "owl a b c d e f"], Engine(Index(), scorer)
    for text in [*texts, "owl owl a"]:
        engine.add(text)
        engine.search("owl a")
    engine.delete("3")
    assert engine.search("owl a") == engine_of(texts, scorer).search("owl a") != []


@pytest.mark.parametrize("documents", [[], ["", ""], PLUMS])
def test_empty_input_builds_saves_opens_and_finds_nothing(tmp_path, documents):
    index_of(documents).save(tmp_path)
    index = Index.open(tmp_path)
    assert len(index) == len(documents)
    for scorer in (one for one in instances("scorer") if not one.prior):
        assert Engine(index, scorer).search_many(["", "?!", "zinc"]) == [[], [], []]


def test_a_string_is_never_taken_for_a_list():
    index = index_of(Document(name, "fig") for name in ["d12", "d", "1", "2"])
    assert (index.add("plum jam"), index.delete("d12")) == (["0"], 1)
    assert sorted(index) == ["0", "1", "2", "d"]
    assert Engine(index).search("fig", ids="d12") == []
    with pytest.raises(UsageError, match="list of queries"):
        Engine(index).search_many("plum")


def test_punctuation_is_not_syntax():
    engine = engine_of(["a 3/4 inch valve", "where the hat is", "fig"])
    assert engine.search("where's the 3/4 {inch} valve?") == engine.search("where s the 3 4 inch valve")
    assert engine.search("where's the 3/4 {inch} valve?").ids == ["0", "1"]


@pytest.mark.parametrize("query", ["绿茶", "茶"])
def test_a_chinese_sentence_is_not_one_token(query):
    assert engine_of(["我喜欢绿茶", "今天下雨"]).search(query).ids == ["0"]


@pytest.mark.parametrize(
    ("text", "query"), [("किताब पानी", "किताब"), ("caf\u00e9", "cafe\u0301"), ("cafe\u0301", "caf\u00e9")]
)
def test_marks_do_not_split_words(text, query):
    assert engine_of([text, "क त ब caf"]).search(query).ids == ["0"]


def test_one_letter_words_count():
    hits = engine_of(["vitamin C", "vitamin D"]).search("vitamin C")
    assert hits.ids == ["0", "1"]
    assert hits.scores[0] > hits.scores[1]


def test_offsets_survive_case_folding():
    assert engine_of(["İİİ kedi"]).search("kedi")[0].snippet().highlight("[", "]") == "İİİ [kedi]"


def test_the_analyzer_is_saved_with_the_index(tmp_path):
    hits = Engine(Index.build(tmp_path, ["walking boots", "sun hat"], "english")).search("walked")
    script = "import sys, lexiplug; print(lexiplug.Engine(lexiplug.Index.open(sys.argv[1])).search('walked'))"
    assert hits.ids == ["0"]
    assert python(script, tmp_path) == repr(hits)
    with pytest.raises(UsageError, match="needs the analyzer 'english"):
        Index.open(tmp_path, registry=lexiplug.Registry(discover=False))


def test_the_locale_does_not_decide_the_encoding(tmp_path):
    documents = [Document(text, text, {}, {text: text}) for text in ("żółw", "猫 🐈")]
    script = f"""
import sys
from lexiplug import Document, Index
Index.build(sys.argv[1], {documents!a})
index = Index.open(sys.argv[1])
print(ascii([index[name] for name in index]))
"""
    assert python(script, tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0") == ascii(documents)
    assert contents(Index.open(tmp_path)) == contents(index_of(documents))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_a_crash_does_not_mix_two_saves(tmp_path):
    """A child is killed at each of its file operations in turn."""
    script = f"""
import itertools, os, sys, lexiplug

for fatal in itertools.count():
    folder, calls = f"{{sys.argv[1]}}/{{fatal}}", itertools.count()
    index = lexiplug.Index.build(folder, ["plum jam", "fig"])
    index.add([lexiplug.Document("0", "plum tart"), "oat"])
    if not os.fork():
        sys.addaudithook(lambda event, _: next(calls) == fatal and os.kill(os.getpid(), {signal.SIGKILL:d}))
        index.save(folder)
        os._exit(0)
    if not os.wait()[1]:
        break
"""
    python(script, tmp_path)
    found = {tuple(sorted(index[name].text for name in index)) for index in map(Index.open, tmp_path.iterdir())}
    assert found == {("fig", "plum jam"), ("fig", "oat", "plum tart")}


def test_threads_can_share_a_stemmed_index():
    chance = random.Random(0)
    words = [f"{stem}{n}{end}" for stem in ("walk", "generat") for n in "abcdefgh" for end in ("ing", "ions", "ed")]
    texts = [" ".join(chance.choices(words, k=8)) for _ in range(400)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(Engine(index_of(texts, "english")).search, texts))
    assert together == list(map(Engine(index_of(texts, "english")).search, texts))


@every_executor
def test_pruning_keeps_the_best_hit(executor):
    long = ["reed" + " pond" * 60] * 150
    assert engine_of([*long, "reed", *long], executor=executor).search("reed", 1).ids == ["150"]


@every_executor
def test_bounds_are_not_tied_to_parameters(executor):
    index = index_of(["reed a", "reed " * 4 + "b " * 76, *["c " * 6] * 3])
    idf = math.log(1 + 3.5 / 2.5)
    for b, ids, scores in [(0.75, ["0", "1"], [1.583, 1.114]), (0, ["1", "0"], [1.692, 1.000])]:
        engine = Engine(index, f"bm25:k1=1.2,b={b}", executor=executor)
        assert engine.search("reed", 1).ids == ids[:1]
        assert [score / idf for score in engine.search("reed").scores] == pytest.approx(scores, abs=5e-4)


@every_executor
def test_ties_do_not_move_with_k(executor):
    engine, by_id = engine_of(["plum jam"] * 40, executor=executor), sorted(map(str, range(40)))
    assert engine.search("plum", 3).ids == by_id[:3]
    assert engine.search("plum", 6).ids == by_id[:6]
    assert engine.search("plum", 3, offset=3).ids == by_id[3:6]


def test_an_unmatched_zero_does_not_beat_a_negative_match():
    engine = engine_of([Document("owl", "owl"), Document("hen", "hen")], "query-likelihood")
    scored = engine.score(["hen", "owl"], "owl")
    assert (scored.matched, scored.scores[0]) == ([False, True], 0)
    assert scored.scores[1] < 0
    assert engine.search("owl", ids=["hen", "owl"]).ids == ["owl"]
    both = engine.with_scorer("composite:parts=[bm25,length-ratio],weights=[-1,1],match_all=true")
    assert both.search("owl").ids == ["hen", "owl"]
    assert both.wrap("rescore", scorer="query-likelihood").search("owl").ids == ["owl", "hen"]


def test_decorated_pages_do_not_overlap():
    plain = engine_of(["plum" + " jam" * n for n in range(200)])
    favoured = plain.search("plum", 55).ids[-1]
    engine = plain.wrap("boost", function=lambda hit: 100 if hit.id == favoured else 1)
    paged = [name for offset in range(0, 210, 10) for name in engine.search("plum", 10, offset=offset).ids]
    assert sorted(paged) == sorted(plain.index)
    assert paged.index(favoured) < 54


@pytest.mark.parametrize("proximity", ["proximity-damp", "proximity-boost"])
def test_an_explanation_totals_the_decorated_score(proximity):
    plain = engine_of(["plum jam", "plum and fig jam", "jam", "fig"])
    engine = plain.wrap("boost", function=lambda hit: 2 + int(hit.id)).wrap(proximity)
    hits = engine.search("plum jam")
    assert [engine.explain(hit.id, "plum jam").score for hit in hits] == hits.scores
    assert len(hits) == 3
    assert set(hits.scores).isdisjoint(plain.search("plum jam").scores)
