"""A plugin framework for lexical ranking.

The public names are those exported here and by `lexiplug.arrays`, `lexiplug.formulas`, `lexiplug.limits`,
`lexiplug.adapting` and `lexiplug.conformance`. Importing it loads no plugin, no command-line library and no compiler.
"""

import importlib
from typing import TYPE_CHECKING

from lexiplug import arrays, formulas, limits
from lexiplug.analysis.analyzer import Analyzer, Token, TokenBlock, Vocabulary
from lexiplug.analysis.function import FunctionAnalyzer
from lexiplug.analysis.standard import StandardAnalyzer
from lexiplug.analysis.words import WordAnalyzer
from lexiplug.decorating.adjustment import Adjustment
from lexiplug.decorating.context import Context
from lexiplug.decorating.decorated import Decorated
from lexiplug.decorating.external import External
from lexiplug.decorating.proximity import Tightness, minimum_windows
from lexiplug.decorating.reranker import Reranked, Reranker
from lexiplug.documents import Document, DocumentLike, as_document, checked_ids
from lexiplug.engine.engine import Engine
from lexiplug.engine.filters import Filter
from lexiplug.engine.hits import Hit, Hits
from lexiplug.engine.queries import QueryLike, Terms, analyze_query
from lexiplug.engine.searcher import Decorator, Options, Searcher
from lexiplug.engine.snippets import Snippet
from lexiplug.errors import DataError, JudgmentWarning, LexiplugError, PluginError, ScoreWarning, UsageError
from lexiplug.execution.executor import Executor, Ranking
from lexiplug.index.index import Index
from lexiplug.index.segment import FIELD_GAP
from lexiplug.index.shard import Shard
from lexiplug.index.statistics import CorpusStats, FieldStats
from lexiplug.index.store import Snapshot, Store, TermCounts
from lexiplug.lookup import analyzer, scorer, spec_of
from lexiplug.plugging.component import Component
from lexiplug.plugging.hookspecs import hookimpl
from lexiplug.plugging.parameters import Parameter, parameter, parameters_of
from lexiplug.plugging.registry import Plugin, Registry, default_registry
from lexiplug.reading.documents import read_documents
from lexiplug.scoring.explanation import Explainer, Explanation, Subject
from lexiplug.scoring.postings import FieldPostings, Postings
from lexiplug.scoring.query import Occurrences, Query, QueryTerm
from lexiplug.scoring.scorer import Reduction, Scorer
from lexiplug.scoring.sums import Sum, TermWeights, Top
from lexiplug.scoring.term_scorer import TermScorer

if TYPE_CHECKING:
    from lexiplug.evaluation.comparison import Difference, compare
    from lexiplug.evaluation.evaluator import Evaluation, evaluate
    from lexiplug.evaluation.files import read_judgments
    from lexiplug.evaluation.judgments import Judgments
    from lexiplug.tuning.grid import Grid, Sweep
    from lexiplug.tuning.result import Tuning
    from lexiplug.tuning.trials import Trials
    from lexiplug.tuning.tuner import Choice, Tuner
    from lexiplug.tuning.validation import tune
else:
    # A search needs none of these, so each is imported when it is first asked for.
    _LAZY = {
        "evaluation.comparison": ("Difference", "compare"),
        "evaluation.evaluator": ("Evaluation", "evaluate"),
        "evaluation.files": ("read_judgments",),
        "evaluation.judgments": ("Judgments",),
        "tuning.grid": ("Grid", "Sweep"),
        "tuning.result": ("Tuning",),
        "tuning.trials": ("Trials",),
        "tuning.tuner": ("Choice", "Tuner"),
        "tuning.validation": ("tune",),
    }

    def __getattr__(name):
        for module, names in _LAZY.items():
            if name in names:
                return getattr(importlib.import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__


__all__ = [
    "FIELD_GAP",
    "Adjustment",
    "Analyzer",
    "Choice",
    "Component",
    "Context",
    "CorpusStats",
    "DataError",
    "Decorated",
    "Decorator",
    "Difference",
    "Document",
    "DocumentLike",
    "Engine",
    "Evaluation",
    "Executor",
    "Explainer",
    "Explanation",
    "External",
    "FieldPostings",
    "FieldStats",
    "Filter",
    "FunctionAnalyzer",
    "Grid",
    "Hit",
    "Hits",
    "Index",
    "JudgmentWarning",
    "Judgments",
    "LexiplugError",
    "Occurrences",
    "Options",
    "Parameter",
    "Plugin",
    "PluginError",
    "Postings",
    "Query",
    "QueryLike",
    "QueryTerm",
    "Ranking",
    "Reduction",
    "Registry",
    "Reranked",
    "Reranker",
    "ScoreWarning",
    "Scorer",
    "Searcher",
    "Shard",
    "Snapshot",
    "Snippet",
    "StandardAnalyzer",
    "Store",
    "Subject",
    "Sum",
    "Sweep",
    "TermCounts",
    "TermScorer",
    "TermWeights",
    "Terms",
    "Tightness",
    "Token",
    "TokenBlock",
    "Top",
    "Trials",
    "Tuner",
    "Tuning",
    "UsageError",
    "Vocabulary",
    "WordAnalyzer",
    "analyze_query",
    "analyzer",
    "arrays",
    "as_document",
    "checked_ids",
    "compare",
    "default_registry",
    "evaluate",
    "formulas",
    "hookimpl",
    "limits",
    "minimum_windows",
    "parameter",
    "parameters_of",
    "read_documents",
    "read_judgments",
    "scorer",
    "spec_of",
    "tune",
]
