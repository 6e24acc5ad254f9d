"""The laws of an executor, tested on sums whose weights are hard to prune."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import attrs
import numpy as np
from hypothesis.strategies import SearchStrategy

from lexiplug.arrays import Floats, Mask
from lexiplug.conformance import strategies
from lexiplug.conformance.corpora import LARGE_SEARCHES, MIXED, Corpus, allowing, large_corpus
from lexiplug.conformance.laws import Case, Target, expect, expect_equal, expect_scores, law
from lexiplug.conformance.threads import in_threads
from lexiplug.engine.queries import QueryLike, analyze_query
from lexiplug.execution.executor import Executor, Ranking
from lexiplug.execution.lexicon import Lexicon
from lexiplug.formulas import idf
from lexiplug.index.statistics import CorpusStats
from lexiplug.scoring.postings import Postings
from lexiplug.scoring.query import Query
from lexiplug.scoring.sums import Sum
from lexiplug.scoring.term_scorer import TermScorer

_WEIGHTS: Mapping[str, Callable[[Floats], Floats]] = {
    "ordinary": lambda weights: weights,
    "all equal": np.ones_like,
    "of both signs": lambda weights: np.sin(40 * weights),
    "negative": np.negative,
    "zero": np.zeros_like,
    "equal in float32": lambda weights: 1 + 1e-12 * weights,
    "tiny": lambda weights: 1e-60 * weights,
    "huge": lambda weights: 1e60 * weights,
    "of all sizes": lambda weights: 10 ** (12 * np.sin(40 * weights)),
}
_OFFSETS: Mapping[str, Callable[[Floats], Floats | float]] = {
    "none": lambda lengths: 0.0,
    "constant": lambda lengths: -7.3,
    "by length": lambda lengths: -np.log1p(lengths),
    "so large that sums tie": lambda lengths: 1e15,
}


@attrs.frozen
class _Weights(TermScorer):
    weights: str

    def weigh(self, postings: Postings, corpus: CorpusStats) -> Floats:
        ordinary = idf(postings.df, corpus.size) * postings.tf / (postings.tf + 0.3 + 0.1 * postings.length)
        return _WEIGHTS[self.weights](ordinary)


@attrs.frozen
class Formula(_Weights):
    offset: str

    def document_term(self, length: Floats, query: Query) -> Floats | float:
        return _OFFSETS[self.offset](length)


_FORMULAS = [Formula(weights, offset) for offset, weights in itertools.product(_OFFSETS, _WEIGHTS)]


def _plan(formula: TermScorer, corpus: Corpus, query: QueryLike) -> Sum:
    return formula.as_sum(Query(corpus.index.snapshot(), analyze_query(query, corpus.index.analyzer)))


def _ready(executor: Executor) -> Executor:
    expect(executor.prepare(wait=True), "prepare(wait=True)", True, False)
    return executor


def _hits(plan: Sum, ranking: Ranking) -> dict[str, float]:
    docs, scores = ranking
    expect_equal("the types of the ranking's arrays", ["int32", "float64"], [docs.dtype.name, scores.dtype.name])
    expect_equal("the number of distinct documents", len(docs), len(set(docs.tolist())))
    return dict(zip(plan.snapshot.ids[docs].tolist(), scores.tolist(), strict=True))


def _sorted_in_full(plan: Sum, k: int, allowed: Mask | None) -> dict[str, float]:
    """The oracle shares no selection with any executor, the exhaustive one included."""
    docs = plan.holders()
    docs = docs if allowed is None else docs[allowed[docs]]
    scores = plan.evaluate(docs)
    order = np.lexsort((plan.snapshot.id_order[docs], -scores))[:k]
    return _hits(plan, (docs[order], scores[order]))


def _searches(target: Target, *, large: bool = False) -> dict[str, SearchStrategy[Any]]:
    return {
        "executor": strategies.instances(target),
        "formula": strategies.one_of(_FORMULAS),
        "corpus": strategies.one_of([large_corpus()]) if large else strategies.corpora(30),
        "query": strategies.large_queries() if large else strategies.queries(),
        "k": strategies.depths(),
        "allow_every": strategies.strides(),
    }


def _edge_searches(target: Target, corpus: Corpus) -> Iterator[Case]:
    for executor, formula, (query, k, stride) in itertools.product(target.instances, _FORMULAS, LARGE_SEARCHES):
        search = {"corpus": corpus, "query": query, "k": k, "allow_every": stride}
        yield {"executor": executor, "formula": formula, **search}


def _expect_top(
    executor: Executor, formula: Formula, corpus: Corpus, query: QueryLike, k: int, allow_every: int
) -> None:
    plan, k = _plan(formula, corpus, query), min(k, len(corpus.documents))
    expected = _sorted_in_full(plan, k, allowing(plan.snapshot, allow_every))
    expect_scores(
        "the hits", expected, _hits(plan, _ready(executor).top(plan, k, allowing(plan.snapshot, allow_every)))
    )


@law(cases=_searches, edges=lambda target: _edge_searches(target, MIXED))
def exact_top(target: Target, **search: Any) -> None:
    """`top` gives the best k allowed matches, by score and then by id, with the bits of `plan.evaluate`."""
    _expect_top(**search)


@law(cases=lambda target: _searches(target, large=True), edges=lambda target: _edge_searches(target, large_corpus()))
def exact_pruning(target: Target, **search: Any) -> None:
    """`top` is as exact on a corpus large enough to be pruned, and to span several windows."""
    _expect_top(**search)


def _batches(target: Target) -> Mapping[str, SearchStrategy[Any]]:
    searches = _searches(target, large=True)
    return {"queries": strategies.batches(searches.pop("query")), **searches}


@law(cases=_batches)
def batch_parity(
    target: Target,
    executor: Executor,
    formula: Formula,
    corpus: Corpus,
    queries: Sequence[QueryLike],
    k: int,
    allow_every: int,
) -> None:
    """`top_many` gives what `top` gives for each plan."""
    plans, allowed = (
        [_plan(formula, corpus, query) for query in queries],
        allowing(corpus.index.snapshot(), allow_every),
    )
    rankings = _ready(executor).top_many(plans, k, allowed)
    expect_equal("the number of rankings", len(plans), len(rankings))
    for query, plan, ranking in zip(queries, plans, rankings, strict=True):
        expect_scores(f"the hits for {query!r}", _hits(plan, executor.top(plan, k, allowed)), _hits(plan, ranking))


@attrs.frozen
class _Floored(_Weights):
    def absent(self, postings: Postings, corpus: CorpusStats) -> float:
        return -0.1 * idf(postings.df, corpus.size)


@attrs.frozen
class _FlooredFormula(Formula, _Floored):
    pass


@law(cases=_batches, applies=lambda target: target.cls.tallier is not Executor.tallier)
def tally_parity(
    target: Target,
    executor: Executor,
    formula: Formula,
    corpus: Corpus,
    queries: Sequence[QueryLike],
    k: int,
    allow_every: int,
) -> None:
    """A tally of a text's terms gives the hits of the text's sum, alone and in a batch."""
    snapshot, floored = corpus.index.snapshot(), _FlooredFormula(formula.weights, formula.offset)
    allowed, texts = allowing(snapshot, allow_every), [query for query in queries if isinstance(query, str)]
    plain = _Floored(formula.weights)
    alone, together = (Lexicon.of(scorer, _ready(executor), snapshot.analyzer) for scorer in (floored, plain))
    found: list[tuple[TermScorer, str, Ranking | None]] = [
        (floored, text, alone.top(snapshot, text, k, allowed) if alone else None) for text in texts
    ]
    if together and (batch := together.top_many(snapshot, texts, k, allowed)):
        expect_equal("the number of rankings", len(texts), len(batch.counts))
        found += zip(itertools.repeat(plain), texts, batch.each())
    for scorer, text, ranking in found:
        if ranking is not None:
            plan = _plan(scorer, corpus, text)
            expect_scores(f"the hits for {text!r}", _sorted_in_full(plan, k, allowed), _hits(plan, ranking))


@law(cases=_searches)
def plan_unchanged(
    target: Target, executor: Executor, formula: Formula, corpus: Corpus, query: QueryLike, k: int, allow_every: int
) -> None:
    """A search changes neither the plan, whose weights other searches share, nor the filter."""
    plan = _plan(formula, corpus, query)
    allowed = allowing(plan.snapshot, allow_every)

    def inputs() -> dict[str, object]:
        terms = [(term.docs.tolist(), term.weights.tolist(), term.low, term.high) for term in plan.terms]
        return {"terms": terms, "scales": [*plan.scales], "offset": repr(plan.offset), "filter": repr(allowed)}

    before = inputs()
    _ready(executor).top(plan, min(k, len(corpus.documents)), allowed)
    for name, after in inputs().items():
        expect_equal(f"the {name}", before[name], after)


@law(edges=lambda target: ({"executor": executor, "corpus": large_corpus()} for executor in target.instances))
def thread_safety(target: Target, executor: Executor, corpus: Corpus) -> None:
    """Searches from many threads at once give what they give one at a time."""
    jobs = [[_plan(formula, corpus, query) for formula in _FORMULAS[:5]] * 3 for query, *_ in LARGE_SEARCHES]
    _ready(executor)
    found = in_threads(lambda plans: [executor.top(plan, 10, None) for plan in plans], jobs)
    for plan, ranking in zip(itertools.chain(*jobs), itertools.chain(*found), strict=True):
        expect_scores("the hits in a thread", _hits(plan, executor.top(plan, 10, None)), _hits(plan, ranking))


LAWS = (exact_top, exact_pruning, batch_parity, tally_parity, plan_unchanged, thread_safety)
