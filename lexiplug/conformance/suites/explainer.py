"""The laws of an explainer, tested on the installed scorers that it explains."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from hypothesis.strategies import SearchStrategy

from lexiplug.conformance import strategies
from lexiplug.conformance.corpora import MIXED, Corpus
from lexiplug.conformance.laws import Case, Target, ViolationError, expect, law
from lexiplug.conformance.suites.scorer.scenes import QUERIES
from lexiplug.conformance.suites.scorer.scores import expect_parts_add_up, explanations
from lexiplug.engine.queries import QueryLike
from lexiplug.scoring.scorer import Scorer


def _explained(target: Target) -> list[Target]:
    """The scorers for which no other explainer is nearer."""
    registry = target.registry
    claimed = {explainer.explains for explainer in registry.usable("explainer").values()}
    scorers = [
        Target(name, cls, registry)
        for name, cls in registry.usable("scorer").items()
        if next((base for base in cls.__mro__ if base in claimed), None) is target.cls.explains
    ]
    found = [scorer for scorer in scorers if scorer.instances]
    expect(found, "there is nothing to explain", f"an installed {target.cls.explains.__name__}", "none")
    return found


def _scenes(target: Target) -> Mapping[str, SearchStrategy[Any]]:
    scorers = strategies.instances(*_explained(target))
    return {"scorer": scorers, "corpus": strategies.corpora(), "query": strategies.queries()}


def _edge_scenes(target: Target) -> Iterator[Case]:
    for explained in _explained(target):
        yield from ({"scorer": explained.instances[0], "corpus": MIXED, "query": query} for query in QUERIES)


@law(cases=_scenes, edges=_edge_scenes)
def parts_add_up(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """For every scorer that it explains, the parts of each node add up to that node, to rounding."""
    for name, explanation in explanations(target, scorer, corpus, query):
        expect_parts_add_up(name, explanation)


@law(cases=_scenes, edges=_edge_scenes)
def plain_details(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """An explanation holds only what JSON can hold: no numpy value and no number that is not finite."""
    for name, explanation in explanations(target, scorer, corpus, query):
        try:
            json.dumps(explanation.to_dict(), allow_nan=False)
        except (TypeError, ValueError) as error:
            raise ViolationError(f"the explanation of {name}", "plain values", str(error)) from None


LAWS = (parts_add_up, plain_details)
