"""Decorators that adjust the scores of the inner ranking, a pool at a time."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal

import attrs

from lexiplug.decorating.adjustment import Adjustment, Place, reorder
from lexiplug.decorating.context import Context
from lexiplug.decorating.decorated import DEEPER, Decorated, ranking_with
from lexiplug.documents import checked_id
from lexiplug.engine.hits import Hits
from lexiplug.engine.queries import QueryLike
from lexiplug.engine.searcher import Decorator, Options, Searcher
from lexiplug.errors import PluginError, UsageError
from lexiplug.plugging.parameters import parameter
from lexiplug.scoring.explanation import Explanation


@attrs.frozen(kw_only=True)
class Reranker(Decorator):
    """Write `adjust`; the core does the ordering, the paging, the filters, the batches and the explanation.

    The inner ranking is cut into consecutive pools of max(`max_candidates`, k) hits, whatever the offset, and each is
    reordered on its own. So every hit that is returned was adjusted, and pages of one size neither repeat nor skip.
    """

    drops: ClassVar[bool] = True
    """Whether a factor may be 0. If not, the pools before the page need not be adjusted to count what stays."""

    max_candidates: int = parameter(50, low=1)

    @abstractmethod
    def adjust(self, pool: Hits, context: Context) -> Adjustment:
        """What becomes of the scores of one pool, which is never empty. It is called from many threads."""

    @property
    def payload_use(self) -> Literal["ignored", "optional", "required"]:
        """If "required", a search that has terms and no payload is refused before the inner engine runs."""
        return "ignored"

    def explain(self, id: str, change: Explanation, context: Context) -> Explanation:
        """The node for what this layer adds to a hit's score. Override it to give `change` parts or details."""
        return change

    def wrap(self, engine: Searcher) -> "Reranked":
        return Reranked(engine, self)


class Reranked(Decorated):
    """The engine of a `Reranker`.

    All the pools of a search come from one run of the inner engine, and so from one snapshot. When that run proves
    too short, a deeper one replaces it.
    """

    def __init__(self, inner: Searcher, reranker: Reranker) -> None:
        super().__init__(inner)
        self.reranker = reranker
        self.name = self.registry.name_of(reranker)
        self.uses_payload = inner.uses_payload or reranker.payload_use != "ignored"

    def run(self, query: QueryLike, options: Options) -> Hits:
        if not self.admits(query, options.payload) or not options.k:
            return self.inner.run(query, attrs.evolve(options, k=0))
        return self._page(query, options, self.inner.run(query, self._whole_pools(options)))

    def run_many(self, queries: Sequence[QueryLike], options: Options) -> list[Hits]:
        if not (options.k and all(self.admits(query, options.payload) for query in queries)):
            return super().run_many(queries, options)
        rankings = self.inner.run_many(queries, self._whole_pools(options))
        return [self._page(query, options, ranking) for query, ranking in zip(queries, rankings, strict=True)]

    def admits(self, query: QueryLike, payload: object) -> bool:
        """Raises if a required payload is missing. For an empty query that is no error, and the answer is False."""
        if payload is not None or self.reranker.payload_use != "required":
            return True
        if self.inner.analyze(query):
            raise UsageError(f"{self.name} requires a payload: pass payload= with the query")
        return False

    def _pool_size(self, options: Options) -> int:
        return max(self.reranker.max_candidates, options.page or options.k)

    def _whole_pools(self, options: Options, depth: int = 0) -> Options:
        """What to ask of the inner engine: whole pools from the top, as far as `depth` or the end of the page."""
        size = self._pool_size(options)
        pools = -(-max(depth, options.offset + options.k, 1) // size)
        return Options(pools * size, 0, options.filter, None, options.payload, size)

    def _page(self, query: QueryLike, options: Options, ranking: Hits) -> Hits:
        size, asked = self._pool_size(options), self._whole_pools(options).k
        skipped = 0 if self.reranker.drops else options.offset // size * size
        start, stop = options.offset - skipped, options.offset - skipped + options.k
        context = Context(self.inner, query, ranking[:size], options.payload)
        places: list[Place] = []
        row = skipped
        while len(places) < stop:
            if row < len(ranking):
                places += self._reorder(ranking[row : row + size], context, row)[1]
                row += size
            elif len(ranking) < asked:
                break
            else:
                earlier, asked = ranking, asked * DEEPER
                ranking = self.inner.run(query, self._whole_pools(options, asked))
                if ranking.origin is not earlier.origin or ranking[:row] != earlier:
                    # The index has changed, so what was adjusted is out of date.
                    context, places, row = attrs.evolve(context, hits=ranking[:size]), [], skipped
        return _as_hits(ranking, places[start:stop], options.min_score)

    def _reorder(self, pool: Hits, context: Context, first_row: int) -> tuple[Adjustment, list[Place]]:
        adjustment = self.reranker.adjust(pool, context)
        places = reorder(pool, adjustment, first_row, self.name)
        if len(places) < len(pool) and not self.reranker.drops:
            raise PluginError(f"{self.name} gave a factor of 0, but declares drops = False")
        return adjustment, places

    def run_explain(self, id: str, query: QueryLike, options: Options) -> Explanation:
        id, size, admitted = checked_id(id), self._pool_size(options), self.admits(query, options.payload)
        asked = self._whole_pools(options)
        inner = self.inner.run_explain(id, query, asked)
        # An adjustment may depend on the rest of the pool, so the document is found where a search finds it.
        ranking = ranking_with(id, self.inner, query, asked) if admitted and inner.matched else None
        if ranking is None:
            return self._no_hit(inner.details.get("reason", "the inner engine does not return the document"))
        start, row = ranking.ids.index(id) // size * size, ranking.ids.index(id) % size
        context = Context(self.inner, query, ranking[:size], options.payload)
        adjustment, places = self._reorder(ranking[start : start + size], context, start)
        for hit in _as_hits(ranking, places, None):
            if hit.id == id:
                change = Explanation(f"({self.name})", hit.score - inner.score, details=adjustment.details_of(row))
                parts = inner, self.reranker.explain(id, change, context)
                return Explanation(self.name, hit.score, parts, {"rank_before": start + row + 1})
        return self._no_hit(f"{self.name} drops the document")

    def _no_hit(self, reason: str) -> Explanation:
        return Explanation(self.name, 0.0, details={"reason": reason}, matched=False)

    def __repr__(self) -> str:
        return f"{self.inner!r}.wrap({self.reranker!r})"


def _as_hits(ranking: Hits, places: list[Place], min_score: float | None) -> Hits:
    if min_score is not None:
        # An unmatched 0 is no score, and must not outlast the matches that score below it.
        places = [place for place in places if not place[0] and -place[1] >= min_score]
    if not places:
        return ranking[:0]
    unmatched, negated, ids, rows = zip(*places, strict=True)
    matched = [not flag for flag in unmatched] if any(unmatched) else None
    scores = [-score for score in negated]
    return Hits(list(ids), scores, ranking.numbers.take(rows), ranking.origin, ranking.query, matched)
