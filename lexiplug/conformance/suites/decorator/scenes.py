"""The cases that decorator laws share: a decorator over some engine, a corpus, a query and a page size."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import attrs
import numpy as np
from hypothesis.strategies import SearchStrategy

from lexiplug.arrays import Floats
from lexiplug.conformance import strategies
from lexiplug.conformance.corpora import MIXED, WORDS, Corpus
from lexiplug.conformance.laws import Case, Target, expect
from lexiplug.conformance.variants import varied
from lexiplug.decorating.adjustment import Adjustment
from lexiplug.decorating.context import Context
from lexiplug.decorating.reranker import Reranker
from lexiplug.engine.engine import DEFAULT_SCORER, Engine
from lexiplug.engine.hits import Hits
from lexiplug.engine.queries import QueryLike
from lexiplug.engine.searcher import Decorator, Searcher
from lexiplug.index.statistics import CorpusStats
from lexiplug.index.store import Store
from lexiplug.scoring.postings import Postings
from lexiplug.scoring.scorer import Scorer
from lexiplug.scoring.term_scorer import TermScorer


@attrs.frozen
class NegativeScores(TermScorer):
    """A language model, as a scorer whose matches score below 0."""

    def weigh(self, postings: Postings, corpus: CorpusStats) -> Floats:
        return np.log(0.5 * postings.tf / postings.length + 0.1)

    def absent(self, postings: Postings, corpus: CorpusStats) -> float:
        return float(np.log(0.1))


@attrs.frozen
class Shuffle(Reranker):
    """Another layer to stack with: it drops some hits and reorders the rest, by id."""

    def adjust(self, pool: Hits, context: Context) -> Adjustment:
        return Adjustment(multiply=[(1, 3, 0.5, 0, 2)[sum(name.encode()) % 5] for name in pool.ids])


SCORERS: tuple[str | Scorer, ...] = (DEFAULT_SCORER, NegativeScores())
STACKS = ("alone", "over Shuffle", "under Shuffle")
SEVERAL_POOLS = Corpus.of(
    (" ".join(["plum", *words]) for words in itertools.product(WORDS, repeat=3)),
    "125 documents: 'plum', and then every three of the words " + ", ".join(WORDS),
)
_SHUFFLE = Shuffle(max_candidates=3)


def scenes(target: Target) -> Mapping[str, SearchStrategy[Any]]:
    def small_pools(decorator: Decorator) -> SearchStrategy[Decorator]:
        return strategies.one_of([varied(target, decorator, {"max_candidates": size}) for size in (3, 1, 50)])

    instances = strategies.instances(target)
    return {
        "decorator": instances.flatmap(small_pools) if "max_candidates" in dir(target.cls) else instances,
        "scorer": strategies.one_of(SCORERS),
        "stack": strategies.one_of(STACKS),
        "corpus": strategies.corpora(),
        "query": strategies.queries(longest=3),
        "k": strategies.one_of([2, 1, 3, 5]),
    }


def edge_scenes(target: Target) -> Iterator[Case]:
    for decorator, scorer in itertools.product(target.instances, SCORERS):
        case = {"decorator": decorator, "scorer": scorer, "stack": "alone", "query": "plum fig"}
        yield case | {"corpus": MIXED, "k": 2}
        yield from (case | {"corpus": SEVERAL_POOLS, "k": 20, "stack": stack} for stack in STACKS)


@attrs.frozen
class Scene:
    target: Target
    decorator: Decorator
    scorer: str | Scorer
    stack: str
    corpus: Corpus
    query: QueryLike
    k: int

    def inner(self, index: Store | None = None) -> Searcher:
        """What the decorator wraps."""
        store = self.corpus.index if index is None else index
        plain = Engine(store, self.scorer, executor="numpy", registry=self.target.registry)
        return plain.wrap(_SHUFFLE) if self.stack == "over Shuffle" else plain

    def engine(self, inner: Searcher | None = None) -> Searcher:
        """The whole stack."""
        decorated = (inner or self.inner()).wrap(self.decorator)
        return decorated.wrap(_SHUFFLE) if self.stack == "under Shuffle" else decorated

    @property
    def other_scorer(self) -> str | Scorer:
        return next(scorer for scorer in SCORERS if scorer != self.scorer)

    @property
    def payload(self) -> Any:
        return self.decorator.example_payload

    def search(self, engine: Searcher, **options: Any) -> Hits:
        return engine.search(self.query, **{"k": self.k, "payload": self.payload, **options})

    def everything(self, engine: Searcher, **options: Any) -> Hits:
        """One page, and so one pool, that holds the whole ranking."""
        return self.search(engine, k=len(self.corpus.documents) + 1, **options)

    def pages(self, engine: Searcher, **options: Any) -> Iterator[Hits]:
        """The pages up to the first that is empty."""
        for offset in range(0, len(self.corpus.documents) + self.k + 1, self.k):
            if not (page := self.search(engine, offset=offset, **options)):
                return
            yield page
        expect(False, "a page past the end of the corpus", "no hits", page)


def pairs(hits: Hits) -> list[tuple[str, float]]:
    return list(zip(hits.ids, hits.scores, strict=True))
