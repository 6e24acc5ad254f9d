"""What the retriever and the reranker share: an engine, its scorer's parameters, and how queries are read."""

from typing import Any, ClassVar

import pandas as pd
import pyterrier as pt

import lexiplug


class EngineTransformer(pt.Transformer):
    """`set_parameter` and `pt.GridSearch` reach the scorer's parameters by name. The index is never rebuilt."""

    settings: ClassVar[tuple[str, ...]] = ("scorer",)

    def __init__(self, engine: lexiplug.Searcher | lexiplug.Store, scorer: str | lexiplug.Scorer | None = None) -> None:
        if isinstance(engine, lexiplug.Searcher):
            self.engine = engine if scorer is None else engine.with_scorer(scorer)
        else:
            self.engine = lexiplug.Engine(engine) if scorer is None else lexiplug.Engine(engine, scorer)

    @property
    def scorer(self) -> lexiplug.Scorer:
        return self.engine.scorer

    @scorer.setter
    def scorer(self, scorer: str | lexiplug.Scorer) -> None:
        self.engine = self.engine.with_scorer(scorer)

    def get_parameter(self, name: str) -> Any:
        known = [*self.settings, *lexiplug.parameters_of(type(self.scorer))]
        if name not in known:
            raise lexiplug.UsageError(f"{self!r} has no parameter {name!r}; it has {', '.join(known)}")
        return getattr(self if name in self.settings else self.scorer, name)

    def set_parameter(self, name: str, value: Any) -> None:
        if name in self.settings:
            setattr(self, name, value)
        else:
            self.scorer = lexiplug.scorer(self.scorer, **{name: value})

    def __hash__(self) -> int:
        """PyTerrier's hashes the repr, which would change while a grid search holds the transformer as a key."""
        return id(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.scorer!r})"


def with_string_ids(frame: pd.DataFrame, *columns: str) -> pd.DataFrame:
    for column in columns:
        if frame[column].isna().any():
            raise lexiplug.DataError(f"a row has no {column}")
    return frame.astype(dict.fromkeys(columns, str))


def queries_of(frame: pd.DataFrame) -> list[lexiplug.QueryLike]:
    """`query_toks`, which are analyzed terms with weights, come before `query`, which is never read as syntax."""
    if "query_toks" in frame:
        return [lexiplug.Terms(weights) for weights in frame["query_toks"]]
    return [*frame["query"].tolist()]
