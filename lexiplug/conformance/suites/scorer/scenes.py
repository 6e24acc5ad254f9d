"""The cases that scorer laws share: a scorer, a corpus and a query. Laws call the scorer as the engine does."""

from collections.abc import Iterator, Mapping
from typing import Any

from hypothesis.strategies import SearchStrategy

from lexiplug.arrays import Docs, Floats, Mask
from lexiplug.conformance import strategies
from lexiplug.conformance.corpora import ABSENT, EDGES, MIXED
from lexiplug.conformance.laws import Case, Target, UnfitCaseError
from lexiplug.engine.queries import QueryLike, analyze_query
from lexiplug.errors import UsageError
from lexiplug.execution.executor import ExhaustiveExecutor
from lexiplug.execution.plans import Planner
from lexiplug.index.store import Snapshot
from lexiplug.scoring.query import Query
from lexiplug.scoring.scorer import Scorer

QUERIES: tuple[QueryLike, ...] = ("plum", "plum fig plum", f"kiwi {ABSENT}", {"plum": 0.5, "oat": -2.0})


def scenes(target: Target) -> Mapping[str, SearchStrategy[Any]]:
    return {"scorer": strategies.instances(target), "corpus": strategies.corpora(), "query": strategies.queries()}


def edge_scenes(target: Target) -> Iterator[Case]:
    for scorer in dict.fromkeys(target.instances):
        yield from ({"scorer": scorer, "corpus": MIXED, "query": query} for query in QUERIES)
    for scorer in target.instances[:1]:
        yield from ({"scorer": scorer, "corpus": corpus, "query": "plum fig"} for corpus in EDGES[1:])


class Scene:
    """A scorer and a query, bound to a snapshot."""

    def __init__(self, scorer: Scorer, snapshot: Snapshot, query: QueryLike) -> None:
        try:
            scorer.check(snapshot.corpus)
        except UsageError as error:
            raise UnfitCaseError(f"the scorer refuses the kit's corpus: {error}") from None
        self.query = Query(snapshot, analyze_query(query, snapshot.analyzer))
        self.docs = snapshot.all_docs
        self._planner = Planner(scorer, ExhaustiveExecutor(), type(scorer).__name__)

    def matches(self, docs: Docs | None = None) -> Mask:
        return self._planner.matches(self.query, self.docs if docs is None else docs)

    def scores(self, docs: Docs | None = None) -> Floats:
        return self._planner.score(self.query, self.docs if docs is None else docs)

    def ids(self, docs: Docs) -> list[str]:
        names: list[str] = self.query.snapshot.ids[docs].tolist()
        return names

    def by_id(self, docs: Docs, scores: Floats) -> dict[str, float]:
        return dict(sorted(zip(self.ids(docs), scores.tolist(), strict=True)))

    def every_score(self) -> dict[str, float]:
        """Background scores too, since a composite adds them up."""
        return self.by_id(self.docs, self.scores())

    def match_scores(self) -> dict[str, float]:
        matched = self.matches()
        return self.by_id(self.docs[matched], self.scores()[matched])
