"""The interface that every engine has: the plain one, a decorated one, or one over shards."""

import math
import numbers
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

import attrs

from lexiplug.analysis.analyzer import Analyzer
from lexiplug.documents import DocumentLike
from lexiplug.engine.filters import Filter, Words
from lexiplug.engine.hits import Hits
from lexiplug.engine.queries import QueryLike, Terms
from lexiplug.engine.threads import map_in_threads
from lexiplug.engine.where import Where
from lexiplug.errors import UsageError
from lexiplug.plugging.component import Component
from lexiplug.plugging.registry import Registry
from lexiplug.scoring.explanation import Explanation
from lexiplug.scoring.scorer import Scorer


@attrs.define
class Options:
    """The checked options of a search, as they pass from engine to engine. Change a copy, with `attrs.evolve`."""

    k: int = 10
    offset: int = 0
    filter: Filter | None = None
    min_score: float | None = None
    payload: Any = None
    page: int | None = None
    """Set when the k hits stand for several pages of this size, so that a reranker cuts the pools of that size."""

    @classmethod
    def of(
        cls,
        k: int = 10,
        offset: int = 0,
        where: Where | None = None,
        ids: Words | None = None,
        require: Words = (),
        exclude: Words = (),
        phrases: Words = (),
        min_score: float | None = None,
        payload: Any = None,
    ) -> "Options":
        """From the arguments of `search`."""
        if not (type(k) is type(offset) is int and k >= 0 and offset >= 0):
            k, offset = _count(k, "k"), _count(offset, "offset")
        if min_score is not None and (not isinstance(min_score, numbers.Real) or math.isnan(min_score)):
            raise UsageError(f"min_score must be a number; got {min_score!r}")
        filtered = where is not None or ids is not None or require or exclude or phrases
        return cls(
            k, offset, Filter.of(where, ids, require, exclude, phrases) if filtered else None, min_score, payload
        )


def _count(value: Any, name: str, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise UsageError(f"{name} must be a whole number, at least {least}; got {value!r}")
    return operator.index(value)


class Searcher(ABC):
    """An engine. It never changes, though its index may, and it can be searched from many threads."""

    registry: Registry

    uses_payload: bool = False
    """Whether any layer reads the `payload` of a search."""

    batch_size: int = 32
    """The most queries that `search_many` hands to one `run_many`. An engine that pays for each call raises it."""

    def search(
        self,
        query: QueryLike,
        k: int = 10,
        *,
        offset: int = 0,
        where: Where | None = None,
        ids: Words | None = None,
        require: Words = (),
        exclude: Words = (),
        phrases: Words = (),
        min_score: float | None = None,
        payload: Any = None,
    ) -> Hits:
        """The best k matches after the first `offset`, by score descending and then id ascending.

        `where` (conditions on metadata), `ids` (the allowed ones), `require` and `exclude` (words) and `phrases`
        filter before the top k is taken, and change no score. `payload` is handed to decorators.
        """
        return self.run(query, Options.of(k, offset, where, ids, require, exclude, phrases, min_score, payload))

    def search_many(self, queries: Iterable[QueryLike], k: int = 10, *, threads: int = 1, **options: Any) -> list[Hits]:
        """`search` for each query, with the same options."""
        if isinstance(queries, str | Mapping | Terms):
            raise UsageError("search_many takes a list of queries; for one query, use search")
        checked, every = Options.of(k, **options), list(queries)
        size = self.batch_size
        if _count(threads, "threads", 1) > 1:
            size = max(1, min(size, len(every) // (4 * threads)))
        batches = [every[start : start + size] for start in range(0, len(every), size)]
        found = map_in_threads(lambda batch: self.run_many(batch, checked), batches, threads)
        return [hits for batch in found for hits in batch]

    def explain(self, id: str, query: QueryLike, k: int = 10, **options: Any) -> Explanation:
        """A document's score as a tree, whose root is the hit's score; 0 and unmatched if it is no hit.

        It takes the options of `search`, which matter to decorators that look at the whole ranking.
        """
        return self.run_explain(id, query, Options.of(k, **options))

    def wrap(self, decorator: "str | Decorator", /, **parameters: Any) -> "Searcher":
        """A new engine around this one."""
        made: Decorator = self.registry.create("decorator", decorator, **parameters)
        return made.wrap(self)

    @abstractmethod
    def run(self, query: QueryLike, options: Options) -> Hits:
        """`search`, with its options checked."""

    def run_many(self, queries: Sequence[QueryLike], options: Options) -> list[Hits]:
        return [self.run(query, options) for query in queries]

    @abstractmethod
    def run_explain(self, id: str, query: QueryLike, options: Options) -> Explanation:
        """`explain`, with its options checked."""

    @abstractmethod
    def score(
        self,
        ids: Words | Hits,
        query: QueryLike,
        *,
        scorer: str | Scorer | None = None,
        background: bool = False,
    ) -> Hits:
        """The scorer's scores of chosen documents, in the order given, for reranking and features.

        `hits.matched` says which of them match. The others score 0, or with `background` what the formula gives
        them. Passing hits reads the snapshot that they came from. An unknown id is an error.
        """

    @abstractmethod
    def analyze(self, query: QueryLike) -> Mapping[str, float]:
        """The terms of a query, with their weights."""

    @property
    @abstractmethod
    def analyzer(self) -> Analyzer: ...

    @property
    @abstractmethod
    def scorer(self) -> Scorer: ...

    @abstractmethod
    def with_scorer(self, scorer: str | Scorer) -> "Searcher":
        """The same engine, decorators and all, with another scorer."""

    @abstractmethod
    def contains(self, ids: Words) -> list[bool]:
        """Which of the ids are those of live documents."""

    @abstractmethod
    def frequencies(self, terms: Sequence[str]) -> tuple[list[int], int]:
        """How many live documents hold each of these analyzed terms, and how many there are in all."""

    @abstractmethod
    def add(self, documents: DocumentLike | Iterable[DocumentLike]) -> list[str]:
        """Add to the index, and return the ids."""

    @abstractmethod
    def delete(self, ids: Words) -> int:
        """Delete from the index, and return how many documents there were."""


class Decorator(Component, ABC):
    """The settings of an engine around an engine. Most adjust scores, and subclass `Reranker`.

    The engine keeps every promise of `search` and `explain`, passes on writes, filters and payloads, and returns no
    document that the inner engine rejects. Subclass `Decorated` to have the forwarding done.
    """

    __slots__ = ()
    kind: ClassVar[str] = "decorator"

    neutral: ClassVar[tuple[Mapping[str, object], ...]] = ()
    """Sets of parameters with which it changes nothing: a claim that the conformance kit tests."""

    rewrites_query: ClassVar[bool] = False
    """If true, it may return documents that the original query does not match. Filters still hold."""

    example_payload: ClassVar[Any] = {}
    """The payload of the conformance kit's searches."""

    @abstractmethod
    def wrap(self, engine: Searcher) -> Searcher: ...
