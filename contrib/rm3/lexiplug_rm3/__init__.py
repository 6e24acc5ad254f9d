"""RM3 pseudo-relevance feedback: search, take the best terms of the first hits, and search again with them added.

Lavrenko and Croft, "Relevance-Based Language Models", 2001; Abdul-Jaleel et al., "UMass at TREC 2004".

    P(t|R) ∝ Σ_d P(d|q) · tf/|d|, over the first hits, cut to its best terms
    weight(t) = λ·weight in the query + (1 - λ)·|q|·P(t|R)
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

import attrs

import lexiplug

_LOOKUP_BATCH = 32


@attrs.frozen
class RM3(lexiplug.Decorator):
    """Adds `terms` terms from the first `documents` hits to the query, which keeps `original_weight` of the whole.

    A term is too common to add if it is in more than `max_df` of the corpus, and in more than `documents` documents.
    """

    rewrites_query: ClassVar[bool] = True
    neutral: ClassVar[tuple[Mapping[str, object], ...]] = ({"original_weight": 1},)

    documents: int = lexiplug.parameter(10, low=1)
    terms: int = lexiplug.parameter(10, low=1)
    original_weight: float = lexiplug.parameter(0.5, low=0, high=1)
    max_df: float = lexiplug.parameter(0.1, low=0, high=1)

    def wrap(self, engine: lexiplug.Searcher) -> "Expanded":
        return Expanded(engine, self)


class Expanded(lexiplug.Decorated):
    def __init__(self, inner: lexiplug.Searcher, settings: RM3) -> None:
        super().__init__(inner)
        self.settings = settings

    def run(self, query: lexiplug.QueryLike, options: lexiplug.Options) -> lexiplug.Hits:
        return self.run_many([query], options)[0]

    def run_many(self, queries: Sequence[lexiplug.QueryLike], options: lexiplug.Options) -> list[lexiplug.Hits]:
        return self.inner.run_many([*map(self._rewrite, queries, self._expansions(queries, options))], options)

    def run_explain(self, id: str, query: lexiplug.QueryLike, options: lexiplug.Options) -> lexiplug.Explanation:
        (expansion,) = self._expansions([query], options)
        inner = self.inner.run_explain(id, self._rewrite(query, expansion), options)
        details = {"expansion": {term: round(share, 4) for term, share in expansion.items()}}
        return lexiplug.Explanation("rm3", inner.score, [inner], details, inner.matched)

    def _expansions(self, queries: Sequence[lexiplug.QueryLike], options: lexiplug.Options) -> list[dict[str, float]]:
        """P(t|R) for each query. The first pass is filtered too, so no excluded document lends its words."""
        if self.settings.original_weight == 1:
            return [{} for _ in queries]
        first = lexiplug.Options(self.settings.documents, filter=options.filter, payload=options.payload)
        return [self._best_terms(self._relevance_model(hits)) for hits in self.inner.run_many(queries, first)]

    def _relevance_model(self, hits: lexiplug.Hits) -> dict[str, float]:
        model: defaultdict[str, float] = defaultdict(float)
        matches = [hit for hit in hits if hit.matched]
        for hit, likelihood in zip(matches, _likelihoods([hit.score for hit in matches]), strict=True):
            document, counts = hit.document, Counter[str]()
            for content in (document.text, *document.fields.values()):
                counts.update(self.analyzer.terms(content) if isinstance(content, str) else content)
            scale = likelihood / max(counts.total(), 1)
            for term, count in counts.items():
                model[term] += scale * count
        return model

    def _best_terms(self, model: dict[str, float]) -> dict[str, float]:
        ranked = sorted(sorted(filter(model.__getitem__, model)), key=model.__getitem__, reverse=True)
        best = list(itertools.islice(self._uncommon(ranked), self.settings.terms))
        total = sum(model[term] for term in best)
        return {term: model[term] / total for term in best}

    def _uncommon(self, terms: list[str]) -> Iterator[str]:
        for start in range(0, len(terms), _LOOKUP_BATCH):
            batch = terms[start : start + _LOOKUP_BATCH]
            frequencies, size = self.frequencies(batch)
            most = max(self.settings.max_df * size, self.settings.documents)
            yield from (term for term, df in zip(batch, frequencies, strict=True) if df <= most)

    def _rewrite(self, query: lexiplug.QueryLike, expansion: dict[str, float]) -> lexiplug.QueryLike:
        if not expansion:
            return query
        original, kept = self.analyze(query), self.settings.original_weight
        weights = {term: kept * weight for term, weight in original.items()}
        added = (1 - kept) * sum(map(abs, original.values()))
        for term, share in expansion.items():
            weights[term] = weights.get(term, 0.0) + added * share
        return lexiplug.Terms(weights)


def _likelihoods(scores: list[float]) -> list[float]:
    """P(d|q), up to a factor. Positive scores stand for themselves; others are taken as log-probabilities."""
    if min(scores, default=1) > 0:
        return scores
    top = max(scores)
    return [math.exp(score - top) for score in scores]


@lexiplug.hookimpl
def lexiplug_engine_decorators() -> dict[str, type[lexiplug.Decorator]]:
    return {"rm3": RM3}
