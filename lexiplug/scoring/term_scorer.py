"""Scorers that are a sum over terms: write `weigh`, and the core does the rest."""

import functools
from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from lexiplug import formulas
from lexiplug.arrays import NO_DOCS, NO_FLOATS, Docs, Floats, Mask, read_only
from lexiplug.errors import PluginError
from lexiplug.index.statistics import CorpusStats
from lexiplug.index.store import Snapshot
from lexiplug.scoring.postings import Postings, read_postings, select_postings
from lexiplug.scoring.query import Query, owned
from lexiplug.scoring.scorer import Scorer
from lexiplug.scoring.sums import Sum, TermWeights, is_small

_UNUSED = TermWeights(NO_DOCS, NO_FLOATS)


class TermScorer(Scorer):
    """score(d) = finish(Σ query weight · (`weigh` if d holds the term, else `absent`) + `document_term`).

    Only `weigh` is required. It runs once per term and snapshot, and the weights are cached. They may be negative
    and need not be monotone, for pruning is based on the weights themselves. Terms that the corpus lacks add nothing.
    """

    __slots__ = ()

    weighs_repeats: ClassVar[bool] = False
    """If true, `weigh` reads `postings.query_weight`, and the core does not multiply by it."""

    @abstractmethod
    def weigh(self, postings: Postings, corpus: CorpusStats) -> Floats:
        """The term's weight in each document that holds it. One element must not depend on the others."""

    def idf(self, postings: Postings, corpus: CorpusStats) -> float:
        """The idf that explanations show. Override it if the formula has another."""
        return formulas.idf(postings.df, corpus.size)

    def statistics(self, postings: Postings, corpus: CorpusStats) -> dict[str, float]:
        """The term's corpus-wide figures that explanations show. Override it if the formula has no idf."""
        return {"df": postings.df, "idf": float(self.idf(postings, corpus))}

    def keeps(self, postings: Postings, corpus: CorpusStats) -> Mask | None:
        """Which postings count. The others are not weighed and make no match. None keeps all."""
        return None

    def absent(self, postings: Postings, corpus: CorpusStats) -> float:
        """The term's weight in a document that lacks it, from `postings.df` and `.cf`: a language model's floor."""
        return 0.0

    def document_term(self, length: Floats, query: Query) -> Floats | float:
        """What is added once to a document, for each of the snapshot's distinct lengths. It may read the query."""
        return 0.0

    def finish(self, totals: Floats) -> Floats:
        """A last step, element by element, that never reverses an order: rounding to float32, say."""
        return totals

    def as_sum(self, query: Query) -> Sum:
        snapshot, weights = query.snapshot, query.weights
        table = snapshot.cache.table(self)
        scales = [*weights.values()]
        if self.weighs_repeats:
            terms = [table.get(key) or _weigh(self, snapshot, *key) for key in weights.items()]
            scales = [1.0] * len(scales)
        else:
            try:
                terms = [*map(table.__getitem__, weights)]
            except KeyError:
                terms = [table.get(term) or _weigh(self, snapshot, term) for term in weights]
            if scales and min(scales) < 0:
                terms = [term.negated(snapshot) if by < 0 else term for term, by in zip(terms, scales, strict=True)]
                scales = [*map(abs, scales)]
        tame = not snapshot.cache.saw_wild_weights or all(term.tame for term in terms)
        extras = extras_of(type(self))
        if not extras:
            return Sum(snapshot, terms, scales, 0.0, None, tame)
        offset: Floats | float = 0.0
        if "absent" in extras:
            for term, by in zip(terms, scales, strict=True):
                offset += by * term.absent
        if "document_term" in extras and snapshot.corpus.token_count:
            offset = document_terms(self, query) + offset
        return Sum(
            snapshot, terms, scales, offset, self.finish if "finish" in extras else None, tame and is_small(offset)
        )

    def candidates(self, query: Query) -> Docs:
        return self.as_sum(query).holders()

    def matches(self, query: Query, docs: Docs) -> Mask:
        return self.as_sum(query).holds(docs)

    def score(self, query: Query, docs: Docs) -> Floats:
        return self.as_sum(query).evaluate(docs)


@functools.cache
def extras_of(cls: type) -> frozenset[str]:
    names = ("absent", "document_term", "finish")
    return frozenset(name for name in names if getattr(cls, name) is not getattr(TermScorer, name))


@np.errstate(all="ignore")
def document_terms(scorer: TermScorer, query: Query) -> Floats | float:
    lengths = query.snapshot.length_classes.lengths
    values = scorer.document_term(lengths, query)
    if isinstance(values, float):
        return values
    return as_scores(values, len(lengths), scorer, "document_term")


def term_weights(scorer: TermScorer, snapshot: Snapshot, term: str) -> TermWeights | None:
    """None for a term that the corpus lacks."""
    weights = snapshot.cache.table(scorer).get(term) or _weigh(scorer, snapshot, term)
    return None if weights is _UNUSED else weights


def _weigh(scorer: TermScorer, snapshot: Snapshot, term: str, query_weight: float = 1.0) -> TermWeights:
    weights, size = _UNUSED, len(term)
    counts = snapshot.counts(term)
    if counts is not None:
        corpus, docs = snapshot.corpus, counts.docs
        postings = read_postings(snapshot, term, counts, scorer.needs, query_weight)
        # A score that is not finite is reported by the engine, with the scorer's name, and not by numpy.
        with np.errstate(all="ignore"):
            absent = float(scorer.absent(postings, corpus))
            kept = scorer.keeps(postings, corpus) if len(docs) else None
            if kept is not None and not kept.all():
                docs, postings = docs[kept], select_postings(postings, kept.nonzero()[0])
            values = as_scores(scorer.weigh(postings, corpus), len(docs), scorer, "weigh") if len(docs) else NO_FLOATS
            values = values - absent if absent else values
        weights = TermWeights.of(np.ascontiguousarray(docs, np.int32), read_only(values), absent)
        size += values.nbytes + owned(docs)
        if not weights.tame:
            snapshot.cache.saw_wild_weights = True
    snapshot.cache.put(scorer, (term, query_weight) if scorer.weighs_repeats else term, weights, size)
    return weights


def as_scores(values: Any, count: int, scorer: Scorer, method: str) -> Floats:
    """What a plugin returned, as a contiguous float64 array of its own. One number stands for every element."""
    scores = np.asarray(values)
    if scores.dtype is NO_FLOATS.dtype and scores.shape == (count,) and scores.base is None:
        return scores
    if scores.dtype.kind not in "fiub" or scores.shape not in ((), (count,)):
        got = f"{scores.dtype} of shape {scores.shape}" if scores.dtype != object else repr(values)[:60]
        raise PluginError(f"{type(scorer).__name__}.{method} must return {count} numbers in one array, not {got}")
    return np.array(np.broadcast_to(scores, count), np.float64)
