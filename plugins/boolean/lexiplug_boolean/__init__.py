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
from lexiplug.arrays import NO_DOCS, Docs, Floats, Mask
from lexiplug_boolean.by_id import first_matches


@attrs.frozen
class Boolean(lexiplug.Scorer):
    """A pure filter. Under the mode `all`, a term that the corpus lacks means no match."""

    mode: Literal["all", "any"] = lexiplug.parameter("all")

    @classmethod
    def examples(cls) -> Sequence[Self]:
        return (cls("any"),)

    def candidates(self, query: Query) -> Docs:
        return query.holders() if self.mode == "any" else _rarest(query)

    def matches(self, query: Query, docs: Docs) -> Mask:
        return query.holds_any(docs) if self.mode == "any" else query.holds_all(docs)

    def score(self, query: Query, docs: Docs) -> Floats:
        return self.matches(query, docs).astype(np.float64)

    def shortcut(self, query: Query, k: int, allowed: Mask | None, top: lexiplug.Top) -> lexiplug.Ranking:
        docs = first_matches(query, k, allowed, every=self.mode == "all")
        return docs, np.ones(len(docs))

    def bound(self, query: Query) -> lexiplug.Sum:
        """For a composite: 1 on each candidate."""
        docs = self.candidates(query)
        return lexiplug.Sum(query.snapshot, [lexiplug.TermWeights.of(docs, np.ones(len(docs)))], [1.0])


def _rarest(query: Query) -> Docs:
    """The documents of the rarest term, which include all that hold every term."""
    complete = len(query.terms) == len(query.weights) > 0
    return min((term.docs for term in query.terms), key=len) if complete else NO_DOCS


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"boolean": Boolean}
