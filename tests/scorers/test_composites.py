"""Composites of the real scorers, each of which joins the sum in its own way."""

import math
import random

import numpy as np
import pytest

import lexiplug

RECIPES = [
    {"bm25": 1, "tfidf": 0.1, "length-ratio": -0.5},
    {"query-likelihood": 1, "dirichlet": 0.5, "dph": -0.3},
    {"bm25f:weights.text=0": 2, "query-likelihood": -1},
    {"bm25f:weights.text=0": 1, "length-ratio": 3},
    {"bm25": 1, "window-bm25:widths=6,stride=3": 0.7, "length-ratio": -0.2},
    {"bm25": 1, "window-bm25:widths=6": -0.7},
    {"pl2": 1, "boolean": 5},
    {"boolean": 1, "length-ratio": -1},
    {"boolean:mode=any": 1, "composite:parts=[bm25l,length-ratio],weights=[1,-1]": 2},
]
QUERIES = ["w3", "w0 w1", "w2 w30 w30 w55", "w9 zinc", {"w4": 1.5, "w0": -0.5}]


@pytest.fixture(scope="module")
def index():
    rng = random.Random(0)

    def text(most):
        return " ".join(f"w{int(rng.expovariate(0.08))}" for _ in range(rng.randint(0, most)))

    index = lexiplug.Index()
    index.add(lexiplug.Document(str(row), text(30), {"title": text(4)}) for row in range(500))
    index.delete([str(row) for row in range(0, 500, 7)])
    return index


def composite(recipe, match_all=False):
    return lexiplug.scorer("composite", parts=[*recipe], weights=[*recipe.values()], match_all=match_all)


@pytest.mark.parametrize("recipe", RECIPES, ids=" + ".join)
def test_the_score_is_the_weighted_sum_of_the_parts_backgrounds_included(index, recipe):
    engine, ids = lexiplug.Engine(index, composite(recipe)), list(index)
    for query in QUERIES:
        parts = [engine.score(ids, query, scorer=spec, background=True) for spec in recipe]
        totals = np.array([*recipe.values()]) @ [part.scores for part in parts]
        matched = np.any([part.matched for part in parts], axis=0)
        expected = {name: total for name, total, hit in zip(ids, totals, matched, strict=True) if hit}
        hits = engine.search(query, len(ids))
        assert dict(zip(hits.ids, hits.scores, strict=True)) == pytest.approx(expected)
        for hit in hits[:2]:
            explanation = engine.explain(hit.id, query)
            assert explanation.score == hit.score
            for node in explanation.walk():
                assert not node.parts or math.fsum(part.score for part in node.parts) == pytest.approx(node.score)


@pytest.mark.parametrize("match_all", [False, True])
@pytest.mark.parametrize("recipe", RECIPES, ids=" + ".join)
def test_every_plan_gives_the_same_bits(index, recipe, match_all):
    scorer, some = composite(recipe, match_all), list(index)[::3]
    exhaustive = lexiplug.Engine(index, scorer, executor="exhaustive")
    for executor in lexiplug.default_registry().names("executor"):
        engine = lexiplug.Engine(index, scorer, executor=executor)
        for k, ids in (1, None), (10, some), (200, None):
            assert engine.search_many(QUERIES, k, ids=ids) == exhaustive.search_many(QUERIES, k, ids=ids)


def test_term_scorers_and_a_length_prior_make_one_sum_with_each_term_once(index):
    plan = composite(RECIPES[0]).as_sum(lexiplug.Query(index.snapshot(), {"w1": 1, "w2": 1}))
    assert len(plan.terms) == 2


def test_a_part_is_checked_against_the_index(index):
    with pytest.raises(lexiplug.UsageError, match="never held a field 'notes'"):
        lexiplug.Engine(index, composite({"bm25": 1, "bm25f:weights.notes=2": 1})).search("w1")
