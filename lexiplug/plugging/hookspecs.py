"""The seven hooks. Each returns classes by name; none of them changes a ranking by being installed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from lexiplug import Analyzer, Decorator, Executor, Explainer, Scorer, Store, Tuner

hookspec = pluggy.HookspecMarker("lexiplug")
hookimpl = pluggy.HookimplMarker("lexiplug")

HOOKS = {
    "index": "lexiplug_indexes",
    "scorer": "lexiplug_scorers",
    "explainer": "lexiplug_explainers",
    "decorator": "lexiplug_engine_decorators",
    "tuner": "lexiplug_tuners",
    "analyzer": "lexiplug_analyzers",
    "executor": "lexiplug_executors",
}
"""The hook that supplies each kind of component."""


@hookspec
def lexiplug_indexes() -> Mapping[str, type[Store]] | None:
    """Stores of documents, postings and statistics."""


@hookspec
def lexiplug_scorers() -> Mapping[str, type[Scorer]] | None:
    """Ranking functions."""


@hookspec
def lexiplug_explainers() -> Mapping[str, type[Explainer]] | None:
    """Breakdowns of a score, each for one class of scorer."""


@hookspec
def lexiplug_engine_decorators() -> Mapping[str, type[Decorator]] | None:
    """Engines around an engine."""


@hookspec
def lexiplug_tuners() -> Mapping[str, type[Tuner]] | None:
    """Parameter searches."""


@hookspec
def lexiplug_analyzers() -> Mapping[str, type[Analyzer]] | None:
    """Ways from text to terms with positions."""


@hookspec
def lexiplug_executors() -> Mapping[str, type[Executor]] | None:
    """Ways to find the top k of a sum over terms."""
