"""A bonus for query terms that stand close together.

score + strength · Σ idf · tightness, over the query's distinct terms
"""

from collections.abc import Mapping
from typing import ClassVar

import attrs
import numpy as np

import lexiplug
from lexiplug.arrays import Docs, Floats
from lexiplug.formulas import idf


@attrs.frozen
class _WeightedTightness(lexiplug.Tightness):
    def score(self, query: lexiplug.Query, docs: Docs) -> Floats:
        size = query.corpus.size
        return sum(idf(term.df, size) for term in query.terms) * super().score(query, docs)


@attrs.frozen
class ProximityBoost(lexiplug.Reranker):
    """Lifts documents in which the query's terms stand close together. One that lacks a term is left alone."""

    drops: ClassVar[bool] = False
    neutral: ClassVar[tuple[Mapping[str, object], ...]] = ({"strength": 0},)

    strength: float = lexiplug.parameter(1.0, low=0)

    def adjust(self, pool: lexiplug.Hits, context: lexiplug.Context) -> lexiplug.Adjustment:
        found = context.engine.score(pool, context.query, scorer=_WeightedTightness())
        if not any(found.matched):
            return lexiplug.Adjustment()
        return lexiplug.Adjustment(add=self.strength * np.array(found.scores))

    def explain(self, id: str, change: lexiplug.Explanation, context: lexiplug.Context) -> lexiplug.Explanation:
        (hit,) = context.engine.score(id, context.query, scorer=lexiplug.Tightness())
        return attrs.evolve(change, details={"tightness": hit.score, **change.details}) if hit.matched else change


@lexiplug.hookimpl
def lexiplug_engine_decorators() -> dict[str, type[lexiplug.Decorator]]:
    return {"proximity-boost": ProximityBoost}
