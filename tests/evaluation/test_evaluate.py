import math

import numpy as np
import pytest

import lexiplug


def engine_of(**texts):
    index = lexiplug.Index()
    index.add(lexiplug.Document(name, text) for name, text in texts.items())
    return lexiplug.Engine(index)


PLUMS = engine_of(a="plum", b="plum jam", c="plum and fig tart", d="oat bar")


@pytest.mark.parametrize(
    "judgments",
    [
        {"plum": ["b"]},
        {"plum": "b"},
        {"plum": {"b": 1, "a": 0}},
        [("plum", {"b"})],
        lexiplug.Judgments({7: ["b"]}, {7: {"plum": 2.0}, 8: "not judged"}),
    ],
)
def test_judgments_in_code(judgments):
    evaluation = lexiplug.evaluate(PLUMS, judgments)
    assert evaluation["ndcg@10"] == pytest.approx(1 / math.log2(3))
    assert evaluation["mrr"] == 0.5


def test_a_query_with_no_hit_counts_as_zero():
    with pytest.warns(lexiplug.JudgmentWarning, match="no text"):
        assert lexiplug.evaluate(PLUMS, {"oat": ["d"], "zinc": ["d"], "": ["d"], "?": ["d"]})["recall@10"] == 0.25


@pytest.mark.parametrize(
    ("judgments", "message"),
    [
        ({}, "no judgments"),
        ("qrels.tsv", "read_judgments"),
        ({"plum": ["x", "y"]}, "none of the relevant documents"),
        ({"plum": {"a": 0}}, "no judgment has a grade above 0"),
        ({"plum": {"a": math.nan}}, "finite number"),
        ([("plum", {"a": 1}), ("plum", {"a": 2})], "graded both 1 and 2"),
    ],
)
def test_judgments_that_cannot_be_scored_are_refused(judgments, message):
    with pytest.raises(lexiplug.DataError, match=message):
        lexiplug.evaluate(PLUMS, judgments)


@pytest.mark.parametrize("metric", ["ndgc@10", "ndcg@0", "ndcg@ten", "ndcg@-1", []])
def test_a_bad_metric_is_refused(metric):
    with pytest.raises(lexiplug.UsageError, match="metric"):
        lexiplug.evaluate(PLUMS, {"plum": ["a"]}, metric)


def test_judgments_that_match_nothing_are_reported():
    judgments = lexiplug.Judgments({"1": ["a", "gone"], "2": ["gone"], "3": ["a"]}, {"1": "plum", "2": "oat"})
    with pytest.warns(lexiplug.JudgmentWarning) as caught:
        evaluation = lexiplug.evaluate(PLUMS, judgments, "recall@10")
    assert evaluation.values("recall@10").tolist() == [0.5, 0]
    assert [str(one.message) for one in caught] == [*evaluation.problems]
    assert [problem.rpartition(": ")[2] for problem in evaluation.problems] == ["1 ('3')", "1 ('gone')", "1 ('2')"]
    assert {one.filename for one in caught} == {__file__}


def test_a_self_hit_is_reported_or_dropped():
    judgments = lexiplug.Judgments({"a": ["b"]}, {"a": "plum"})
    with pytest.warns(lexiplug.JudgmentWarning, match="--drop-self-hits"):
        assert lexiplug.evaluate(PLUMS, judgments, "mrr@1")["mrr@1"] == 0
    dropped = lexiplug.evaluate(PLUMS, judgments, "mrr@1", drop_self_hits=True)
    assert (dropped["mrr@1"], dropped.problems) == (1, ())


def test_ids_that_collide_by_chance_are_no_self_hits():
    judgments = lexiplug.Judgments({"d": ["d"]}, {"d": "oat"})
    assert lexiplug.evaluate(PLUMS, judgments, drop_self_hits=True)["mrr@10"] == 1
    assert not lexiplug.evaluate(PLUMS, judgments).problems


def test_a_decorated_metric_does_not_depend_on_the_others(engine, judgments):
    backwards = engine.wrap("rescore", scorer="bm25", weight=-1, max_candidates=12)
    alone = lexiplug.evaluate(backwards, judgments, "ndcg@10")
    together = lexiplug.evaluate(backwards, judgments, ["ndcg@10", "recall@30"], depth=50)
    assert together["ndcg@10"] == alone["ndcg@10"]
    assert max(len(ranked.ids) for ranked in together.run.values()) == 50


def test_anserini_rounding_steps_ties_down(tmp_path):
    engine = lexiplug.External(lambda query, k: [("a", 2.00004), ("b", 1.99996), ("c", 1.5)][:k], PLUMS)
    lexiplug.evaluate(engine, {"q": ["a"]}).write_run(tmp_path / "run", "mine", anserini=True)
    lines = ["q Q0 a 1 2.000000 mine", "q Q0 b 2 1.999999 mine", "q Q0 c 3 1.500000 mine"]
    assert (tmp_path / "run").read_text().splitlines() == lines


def test_a_run_with_a_space_in_an_id_is_refused_and_nothing_is_lost(tmp_path):
    (path := tmp_path / "run").write_text("earlier")
    with pytest.raises(lexiplug.DataError, match="'plum jam'"):
        lexiplug.evaluate(PLUMS, {"plum jam": ["b"]}).write_run(path)
    assert path.read_text() == "earlier"


def difference_of(changes):
    return lexiplug.Difference.between(np.zeros(len(changes)), np.array(changes), map(str, range(len(changes))))


def test_the_interval_is_that_of_the_normal_approximation():
    changes = np.random.default_rng(1).normal(0.02, 0.1, 400)
    difference, reach = difference_of(changes), 1.96 * changes.std() / 20
    assert (difference.low, difference.high) == pytest.approx(changes.mean() + np.array([-reach, reach]), abs=4e-4)


def test_a_few_wins_are_no_evidence():
    assert difference_of([0.5] * 5).low > 0
    assert not difference_of([0.5] * 5).better
    assert difference_of([0.5] * 6).better
    assert difference_of([-0.5] * 6).worse


def test_comparing_lists_the_queries_won_and_lost(engine, judgments):
    plain, fields = (lexiplug.evaluate(engine.with_scorer(spec), judgments) for spec in ("bm25", "bm25:b=0"))
    difference = lexiplug.compare(plain, fields)
    changes = [difference.per_query[query] for query in (*difference.won, *reversed(difference.lost))]
    assert changes == sorted(changes, reverse=True)
    assert sum(changes) / len(judgments) == pytest.approx(fields["ndcg@10"] - plain["ndcg@10"])
    assert difference.worse
    with pytest.raises(lexiplug.UsageError, match="different queries"):
        lexiplug.compare(plain, lexiplug.evaluate(PLUMS, {"plum": ["a"]}))
