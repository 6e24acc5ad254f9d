"""What holds of every scorer's scores."""

import copy
import math
from collections.abc import Iterator

import attrs
import numpy as np

from lexiplug.conformance.corpora import EDGES, MIXED, Corpus, words_of
from lexiplug.conformance.laws import Case, Target, expect, expect_equal, expect_scores, is_close, law
from lexiplug.conformance.suites.scorer.scenes import Scene, edge_scenes, scenes
from lexiplug.conformance.variants import corners
from lexiplug.documents import BODY
from lexiplug.engine.queries import QueryLike
from lexiplug.index.shard import Shard
from lexiplug.index.statistics import CorpusStats, FieldStats
from lexiplug.index.store import Snapshot
from lexiplug.scoring.explanation import Explanation, Subject
from lexiplug.scoring.query import Query
from lexiplug.scoring.scorer import Scorer


def explanations(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> Iterator[tuple[str, Explanation]]:
    """Of a few matches and a few other documents, which a composite may ask about."""
    scene = Scene(scorer, corpus.index.snapshot(), query)
    matched, finite = scene.matches(), np.isfinite(scene.scores())
    docs = np.concatenate([scene.docs[matched & finite][:3], scene.docs[~matched & finite][:2]])
    for name, doc in zip(scene.ids(docs), docs.tolist(), strict=True):
        yield name, Subject(scene.query, doc, target.registry).explain(scorer)


def expect_parts_add_up(name: str, explanation: Explanation) -> None:
    for node in explanation.walk():
        parts = [part.score for part in node.parts]
        size = max(1e-3, *(abs(inner.score) for inner in node.walk()))
        shown = " + ".join(f"{part.score!r} ({part.label})" for part in node.parts)
        close = not parts or is_close(node.score, sum(parts), size)
        expect(close, f"the parts of {node.label!r} for {name}", node.score, f"{sum(parts)!r} = {shown}")


@law(cases=scenes, edges=edge_scenes)
def explanation_sums(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """An explanation's root is the document's score, and the parts of each node add up to it, to rounding."""
    scores = Scene(scorer, corpus.index.snapshot(), query).every_score()
    for name, explanation in explanations(target, scorer, corpus, query):
        expect_scores("the root of the explanation", {name: scores[name]}, {name: explanation.score})
        expect_parts_add_up(name, explanation)


@law(cases=scenes, edges=edge_scenes)
def term_overlap(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """A document that shares no term with the query is no match, and its reported score is exactly 0."""
    scene = Scene(scorer, corpus.index.snapshot(), query)
    # The engine reports a match's score and 0 for the rest. A prior's score counts for every document.
    reported = scene.every_score() if scorer.prior else scene.match_scores()
    for document in corpus.documents:
        if document.id in reported and scene.query.weights.keys().isdisjoint(words_of(document)):
            score = reported[document.id]
            actual = f"a {'prior' if scorer.prior else 'match'} that scores {score!r}"
            expect(scorer.prior and score == 0, f"{document.id} holds no query term", "no match and 0", actual)


def _corner_scenes(target: Target) -> Iterator[Case]:
    for scorer in corners(target):
        yield from ({"scorer": scorer, "corpus": corpus, "query": "plum fig"} for corpus in (*EDGES[1:], MIXED))


@law(cases=scenes, edges=_corner_scenes)
def finite_scores(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """Every score is finite, at any parameters in their declared ranges and for any statistics."""
    for where, snapshot in _surroundings(corpus):
        for name, score in Scene(scorer, snapshot, query).every_score().items():
            expect(math.isfinite(score), f"the score of {name}{where}", "a finite number", score)


def _surroundings(corpus: Corpus) -> Iterator[tuple[str, Snapshot]]:
    snapshot, size = corpus.index.snapshot(), 10**10
    others = CorpusStats(size, 1_000 * size, size, {BODY: FieldStats(size, 1_000 * size)})
    whole = CorpusStats.total([snapshot.corpus, others])

    def everywhere(term: str) -> tuple[int, int]:
        df, cf = snapshot.totals(term)
        return df + size, cf + 50 * size

    yield "", snapshot
    among = ", among 10,000,000,000 more documents that"
    yield f"{among} lack the terms", Shard(snapshot, whole, snapshot.totals)
    yield f"{among} all hold the terms", Shard(snapshot, whole, everywhere)


@law(cases=scenes, edges=edge_scenes)
def determinism(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """The same documents give the same matches and the same bits again, in whatever order they were added."""
    first = Scene(scorer, corpus.index.snapshot(), query)
    second = Scene(copy.copy(scorer), Corpus(corpus.documents[::-1]).index.snapshot(), query)
    expect_scores("the scores with the documents added in reverse", first.every_score(), second.every_score())
    expect_equal("the matches with the documents added in reverse", [*first.match_scores()], [*second.match_scores()])


@law(cases=scenes, edges=edge_scenes)
def independence(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """A score depends on the document and on corpus-wide statistics, never on its neighbours in an array."""
    snapshot = corpus.index.snapshot()
    whole = Scene(scorer, snapshot, query)
    scores, matched = whole.scores(), whole.matches()
    for rows in slice(None, None, -1), slice(-1, None), slice(None, None, 2):
        docs = np.ascontiguousarray(whole.docs[rows])
        what = f"when asked about {', '.join(whole.ids(docs))}"
        expect_scores(f"the scores {what}", whole.by_id(docs, scores[rows]), whole.by_id(docs, whole.scores(docs)))
        expect_equal(f"the matches {what}", matched[rows].tolist(), whole.matches(docs).tolist())
    every = whole.every_score()
    for documents in filter(None, (corpus.documents[:1], corpus.documents[1:])):
        shard = Shard(Corpus(documents).index.snapshot(), snapshot.corpus, snapshot.totals)
        apart = Scene(scorer, shard, query).every_score()
        what = f"the scores in a shard of {', '.join(apart)}, under the same statistics"
        expect_scores(what, {name: every[name] for name in apart}, apart)


@law(cases=scenes, edges=edge_scenes)
def inputs_unchanged(target: Target, scorer: Scorer, corpus: Corpus, query: QueryLike) -> None:
    """Scoring changes neither the query, nor the array of documents, nor the index, nor the scorer."""
    scene = Scene(scorer, corpus.new_index().snapshot(), query)
    docs = scene.docs[::-1].copy()

    def inputs() -> dict[str, object]:
        return {"the array of documents": docs.tolist(), "the scorer": repr(scorer), **_contents(scene.query)}

    before = inputs()
    for call in scorer.candidates, scorer.as_sum, scorer.bound:
        call(scene.query)
    scene.matches(docs)
    scene.scores(docs)
    for name, after in inputs().items():
        expect_equal(name, before[name], after)


def _contents(query: Query) -> dict[str, object]:
    return {
        "the query's weights": dict(query.weights),
        "the postings": [(term.term, term.docs.tolist(), term.tf.tolist()) for term in query.terms],
        "the lengths": query.snapshot.lengths.tolist(),
        "the statistics": attrs.asdict(query.corpus),
    }
