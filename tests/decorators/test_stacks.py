"""The official decorators together, in every order, over positive and negative scores."""

import itertools
import json
import math

import attrs
import pytest
from click.testing import CliRunner
from lexiplug_feedback import Feedback

import lexiplug
from lexiplug import conformance
from lexiplug.cli.explain import command
from lexiplug.conformance.suites.decorator import LAWS, scenes

LAYERS = {
    "boost": {"function": lambda hit: sum(hit.id.encode()) % 4 / 2},
    "feedback": {"history": Feedback.examples()[0].history},
    "proximity-damp": {},
    "proximity-boost": {},
    "rescore": {"scorer": "window-bm25:widths=2", "first_weight": 1},
}
QUICK = [*itertools.permutations(["boost", "feedback", "proximity-damp"])]
ORDERS = [
    pytest.param(order, id=" ".join(order), marks=() if order in QUICK else pytest.mark.slow)
    for order in itertools.permutations(LAYERS, 3)
]


@pytest.mark.parametrize("order", ORDERS)
def test_three_layers_pass_the_kit_over_bm25_and_query_likelihood(order, monkeypatch):
    @attrs.frozen
    class Stack(lexiplug.Decorator):
        def wrap(self, engine):
            # Pools of unlike sizes, so that their edges do not coincide.
            for name, size in zip(order, (30, 7, 4), strict=True):
                engine = engine.wrap(name, max_candidates=size, **LAYERS[name])
            return engine

    monkeypatch.setattr(scenes, "SCORERS", ("bm25", "query-likelihood"))
    report = conformance.run(Stack, examples=8)
    assert report, report
    assert len(report.outcomes) >= len(LAWS) - 1


@pytest.fixture
def source(tmp_path):
    texts = {"a": "plum and sour cherry jam", "b": "plum jam", "c": "fig roll"}
    rows = [{"id": id, "text": text, "views": 99} for id, text in texts.items()]
    (tmp_path / "jams.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    return tmp_path / "jams.jsonl"


@pytest.mark.parametrize("scorer", ["bm25", "query-likelihood"])
def test_the_command_line_explains_the_share_of_each_layer(source, scorer):
    specs = ["boost-number:key=views", "proximity-damp", "proximity-boost"]
    options = ["--scorer", scorer, "--json", *(f"--with={spec}" for spec in specs)]
    node = json.loads(CliRunner().invoke(command, [str(source), "plum jam", "a", *options]).stdout)

    index = lexiplug.Index()
    index.add(lexiplug.read_documents(source))
    engines = itertools.accumulate(specs, lexiplug.Searcher.wrap, initial=lexiplug.Engine(index, scorer))
    scores = [engine.search("plum jam", ids=["a"]).scores[0] for engine in engines]
    for spec, (before, after) in reversed([*zip(specs, itertools.pairwise(scores), strict=True)]):
        assert (node["label"], node["score"]) == (spec.partition(":")[0], after)
        node, share = node["parts"]
        assert share["score"] == after - before != 0
    assert (node["label"], node["score"]) == (scorer, scores[0])


def test_an_unmatched_zero_stays_below_negative_matches_through_further_layers():
    index = lexiplug.Index()
    index.add([{"id": "hen", "text": "hen"}, {"id": "owl", "text": "owl"}])
    engine = lexiplug.External(lambda query, k: [("hen", 2), ("owl", 1)], index)
    engine = engine.wrap("rescore", scorer="query-likelihood")
    for layered in (engine, engine.wrap("boost", function=lambda hit: 2).wrap("proximity-damp")):
        hits = layered.search("owl")
        assert (hits.ids, hits.matched, hits.scores[1]) == (["owl", "hen"], [True, False], 0)
        assert layered.search("owl", min_score=-1e-9).ids == []
        assert [layered.explain(id, "owl").score for id in hits.ids] == hits.scores


def test_a_blend_gives_a_language_model_its_background_score():
    index = lexiplug.Index()
    index.add([{"id": "hen", "text": "hen"}, {"id": "owl", "text": "owl"}])
    engine = lexiplug.External(lambda query, k: [("hen", 1), ("owl", 1)], index)
    hits = engine.wrap("rescore", scorer="query-likelihood", first_weight=1).search("owl")
    assert hits.ids == ["owl", "hen"]
    assert hits.scores == pytest.approx([1 + math.log(0.8 + 0.1), 1 + math.log(0.1)])


def test_the_cascade_names_the_winning_window_of_the_second_scorer():
    index = lexiplug.Index()
    index.add(["plum a b c d e f plum jam", "fig"])
    second = lexiplug.Engine(index, "window-bm25:widths=2,stride=1")
    engine = lexiplug.Engine(index).wrap("proximity-damp").wrap("rescore", scorer=second.scorer)
    (hit,) = engine.search("plum jam")
    assert hit.score == second.search("plum jam").scores[0]
    assert second.explain(hit.id, "plum jam") in engine.explain(hit.id, "plum jam").walk()


def test_a_prior_is_blended_in_but_never_used_alone():
    index = lexiplug.Index()
    index.add(["plum plum plum plum plum plum", "plum fig"])
    plain = lexiplug.Engine(index)
    brief = plain.wrap("rescore", scorer="length-ratio", weight=-1, first_weight=1)
    assert brief.search("plum").ids == plain.search("plum").ids[::-1]
    assert brief.explain(brief.search("plum").ids[0], "plum").parts[1].score == pytest.approx(-2 / 4)
    with pytest.raises(lexiplug.UsageError, match="prior"):
        plain.wrap("rescore", scorer="length-ratio")


def test_learning_is_reached_through_outer_layers_and_survives_a_change_of_scorer():
    index = lexiplug.Index()
    index.add([{"id": "a", "text": "plum"}, {"id": "b", "text": "plum jam"}])
    engine = lexiplug.Engine(index).wrap("feedback").wrap("proximity-damp")
    other = engine.with_scorer("query-likelihood")
    assert engine.learn("plum", "b")
    assert engine.search("plum").ids == other.search("plum").ids == ["b", "a"]
