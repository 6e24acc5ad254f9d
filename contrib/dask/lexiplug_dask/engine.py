"""The engine: it analyzes a query, sends it with its terms' corpus-wide counts, and merges the shards' best hits."""

import copy
import itertools
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np

import lexiplug
from lexiplug import Hits, Options, QueryLike
from lexiplug_dask.index import ShardedIndex
from lexiplug_dask.loading import Documents
from lexiplug_dask.version import Found, Version
from lexiplug_dask.worker import Parcel, Setting, TotalsNeededError, Weights


class ShardedEngine(lexiplug.Searcher):
    """What `lexiplug.Engine` is to an `Index`, with the same hits and the same bits. `executor` names the workers'."""

    batch_size = 512

    def __init__(
        self,
        index: ShardedIndex,
        scorer: str | lexiplug.Scorer = "bm25",
        *,
        repeats: Literal["count", "once"] = "count",
        executor: str | None = None,
        registry: lexiplug.Registry | None = None,
    ) -> None:
        if not isinstance(index, ShardedIndex):
            raise lexiplug.UsageError(f"a sharded engine searches a ShardedIndex, not a {type(index).__name__}")
        self.index, self._executor = index, executor
        # An engine without documents checks the arguments, and analyzes the queries.
        self._local = lexiplug.Engine(lexiplug.Index(index.analyzer), scorer, repeats=repeats, registry=registry)
        self.registry = self._local.registry
        self._parcel = Parcel.of(self.scorer, self.registry)

    @property
    def scorer(self) -> lexiplug.Scorer:
        return self._local.scorer

    @property
    def analyzer(self) -> lexiplug.Analyzer:
        return self.index.analyzer

    def with_scorer(self, scorer: str | lexiplug.Scorer) -> "ShardedEngine":
        engine = copy.copy(self)
        engine._local = self._local.with_scorer(scorer)
        engine._parcel = Parcel.of(engine.scorer, self.registry)
        return engine

    def analyze(self, query: QueryLike) -> Mapping[str, float]:
        return self._local.analyze(query)

    def run(self, query: QueryLike, options: Options) -> Hits:
        return self.run_many([query], options)[0]

    def run_many(self, queries: Sequence[QueryLike], options: Options) -> list[Hits]:
        version, analyzed = self.index.version, [*map(self.analyze, queries)]
        stop = options.offset + options.k if options.k else 0
        asked = Options(stop, 0, options.filter, options.min_score)
        answers = self._with_totals(
            version, analyzed, options, lambda setting: version.cluster.ask_all("search", setting, analyzed, asked)
        )
        return [
            _hits(version, *_merged(rankings, options.offset, stop), weights)
            for weights, *rankings in zip(analyzed, *answers, strict=True)
        ]

    def run_explain(self, id: str, query: QueryLike, options: Options) -> lexiplug.Explanation:
        version, weights = self.index.version, self.analyze(query)
        ids, asked = lexiplug.checked_ids([id]), Options(filter=options.filter)
        explanation: lexiplug.Explanation = self._with_totals(
            version,
            [weights],
            asked,
            lambda setting: version.cluster.ask_owners("explain", ids, setting, weights, asked),
        )[0]
        return explanation

    def score(
        self,
        ids: str | Iterable[str] | Hits,
        query: QueryLike,
        *,
        scorer: str | lexiplug.Scorer | None = None,
        background: bool = False,
    ) -> Hits:
        version, names = self.index.version, lexiplug.checked_ids(ids.ids if isinstance(ids, Hits) else ids)
        if isinstance(ids, Hits) and isinstance(ids.origin, Found) and ids.origin.version.cluster is version.cluster:
            version = ids.origin.version
        parcel = self._parcel if scorer is None else Parcel.of(self.registry.create("scorer", scorer), self.registry)
        weights = self.analyze(query)
        answers = self._with_totals(
            version,
            [weights],
            Options(),
            lambda setting: version.cluster.ask_owners("score", names, setting, weights, parcel, background),
        )
        return _hits(version, names, [score for score, _ in answers], weights, [matched for _, matched in answers])

    def _with_totals(
        self, version: Version, queries: Sequence[Weights], options: Options, ask: Callable[[Setting], list[Any]]
    ) -> list[Any]:
        texts = (*options.filter.required, *options.filter.excluded) if options.filter else ()
        terms = [*itertools.chain(*queries, *map(self.analyzer.terms, texts))]
        while True:
            try:
                return ask(Setting(version.number, self._parcel, self._executor, version.totals(terms)))
            except TotalsNeededError as needed:
                terms += needed.args

    def contains(self, ids: str | Iterable[str]) -> list[bool]:
        return self.index.version.contains(lexiplug.checked_ids(ids))

    def frequencies(self, terms: Sequence[str]) -> tuple[list[int], int]:
        version = self.index.version
        totals = version.totals(terms)
        return [totals[term][0] for term in terms], version.corpus.size

    def add(self, documents: Documents) -> list[str]:
        return self.index.add(documents)

    def delete(self, ids: str | Iterable[str]) -> int:
        return self.index.delete(ids)

    def __repr__(self) -> str:
        return f"ShardedEngine({self.index!r}, {self.scorer!r})"


def _merged(rankings: Iterable[tuple[list[str], list[float]]], start: int, stop: int) -> tuple[list[str], list[float]]:
    """By score descending, then id ascending. The sort finds each shard's run, and only merges them."""
    pairs: list[tuple[float, str]] = []
    for ids, scores in rankings:
        pairs += zip(map(operator.neg, scores), ids, strict=True)
    page = sorted(pairs)[start:stop]
    return [name for _, name in page], [-negated for negated, _ in page]


def _hits(
    version: Version, ids: list[str], scores: list[float], weights: Weights, matched: list[bool] | None = None
) -> Hits:
    return Hits(ids, scores, np.arange(len(ids), dtype=np.int32), Found(version, ids), weights, matched)
