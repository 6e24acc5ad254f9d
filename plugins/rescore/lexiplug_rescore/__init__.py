"""The cascade: a cheap scorer finds the pool, and a second one ranks it.

first_weight · the inner score + weight · the second scorer's
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

import attrs
import numpy as np

import lexiplug


@attrs.frozen
class Rescore(lexiplug.Reranker):
    """Ranks the pool with a second scorer, alone or blended with the first.

    Alone, it gives 0 to the documents that it does not match, and puts them last. In a blend every document keeps
    its match, and gets the second scorer's background score.
    """

    drops: ClassVar[bool] = False
    neutral: ClassVar[tuple[Mapping[str, object], ...]] = ({"weight": 0, "first_weight": 1},)

    scorer: lexiplug.Scorer = lexiplug.parameter()
    weight: float = lexiplug.parameter(1.0)
    first_weight: float = lexiplug.parameter(0.0, low=0)

    def __attrs_post_init__(self) -> None:
        if not self.first_weight and not self.weight:
            raise lexiplug.UsageError("weight and first_weight cannot both be 0")
        if not self.first_weight and self.scorer.prior:
            raise lexiplug.UsageError("the scorer is a prior, which matches nothing: blend it in with first_weight=1")

    @classmethod
    def examples(cls) -> Sequence[Self]:
        second = lexiplug.scorer("bm25:k1=3,b=0")
        return cls(second), cls(second, weight=-0.5, first_weight=2)

    def adjust(self, pool: lexiplug.Hits, context: lexiplug.Context) -> lexiplug.Adjustment:
        second = context.engine.score(pool, context.query, scorer=self.scorer, background=self.first_weight > 0)
        with np.errstate(all="ignore"):  # The core reports an overflow, and names the document.
            scores = self.first_weight * np.array(pool.scores) + self.weight * np.array(second.scores)
        details = {"second_score": second.scores}
        return lexiplug.Adjustment(
            scores=scores, matched=None if self.first_weight else second.matched, details=details
        )

    def explain(self, id: str, change: lexiplug.Explanation, context: lexiplug.Context) -> lexiplug.Explanation:
        weights = {"weight": self.weight, "first_weight": self.first_weight}
        change = attrs.evolve(change, details={**change.details, **weights})
        if self.scorer.prior:
            return change
        plain = context.engine.plain if isinstance(context.engine, lexiplug.Decorated) else context.engine
        second = plain.with_scorer(self.scorer).explain(id, context.query)
        rest = lexiplug.Explanation("(first score and weights)", change.score - second.score)
        return attrs.evolve(change, parts=(second, rest))


@lexiplug.hookimpl
def lexiplug_engine_decorators() -> dict[str, type[lexiplug.Decorator]]:
    return {"rescore": Rescore}
