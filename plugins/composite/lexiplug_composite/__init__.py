"""A weighted sum of scorers."""

import lexiplug
from lexiplug_composite.explainer import CompositeExplainer
from lexiplug_composite.scorer import Composite

__all__ = ["Composite"]


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"composite": Composite}


@lexiplug.hookimpl
def lexiplug_explainers() -> dict[str, type[lexiplug.Explainer]]:
    return {"composite": CompositeExplainer}
