"""An engine around an engine, which forwards whatever it does not change."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import attrs

from lexiplug.analysis.analyzer import Analyzer
from lexiplug.documents import DocumentLike
from lexiplug.engine.filters import Words
from lexiplug.engine.hits import Hits
from lexiplug.engine.queries import QueryLike
from lexiplug.engine.searcher import Options, Searcher
from lexiplug.scoring.scorer import Scorer

DEEPER = 4
"""How many times further to read a ranking when what was read proves too short."""


class Decorated(Searcher):
    """A subclass gives `run` and `run_explain`. It reaches the index through `inner` alone, which may be sharded."""

    def __init__(self, inner: Searcher) -> None:
        self.inner = inner
        self.registry = inner.registry
        self.uses_payload = inner.uses_payload
        self.batch_size = inner.batch_size

    @property
    def plain(self) -> Searcher:
        """The engine under all the layers."""
        return self.inner.plain if isinstance(self.inner, Decorated) else self.inner

    def score(
        self,
        ids: Words | Hits,
        query: QueryLike,
        *,
        scorer: str | Scorer | None = None,
        background: bool = False,
    ) -> Hits:
        return self.inner.score(ids, query, scorer=scorer, background=background)

    def analyze(self, query: QueryLike) -> Mapping[str, float]:
        return self.inner.analyze(query)

    @property
    def analyzer(self) -> Analyzer:
        return self.inner.analyzer

    @property
    def scorer(self) -> Scorer:
        return self.inner.scorer

    def with_scorer(self, scorer: str | Scorer) -> Self:
        engine = copy.copy(self)
        engine.inner = self.inner.with_scorer(scorer)
        return engine

    def contains(self, ids: Words) -> list[bool]:
        return self.inner.contains(ids)

    def frequencies(self, terms: Sequence[str]) -> tuple[list[int], int]:
        return self.inner.frequencies(terms)

    def add(self, documents: DocumentLike | Iterable[DocumentLike]) -> list[str]:
        return self.inner.add(documents)

    def delete(self, ids: Words) -> int:
        return self.inner.delete(ids)

    def __getattr__(self, name: str) -> Any:
        """What an inner layer adds, such as `index` or `learn`, is reached from the outermost."""
        # While it is copied or unpickled, the engine has no `inner` yet.
        if name == "inner" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.inner, name)


def ranking_with(id: str, engine: Searcher, query: QueryLike, options: Options) -> Hits | None:
    """An engine's ranking, in a multiple of `options.k` hits that reaches a document; None if it never does."""
    while id not in (ranking := engine.run(query, options)).ids:
        if len(ranking) < options.k:
            return None
        options = attrs.evolve(options, k=options.k * DEEPER)
    return ranking
