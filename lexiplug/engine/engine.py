"""The plain engine: one index, one scorer, one executor."""

import copy
import weakref
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from lexiplug.analysis.analyzer import Analyzer
from lexiplug.arrays import NO_DOCS, NO_FLOATS, Docs, Mask
from lexiplug.documents import DocumentLike, checked_id, checked_ids
from lexiplug.engine.filters import Words
from lexiplug.engine.hits import Hits
from lexiplug.engine.queries import QueryLike, Repeats, analyze_query
from lexiplug.engine.searcher import Options, Searcher
from lexiplug.errors import PluginError, UsageError
from lexiplug.execution.executor import Executor, Ranking, Rankings
from lexiplug.execution.fastest import Fastest
from lexiplug.execution.plans import Planner
from lexiplug.index.store import Snapshot, Store
from lexiplug.plugging.registry import Registry, default_registry
from lexiplug.scoring.explanation import Explanation, Subject
from lexiplug.scoring.query import Query, term_counts
from lexiplug.scoring.scorer import Scorer

DEFAULT_SCORER = "bm25"
_NOTHING = NO_DOCS, NO_FLOATS
_ABILITIES = {"fields": "per-field counts"}
_fastest: "weakref.WeakKeyDictionary[Registry, Fastest]" = weakref.WeakKeyDictionary()


class Engine(Searcher):
    """Ranks an index with a scorer. Making one is cheap, and the index is never rebuilt for it.

    With `repeats="once"`, a term that a query repeats counts once. With no `executor`, the fastest installed one
    takes over from numpy as soon as it is ready; one that is named is waited for. All give the same bits.
    """

    def __init__(
        self,
        index: Store,
        scorer: str | Scorer = DEFAULT_SCORER,
        *,
        repeats: Repeats = "count",
        executor: str | Executor | None = None,
        registry: Registry | None = None,
    ) -> None:
        if not isinstance(index, Store):
            raise UsageError(f"an engine searches an index, not a {type(index).__name__}")
        if repeats not in ("count", "once"):
            raise UsageError(f"repeats must be one of count, once; got {repeats!r}")
        self.index = index
        self.repeats = repeats
        self.registry = registry or default_registry()
        if executor is None:
            if self.registry not in _fastest:
                _fastest[self.registry] = Fastest(self.registry)
            self.executor: Executor = _fastest[self.registry]
        else:
            self.executor = self.registry.create("executor", executor)
        self._planner = self._plan_for(scorer)
        if executor is not None:
            self.executor.prepare(wait=True)

    def _plan_for(self, given: str | Scorer, *, prior: bool = False) -> Planner:
        scorer: Scorer = self.registry.create("scorer", given)
        name = self.registry.name_of(scorer)
        if scorer.prior and not prior:
            raise UsageError(f"{name} is a prior: it matches no document, so use it as a part of a composite")
        if lacking := sorted(scorer.needs - self.index.abilities):
            what = " or ".join(_ABILITIES.get(ability, ability) for ability in lacking)
            raise UsageError(f"the index {self.registry.name_of(self.index)} keeps no {what}, which {name} needs")
        _check_frozen(scorer)
        return Planner(scorer, self.executor, name)

    @property
    def scorer(self) -> Scorer:
        return self._planner.scorer

    @property
    def analyzer(self) -> Analyzer:
        return self.index.analyzer

    def with_scorer(self, scorer: str | Scorer) -> "Engine":
        engine = copy.copy(self)
        engine._planner = self._plan_for(scorer)
        return engine

    def analyze(self, query: QueryLike) -> Mapping[str, float]:
        return analyze_query(query, self.index.analyzer, self.repeats)

    def run(self, query: QueryLike, options: Options) -> Hits:
        snapshot = self.index.snapshot()
        depth, allowed = self._reach(snapshot, options)
        lexicon = self._planner.lexicon(snapshot) if depth and self.repeats == "count" else None
        if lexicon is not None and (ranking := lexicon.top(snapshot, query, depth, allowed)):
            return _page(snapshot, query, ranking, options)
        bound = Query(snapshot, analyze_query(query, snapshot.analyzer, self.repeats))
        ranking = self._planner.top(bound, depth, allowed) if depth and bound.weights else _NOTHING
        return _page(snapshot, bound.weights, ranking, options)

    def run_many(self, queries: Sequence[QueryLike], options: Options) -> list[Hits]:
        snapshot = self.index.snapshot()
        depth, allowed = self._reach(snapshot, options)
        lexicon = self._planner.lexicon(snapshot) if depth and self.repeats == "count" else None
        if lexicon is not None:
            if lexicon.has_document_term:
                return super().run_many(queries, options)
            if batch := lexicon.top_many(snapshot, queries, depth, allowed):
                return _pages(snapshot, queries, batch, options)
        bound = [Query(snapshot, analyze_query(query, snapshot.analyzer, self.repeats)) for query in queries]
        live = [query for query in bound if query.weights] if depth else []
        rankings = iter(self._planner.top_many(live, depth, allowed) if live else ())
        return [
            _page(snapshot, query.weights, next(rankings) if depth and query.weights else _NOTHING, options)
            for query in bound
        ]

    def _reach(self, snapshot: Snapshot, options: Options) -> tuple[int, Mask | None]:
        """How many documents to rank, and which may be among them."""
        self._planner.scorer.check(snapshot.corpus)
        depth = min(options.k + options.offset, len(snapshot.lengths)) if options.k else 0
        return depth, None if options.filter is None else options.filter.mask(snapshot)

    def run_explain(self, id: str, query: QueryLike, options: Options) -> Explanation:
        snapshot = self.index.snapshot()
        bound, docs = Query(snapshot, self.analyze(query)), _numbers(snapshot, [checked_id(id)])
        allowed, name = self._reach(snapshot, options)[1], self._planner.name
        if allowed is not None and not allowed[docs[0]]:
            return Explanation(name, 0.0, details={"reason": "a filter excludes the document"}, matched=False)
        if not (bound.weights and self._planner.matches(bound, docs)[0]):
            return Explanation(name, 0.0, details={"reason": "the document does not match"}, matched=False)
        if not np.isfinite(self._planner.score(bound, docs)[0]):
            return Explanation(name, 0.0, details={"reason": "its score is not finite"}, matched=False)
        return Subject(bound, int(docs[0]), self.registry).explain(self.scorer)

    def score(
        self,
        ids: Words | Hits,
        query: QueryLike,
        *,
        scorer: str | Scorer | None = None,
        background: bool = False,
    ) -> Hits:
        planner = self._planner if scorer is None else self._plan_for(scorer, prior=background)
        if isinstance(ids, Hits) and isinstance(ids.origin, Snapshot) and ids.origin.analyzer is self.analyzer:
            snapshot, names, docs = ids.origin, list(ids.ids), ids.numbers
        else:
            snapshot, names = self.index.snapshot(), checked_ids(ids.ids if isinstance(ids, Hits) else ids)
            docs = _numbers(snapshot, names)
        bound = Query(snapshot, self.analyze(query))
        planner.scorer.check(snapshot.corpus)
        scores, matched = np.zeros(len(docs)), np.zeros(len(docs), np.bool_)
        if len(docs) and bound.weights:
            matched = planner.matches(bound, docs)
            wanted = slice(None) if background else matched
            if background or matched.any():
                scores[wanted] = planner.score(bound, docs[wanted])
            if not (finite := np.isfinite(scores)).all():
                planner.warn_of(int(np.count_nonzero(~finite)))
                scores, matched = np.where(finite, scores, 0.0), matched & finite
        return Hits(names, scores.tolist(), docs, snapshot, bound.weights, matched.tolist())

    def contains(self, ids: Words) -> list[bool]:
        found: list[bool] = (self.index.snapshot().numbers_of(checked_ids(ids)) >= 0).tolist()
        return found

    def frequencies(self, terms: Sequence[str]) -> tuple[list[int], int]:
        snapshot = self.index.snapshot()
        return [term_counts(snapshot, term).df for term in terms], snapshot.corpus.size

    def add(self, documents: DocumentLike | Iterable[DocumentLike]) -> list[str]:
        return self.index.add(documents)

    def delete(self, ids: Words) -> int:
        return self.index.delete(ids)

    def __repr__(self) -> str:
        return f"Engine({self.index!r}, {self.scorer!r})"


def _page(snapshot: Snapshot, query: Any, ranking: Ranking, options: Options) -> Hits:
    docs, scores = ranking
    if options.min_score is not None or options.offset:
        stop = None if options.min_score is None else np.count_nonzero(scores >= options.min_score)
        docs, scores = docs[options.offset : stop], scores[options.offset : stop]
    return Hits(snapshot.ids.take(docs).tolist(), scores.tolist(), docs, snapshot, query)


def _pages(snapshot: Snapshot, queries: Sequence[Any], rankings: Rankings, options: Options) -> list[Hits]:
    docs, scores, counts = rankings
    if options.min_score is not None or options.offset or min(counts, default=0) < docs.shape[1]:
        return [_page(snapshot, *pair, options) for pair in zip(queries, rankings.each(), strict=True)]
    return [*map(Hits, snapshot.ids.take(docs).tolist(), scores.tolist(), docs, [snapshot] * len(docs), queries)]


def _numbers(snapshot: Snapshot, ids: list[str]) -> Docs:
    docs = snapshot.numbers_of(ids)
    if len(docs) and docs.min() < 0:
        raise UsageError(f"the index has no document with the id {ids[int(docs.argmin())]!r}")
    return docs


def _check_frozen(scorer: Scorer) -> None:
    """Weights are cached by scorer, so one that could change would be served stale weights."""
    cls: Any = type(scorer)
    try:
        hash(scorer)
        frozen = cls.__setattr__ is _Frozen.__setattr__ or not (attrs.has(cls) or getattr(scorer, "__dict__", None))
    except TypeError:
        frozen = False
    if not frozen:
        raise PluginError(f"{cls.__name__} must be an @attrs.frozen class with hashable parameters")


@attrs.frozen
class _Frozen:
    pass
