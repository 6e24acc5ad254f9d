"""A penalty for query terms that stand far apart, bounded however long the document is.

score · max(floor, 1 - strength·(1 - tightness))
"""

from collections.abc import Mapping
from typing import ClassVar

import attrs
import numpy as np

import lexiplug


@attrs.frozen
class ProximityDamp(lexiplug.Reranker):
    """Lowers documents in which the query's terms stand far apart. One that lacks a term is left alone."""

    drops: ClassVar[bool] = False
    neutral: ClassVar[tuple[Mapping[str, object], ...]] = ({"strength": 0}, {"floor": 1})

    strength: float = lexiplug.parameter(1.0, low=0)
    floor: float = lexiplug.parameter(0.5, above=0, high=1)

    def adjust(self, pool: lexiplug.Hits, context: lexiplug.Context) -> lexiplug.Adjustment:
        found = context.engine.score(pool, context.query, scorer=lexiplug.Tightness())
        if not any(found.matched):
            return lexiplug.Adjustment()
        tightness = np.array(found.scores)
        factors = np.maximum(self.floor, 1 - self.strength * (1 - tightness))
        return lexiplug.Adjustment(multiply=np.where(found.matched, factors, 1.0), details={"tightness": tightness})


@lexiplug.hookimpl
def lexiplug_engine_decorators() -> dict[str, type[lexiplug.Decorator]]:
    return {"proximity-damp": ProximityDamp}
