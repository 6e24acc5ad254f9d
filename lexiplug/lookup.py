"""Components by name, from the registry of installed plugins."""

from typing import Any

from lexiplug.analysis.analyzer import Analyzer
from lexiplug.plugging.component import Component
from lexiplug.plugging.registry import default_registry
from lexiplug.scoring.scorer import Scorer


def scorer(spec: str | Scorer, /, **parameters: Any) -> Scorer:
    """`scorer("bm25", k1=0.9)`, or the same as a spec: `scorer("bm25:k1=0.9")`."""
    made: Scorer = default_registry().create("scorer", spec, **parameters)
    return made


def analyzer(spec: str | Analyzer, /, **parameters: Any) -> Analyzer:
    made: Analyzer = default_registry().create("analyzer", spec, **parameters)
    return made


def spec_of(component: Component) -> str:
    """The spec that makes an equal component."""
    return default_registry().spec_of(component)
