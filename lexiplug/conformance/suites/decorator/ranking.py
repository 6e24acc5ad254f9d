"""What a decorated ranking keeps to, over positive and negative scores, alone and in a stack."""

import itertools
import math
from typing import Any

import attrs

from lexiplug.conformance.laws import Target, expect, expect_equal, is_close, law
from lexiplug.conformance.suites.decorator.scenes import Scene, edge_scenes, pairs, scenes
from lexiplug.engine.hits import Hit
from lexiplug.scoring.explanation import Explanation


@law(cases=scenes, edges=edge_scenes, applies=lambda target: target.cls.neutral)
def neutral_settings(target: Target, **case: Any) -> None:
    """With each set of parameters in `neutral`, the ids and scores are those of the inner engine."""
    for settings in target.cls.neutral:
        scene = Scene(target, **case)
        scene = attrs.evolve(scene, decorator=target.create(scene.decorator, **settings), stack="alone")
        expected, actual = ([*map(pairs, scene.pages(engine))] for engine in (scene.inner(), scene.engine()))
        expect_equal(f"the pages with {dict(settings)}", expected, actual)


@law(cases=scenes, edges=edge_scenes, applies=lambda target: not target.cls.rewrites_query)
def no_new_documents(target: Target, **case: Any) -> None:
    """Every hit is one that the inner engine returns, unless the class declares `rewrites_query`."""
    scene = Scene(target, **case)
    accepted = set(scene.everything(scene.inner()).ids)
    added = [name for page in scene.pages(scene.engine()) for name in page.ids if name not in accepted]
    expect_equal("hits that the inner engine rejects", [], added)


@law(cases=scenes, edges=edge_scenes)
def pool_order(target: Target, **case: Any) -> None:
    """Within a pool of max(`max_candidates`, k) hits of the inner ranking, hits go by score descending and then id
    ascending, with the unmatched last. The pools follow each other."""
    scene = Scene(target, **case)
    every = list(scene.everything(scene.engine()))
    expect_equal("the order of a single pool", sorted(every, key=_order), every)
    if size := getattr(scene.decorator, "max_candidates", None):
        scene = attrs.evolve(scene, stack="alone")
        ranks = {name: rank for rank, name in enumerate(scene.everything(scene.inner()).ids)}
        hits = [hit for page in scene.pages(scene.engine()) for hit in page if hit.id in ranks]
        pooled = sorted(hits, key=lambda hit: (ranks[hit.id] // max(size, scene.k), _order(hit)))
        expect_equal("the order of the pools", pooled, hits)


def _order(hit: Hit) -> tuple[bool, float, str]:
    return not hit.matched, -hit.score, hit.id


@law(cases=scenes, edges=edge_scenes)
def paging(target: Target, **case: Any) -> None:
    """Pages of one size are cut from one ranking: together they hold each document once, and skip none."""
    scene = Scene(target, **case)
    engine = scene.engine()
    ranking = [*itertools.chain.from_iterable(map(pairs, scene.pages(engine)))]
    expect_equal("the ids on all the pages", sorted(scene.everything(engine).ids), sorted(name for name, _ in ranking))
    for offset in (1, len(ranking) // 2):
        page = pairs(scene.search(engine, offset=offset))
        expect_equal(f"the page at offset {offset}", ranking[offset : offset + scene.k], page)


@law(cases=scenes, edges=edge_scenes)
def k_and_min_score(target: Target, **case: Any) -> None:
    """A page has k hits if there are as many. `min_score` then keeps the matches whose final score reaches it."""
    scene = Scene(target, **case)
    engine = scene.engine()
    page, count = scene.search(engine), len(scene.everything(engine))
    expect_equal("the number of hits", min(scene.k, count), len(page))
    expect_equal("the hits for k = 0", [], scene.search(engine, k=0).ids)
    for score in page.scores[:1] + page.scores[-1:]:
        for least in (score, math.nextafter(score, math.inf)):
            kept = [(hit.id, hit.score) for hit in page if hit.matched and hit.score >= least]
            expect_equal(f"the hits with min_score {least}", kept, pairs(scene.search(engine, min_score=least)))


@law(cases=scenes, edges=edge_scenes)
def explanation_total(target: Target, **case: Any) -> None:
    """The root of an explanation is the hit's final score, and the parts of each node add up to it. A document that
    is no hit is explained as unmatched, with a score of 0."""
    scene = Scene(target, **case)
    engine = scene.engine()
    scores = dict(itertools.chain.from_iterable(map(pairs, scene.pages(engine))))
    others = [name for name in scene.corpus.index if name not in scores]
    for name in dict.fromkeys([*scores][:2] + [*scores][-1:] + others[:2]):
        explanation = engine.explain(name, scene.query, scene.k, payload=scene.payload)
        expected, actual = (scores.get(name, 0.0), name in scores), (explanation.score, explanation.matched)
        expect_equal(f"the score of {name} in its explanation, and whether it matched", expected, actual)
        for node in explanation.walk():
            _expect_sum(node, name)


def _expect_sum(node: Explanation, name: str) -> None:
    if parts := [part.score for part in node.parts]:
        close = is_close(sum(parts), node.score, max(map(abs, parts)))
        expect(close, f"the sum of the parts of {node.label!r} for {name}", node.score, sum(parts))
