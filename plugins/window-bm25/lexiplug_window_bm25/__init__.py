"""BM25 of a document's best window."""

import lexiplug
from lexiplug_window_bm25.explainer import WindowExplainer
from lexiplug_window_bm25.scorer import WindowBM25

__all__ = ["WindowBM25"]


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"window-bm25": WindowBM25}


@lexiplug.hookimpl
def lexiplug_explainers() -> dict[str, type[lexiplug.Explainer]]:
    return {"window-bm25": WindowExplainer}
