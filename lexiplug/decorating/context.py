"""What a reranker may know of the search as a whole."""

import functools
import itertools
from typing import Any

import attrs

from lexiplug.engine.hits import Hits
from lexiplug.engine.queries import QueryLike
from lexiplug.engine.searcher import Searcher


@attrs.define(eq=False)
class Context:
    """One for each search. It is the same whatever the offset, so that every page is cut from one ranking."""

    engine: Searcher
    """The engine that is wrapped."""
    query: QueryLike
    hits: Hits
    """The ranking before it is adjusted, as far as the first pool goes. It is never empty."""
    payload: Any = None

    @property
    def payload_supplied(self) -> bool:
        return self.payload is not None

    @property
    def top_score(self) -> float:
        return self.hits.scores[0]

    @functools.cached_property
    def confidences(self) -> tuple[float, ...]:
        """How clearly each of `hits` leads the next, from 0 to 1: 0 for the last of several, 1 for a lone hit."""
        if len(self.hits) == 1:
            return (1.0,)
        return (*itertools.starmap(_lead, itertools.pairwise(self.hits.scores)), 0.0)

    @property
    def top_confidence(self) -> float:
        return self.confidences[0]


def _lead(score: float, following: float) -> float:
    return min(1.0, (score - following) / max(abs(score), abs(following))) if score > following else 0.0
