"""The laws that a scorer takes on by declaring something."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from hypothesis.strategies import SearchStrategy

from lexiplug.conformance import reference, strategies
from lexiplug.conformance.corpora import Corpus, words_of
from lexiplug.conformance.laws import Case, Target, UnfitCaseError, expect, expect_equal, expect_scores, is_close, law
from lexiplug.conformance.suites.scorer.scenes import Scene, edge_scenes, scenes
from lexiplug.conformance.variants import corners
from lexiplug.engine.engine import DEFAULT_SCORER
from lexiplug.engine.queries import QueryLike
from lexiplug.errors import UsageError
from lexiplug.scoring.scorer import Reduction, Scorer


def _reduced(target: Target, scorer: Scorer, claim: Reduction) -> tuple[Scorer, Scorer]:
    """The scorer at the claim's parameters, and the scorer that it should then be."""
    shared = (
        Target(claim.to, target.registry.get("scorer", claim.to), target.registry).parameters.keys()
        & target.parameters.keys()
    )
    try:
        ours = target.create(scorer, **claim.at)
        values = {name: getattr(ours, name) for name in shared}
        return ours, target.registry.create("scorer", claim.to, **{**values, **claim.given})
    except UsageError as error:
        raise UnfitCaseError(str(error)) from None


def _claimed_scenes(target: Target) -> Mapping[str, SearchStrategy[Any]]:
    return {**scenes(target), "claim": strategies.one_of(target.cls.reduces_to)}


def _claimed_edges(target: Target) -> Iterator[Case]:
    return ({**scene, "claim": claim} for scene in edge_scenes(target) for claim in target.cls.reduces_to)


@law(cases=_claimed_scenes, edges=_claimed_edges, applies=lambda target: target.cls.reduces_to)
def reduction(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike, claim: Reduction) -> None:
    """At the parameters of a declared reduction, such as δ = 0, the scorer is the one that it reduces to."""
    ours, theirs = _reduced(target, scorer, claim)
    actual, expected = (Scene(one, corpus.index.snapshot(), query).match_scores() for one in (ours, theirs))
    expect_scores(f"the scores of {ours!r} against {theirs!r}", expected, actual, exact=claim.exact)


def _bm25_claims(target: Target) -> list[Reduction]:
    own = [Reduction(DEFAULT_SCORER, {})] if target.name == DEFAULT_SCORER else []
    return own + [claim for claim in target.cls.reduces_to if claim.to == DEFAULT_SCORER]


@law(cases=scenes, edges=edge_scenes, applies=_bm25_claims)
def reference_bm25(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """bm25, and a scorer where it reduces to bm25, agrees to rounding with the kit's own BM25 in plain Python."""
    documents = {str(document.id): words_of(document) for document in corpus.documents}
    for claim in _bm25_claims(target):
        ours, theirs = _reduced(target, scorer, claim)
        scene = Scene(ours, corpus.index.snapshot(), query)
        k1, b = (getattr(theirs, name) for name in ("k1", "b"))
        expected = dict(sorted(reference.bm25(documents, scene.query.weights, k1, b).items()))
        expect_scores(f"the scores of {ours!r}", expected, scene.match_scores(), exact=False)


_STEPS = (1, 2, 3, 10, 40, 200)
_RUNGS = [(tf, length) for tf in _STEPS for length in _STEPS if tf <= length]
_LADDER = Corpus.of(
    ["plum " * tf + "fig " * (length - tf) for tf, length in _RUNGS] + ["oat"] * 30,
    f"documents of 'plum' and then 'fig', with each tf and length in {_STEPS}, and 30 of 'oat'",
)


def _monotone_cases(target: Target) -> Mapping[str, SearchStrategy[Any]]:
    return {"scorer": strategies.instances(target)}


def _monotone_edges(target: Target) -> Iterator[Case]:
    return ({"scorer": scorer} for scorer in corners(target))


@law(cases=_monotone_cases, edges=_monotone_edges, applies=lambda target: target.declares("monotone"))
def monotone(target: Target, scorer: Scorer) -> None:
    """As declared, a one-term query's score never falls as tf rises, nor rises as the length does, to rounding."""
    scores = dict(zip(_RUNGS, Scene(scorer, _LADDER.index.snapshot(), "plum").scores().tolist(), strict=False))
    for (worse, low), (better, high) in itertools.permutations(scores.items(), 2):
        more = "tf" in scorer.monotone and better[0] > worse[0] and better[1] == worse[1]
        shorter = "length" in scorer.monotone and better[0] == worse[0] and better[1] < worse[1]
        if (more or shorter) and high < low:
            what = f"the score at tf {better[0]} and length {better[1]}, in {_LADDER!r}"
            expect(
                is_close(low, high, 1e-3), what, f"at least {low!r}, as at tf {worse[0]} and length {worse[1]}", high
            )


@law(cases=scenes, edges=edge_scenes, applies=lambda target: target.declares("prior"))
def prior(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """A prior matches no document."""
    if scorer.prior:
        expect_equal("the matches", [], [*Scene(scorer, corpus.index.snapshot(), query).match_scores()])
