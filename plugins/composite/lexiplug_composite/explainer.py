"""A composite's score, part by part."""

from collections.abc import Mapping
from typing import Any, ClassVar

import attrs

import lexiplug
from lexiplug import Explanation
from lexiplug_composite.scorer import Composite


@attrs.frozen
class CompositeExplainer(lexiplug.Explainer):
    """Each part's own explanation, multiplied through by its weight so that the tree adds up."""

    explains: ClassVar[type] = Composite

    def explain(
        self, scorer: Composite, subject: lexiplug.Subject
    ) -> tuple[tuple[Explanation, ...], Mapping[str, Any]]:
        return tuple(_weighted(subject.explain(part), weight) for weight, part in scorer.active), {}


def _weighted(part: Explanation, weight: float) -> Explanation:
    return attrs.evolve(_times(part, weight), details={"weight": weight, "unweighted": part.score, **part.details})


def _times(node: Explanation, weight: float) -> Explanation:
    return attrs.evolve(node, score=weight * node.score, parts=[_times(part, weight) for part in node.parts])
