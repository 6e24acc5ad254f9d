"""Boolean retrieval.

Manning, Raghavan and Schütze, "Introduction to Information Retrieval", 2008, chapter 1.

    score = 1 if the document holds all of the query's terms (or any of them), else 0

Every match ties, so the best k are the first k by id, and a search reads only the start of lists kept in that order.
"""

from collections.abc import Sequence
from typing import Literal, Self

import attrs
import numpy as np

import lexiplug
from lexiplug import Query
from lexiplug.arrays import Docs, Floats, Mask
from lexiplug_boolean.by_id import first_matches


@attrs.frozen
class Boolean(lexiplug.Scorer):
    """A pure filter. Under the mode `all`, a term that the corpus lacks means no match."""

    mode: Literal["all", "any"] = lexiplug.parameter("all")

    @classmethod
    def examples(cls) -> Sequence[Self]:
        return (cls("any"),)

    def candidates(self, query: Query) -> Docs:
        return (query if self.mode == "any" else _rarest(query)).holders()

    def matches(self, query: Query, docs: Docs) -> Mask:
        return query.holds_any(docs) if self.mode == "any" else query.holds_all(docs)

    def score(self, query: Query, docs: Docs) -> Floats:
        return self.matches(query, docs).astype(np.float64)

    def shortcut(self, query: Query, k: int, allowed: Mask | None, top: lexiplug.Top) -> lexiplug.Ranking:
        docs = first_matches(query, k, allowed, every=self.mode == "all")
        return docs, np.ones(len(docs))

    def bound(self, query: Query) -> lexiplug.Sum:
        """For a composite: 1 on each candidate."""
        if self.mode == "all":
            return _Presence().as_sum(_rarest(query))
        holders = _Presence().as_sum(Query(query.snapshot, dict.fromkeys(query.weights, 0.0)))
        return attrs.evolve(holders, offset=1.0)


@attrs.frozen
class _Presence(lexiplug.TermScorer):
    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        return np.ones(len(postings.tf))


def _rarest(query: Query) -> Query:
    """The rarest term alone, whose documents include all that hold every term."""
    complete = len(query.terms) == len(query.weights) > 0
    return Query(query.snapshot, {min(query.terms, key=lambda term: term.df).term: 1.0} if complete else {})


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"boolean": Boolean}
