"""What the fast plans take on trust from a scorer."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from lexiplug.conformance import strategies
from lexiplug.conformance.corpora import LARGE_SEARCHES, MIXED, Corpus, allowing, large_corpus
from lexiplug.conformance.laws import Case, Target, expect, expect_equal, expect_scores, law
from lexiplug.conformance.suites.scorer.scenes import QUERIES, Scene, edge_scenes, scenes
from lexiplug.engine.queries import QueryLike
from lexiplug.execution.executor import Executor, ExhaustiveExecutor, Ranking
from lexiplug.execution.plans import Planner
from lexiplug.plugging.registry import Registry
from lexiplug.scoring.scorer import Scorer
from lexiplug.scoring.term_scorer import TermScorer


def _searches(target: Target) -> Mapping[str, SearchStrategy[Any]]:
    return {**scenes(target), "k": strategies.depths(), "allow_every": strategies.strides()}


def _edge_searches(target: Target) -> Iterator[Case]:
    for scorer in dict.fromkeys(target.instances):
        yield from ({"scorer": scorer, "corpus": MIXED, "query": query, "k": 2, "allow_every": 1} for query in QUERIES)
    for scorer in dict.fromkeys([*target.instances[:1], *target.cls.examples()]):
        for query, k, stride in LARGE_SEARCHES:
            yield {"scorer": scorer, "corpus": large_corpus(), "query": query, "k": k, "allow_every": stride}


@functools.cache
def _executors(registry: Registry) -> dict[str, Executor]:
    made = {name: registry.create("executor", name) for name, cls in registry.usable("executor").items() if cls.prunes}
    return {name: executor for name, executor in made.items() if executor.prepare(wait=True)}


@law(cases=_searches, edges=_edge_searches, applies=lambda target: target.cls.prior is not True)
def plan_parity(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike, k: int, allow_every: int) -> None:
    """Every installed executor gives the ids, the order and the bits that scoring every candidate gives."""
    snapshot = corpus.index.snapshot()
    scene, allowed = Scene(scorer, snapshot, query), allowing(snapshot, allow_every)

    depth = min(k, len(scene.docs))

    def hits(ranking: Ranking) -> dict[str, float]:
        return dict(zip(scene.ids(ranking[0]), ranking[1].tolist(), strict=True))

    expected = hits(Planner(scorer, ExhaustiveExecutor(), target.name).top(scene.query, depth, allowed))
    for name, executor in _executors(target.registry).items():
        planner, what = Planner(scorer, executor, target.name), f"the hits on the executor {name}"
        expect_scores(what, expected, hits(planner.top(scene.query, depth, allowed)))
        if (lexicon := planner.lexicon(snapshot)) and (ranking := lexicon.top(snapshot, query, depth, allowed)):
            expect_scores(what, expected, hits(ranking))


def _overrides(target: Target, *methods: str) -> bool:
    """Whether the class has its own version of a method, which the core's base classes do not vouch for."""
    base = TermScorer if issubclass(target.cls, TermScorer) else Scorer
    return any(getattr(target.cls, method) is not getattr(base, method) for method in methods)


@law(cases=scenes, edges=edge_scenes, applies=lambda target: _overrides(target, "candidates", "matches"))
def candidates(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """The candidates are distinct, ascending, and include every match."""
    scene = Scene(scorer, corpus.index.snapshot(), query)
    offered = np.asarray(scorer.candidates(scene.query))
    expect_equal("the candidates' numbers", np.unique(offered).tolist(), offered.tolist())
    expect_equal("matches that are no candidates", [], scene.ids(np.setdiff1d(scene.docs[scene.matches()], offered)))


def _has_own_sum(target: Target) -> bool:
    return _overrides(target, "as_sum") or (
        issubclass(target.cls, TermScorer) and _overrides(target, "score", "matches")
    )


@law(cases=scenes, edges=edge_scenes, applies=_has_own_sum)
def exact_sum(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """What `as_sum` returns has the scorer's matches and the very same bits."""
    scene = Scene(scorer, corpus.index.snapshot(), query)
    if plan := scorer.as_sum(scene.query):
        docs = plan.holders()
        expect_scores("the sum's matches and scores", scene.match_scores(), scene.by_id(docs, plan.evaluate(docs)))


@law(cases=scenes, edges=edge_scenes, applies=lambda target: _overrides(target, "bound"))
def upper_bound(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """What `bound` returns holds every match, and is nowhere below a match's score."""
    scene = Scene(scorer, corpus.index.snapshot(), query)
    if (plan := scorer.bound(scene.query)) and not scorer.prior:
        docs = plan.holders()
        bounds = scene.by_id(docs, plan.evaluate(docs))
        for name, score in scene.match_scores().items():
            expect(name in bounds, f"the bound of the match {name}", f"at least {score!r}", "none")
            expect(not bounds[name] < score, f"the bound of {name}", f"at least {score!r}", bounds[name])
