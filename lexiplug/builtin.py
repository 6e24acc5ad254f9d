"""The core's own components, registered through the same hooks as any plugin's."""

from lexiplug.analysis.analyzer import Analyzer
from lexiplug.analysis.standard import StandardAnalyzer
from lexiplug.execution.executor import Executor, ExhaustiveExecutor
from lexiplug.execution.numpy_executor import NumpyExecutor
from lexiplug.index.index import Index
from lexiplug.index.store import Store
from lexiplug.plugging.hookspecs import hookimpl
from lexiplug.scoring.explanation import Explainer
from lexiplug.scoring.term_explainer import TermExplainer


@hookimpl
def lexiplug_indexes() -> dict[str, type[Store]]:
    return {"builtin": Index}


@hookimpl
def lexiplug_analyzers() -> dict[str, type[Analyzer]]:
    return {"standard": StandardAnalyzer}


@hookimpl
def lexiplug_explainers() -> dict[str, type[Explainer]]:
    return {"terms": TermExplainer}


@hookimpl
def lexiplug_executors() -> dict[str, type[Executor]]:
    return {"exhaustive": ExhaustiveExecutor, "numpy": NumpyExecutor}
