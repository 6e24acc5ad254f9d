import attrs

import lexiplug


@attrs.frozen
class Brief(lexiplug.Reranker):
    neutral = ({"factor": 1},)

    factor: float = lexiplug.parameter(3.0, low=0)

    def adjust(self, pool, context):
        return lexiplug.Adjustment(multiply=[self.factor if "oat" in hit.document.text else 1 for hit in pool])


def _with(**methods):
    """A `wrap` whose engine has these methods in place of its own."""
    engine = type("Broken", (lexiplug.Reranked,), methods)
    return lambda self, inner: engine(inner, self)


def _changing(**changes):
    """A `wrap` whose engine searches with other options than it was given."""

    def run(self, query, options):
        return _run(self, query, attrs.evolve(options, **changes))

    return _with(run=run)


_run = lexiplug.Reranked.run


@attrs.frozen
class NeverNeutral(Brief):
    breaks = "neutral-settings"

    def adjust(self, pool, context):
        return attrs.evolve(super().adjust(pool, context), add=1e-9)


@attrs.frozen
class NeutralOnlyAboveZero(Brief):
    breaks = "neutral-settings"

    def adjust(self, pool, context):
        return attrs.evolve(super().adjust(pool, context), scores=[abs(score) for score in pool.scores])


@attrs.frozen
class AddsAWordInSecret(Brief):
    breaks = "no-new-documents"
    wrap = _with(run=lambda self, query, options: _run(self, [*self.analyze(query), "moss"], options))


@attrs.frozen
class ForgetsToSort(Brief):
    breaks = "pool-order"

    def _broken_run(self, query, options):
        hits = self.inner.run(query, options)
        return hits.take(range(len(hits)), [hit.score + 5 * ("oat" in hit.document.text) for hit in hits])

    wrap = _with(run=_broken_run)


@attrs.frozen
class PoolGrowsWithTheOffset(Brief):
    breaks = "paging"
    wrap = _with(run=lambda self, query, o: _run(self, query, attrs.evolve(o, page=o.offset + o.k)))


@attrs.frozen
class StopsAfterOnePool(Brief):
    breaks = "paging"

    def _broken_run(self, query, options):
        first = _run(self, query, attrs.evolve(options, k=max(self.reranker.max_candidates, options.k), offset=0))
        return first[options.offset : options.offset + options.k]

    wrap = _with(run=_broken_run)


@attrs.frozen
class IgnoresMinScore(Brief):
    breaks = "k-and-min-score"
    wrap = _changing(min_score=None)


@attrs.frozen
class ReturnsTheWholePool(Brief):
    breaks = "k-and-min-score"
    wrap = _changing(k=50)


@attrs.frozen
class ExplainsTheInnerScore(Brief):
    breaks = "explanation-total"
    wrap = _with(run_explain=lambda self, *arguments: self.inner.run_explain(*arguments))


@attrs.frozen
class HidesItsShare(Brief):
    breaks = "explanation-total"

    def explain(self, id, change, context):
        return attrs.evolve(change, score=0)


@attrs.frozen
class DropsTheFilter(Brief):
    breaks = "filters"
    wrap = _changing(filter=None)


@attrs.frozen
class SwallowsDeletes(Brief):
    breaks = "writes"
    wrap = _with(delete=lambda self, ids: 1)


@attrs.frozen
class KeepsThePayload(Brief):
    breaks = "payloads"
    wrap = _changing(payload=None)


@attrs.frozen
class PlainBatches(Brief):
    breaks = "batches"
    wrap = _with(run_many=lambda self, *arguments: self.inner.run_many(*arguments))


@attrs.frozen
class FallsOffWithTheScorer(Brief):
    breaks = "scorer-change"
    wrap = _with(with_scorer=lambda self, scorer: self.inner.with_scorer(scorer))
