"""A store under search and under writes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hypothesis.strategies import SearchStrategy

from lexiplug.conformance import strategies
from lexiplug.conformance.corpora import MIXED, WORDS, Corpus
from lexiplug.conformance.laws import Case, Target, ViolationError, expect, expect_equal, expect_scores, law
from lexiplug.conformance.suites.index.contents import expect_documents, expect_postings, expect_statistics
from lexiplug.conformance.suites.index.stores import Truth, corpora, edge_corpora, fitted, store_of
from lexiplug.documents import Document
from lexiplug.engine.engine import Engine
from lexiplug.engine.queries import QueryLike
from lexiplug.engine.where import parse_where
from lexiplug.errors import LexiplugError, UsageError
from lexiplug.index.index import Index
from lexiplug.index.store import Snapshot, Store


def _ranking(store: Store, query: QueryLike) -> dict[str, float]:
    return {hit.id: hit.score for hit in Engine(store, executor="numpy").search(query, 100)}


@law(
    cases=lambda target: {**corpora(target), "query": strategies.queries()},
    edges=lambda target: ({**case, "query": " ".join(WORDS)} for case in edge_corpora(target)),
)
def same_ranking(target: Target, corpus: Corpus, query: QueryLike) -> None:
    """A search gives the hits and the bits of the built-in index, with the same analyzer and in any order of adding."""
    documents = fitted(target, corpus)
    with store_of(target, documents) as store:
        builtin = Index(store.analyzer)
        builtin.add(documents[::-1])
        expect_scores("the hits", _ranking(builtin, query), _ranking(store, query))


_FILTERS: Sequence[tuple[Mapping[str, Any], set[int]]] = (
    ({"group": 1}, {1}),
    ({"group": [0, 2]}, {0, 2}),
    ({"group": {"gte": 0, "lt": 2}}, {0, 1}),
    ({"group": "1"}, set()),
    ({"colour": 1}, set()),
)


@law(cases=corpora, edges=edge_corpora)
def metadata_filters(target: Target, corpus: Corpus) -> None:
    """Metadata comes back as it went in, and a condition on it selects exactly the documents that meet it."""
    with store_of(target, fitted(target, corpus)) as store:
        snapshot, given = store.snapshot(), {str(one.id): one.metadata for one in corpus.documents}
        docs = snapshot.all_docs
        expect_equal("the metadata", given, {snapshot.ids[doc]: snapshot.metadata(doc) for doc in docs.tolist()})
        for where, groups in _FILTERS:
            expected = sorted(name for name, metadata in given.items() if metadata["group"] in groups)
            selected = docs[parse_where(where).mask(snapshot)[docs]]
            expect_equal(f"the documents where {where}", expected, sorted(snapshot.ids[selected].tolist()))


@law(cases=corpora)
def one_snapshot(target: Target, corpus: Corpus) -> None:
    """Until the documents change, `snapshot` returns the same object, for that holds the cached weights."""
    with store_of(target, fitted(target, corpus)) as store:
        expect(store.snapshot() is store.snapshot(), "a second call of snapshot", "the same object", "another")


def _changes(target: Target) -> Mapping[str, SearchStrategy[Any]]:
    deleted = strategies.batches(strategies.one_of([f"d{number}" for number in range(8)]))
    return {**corpora(target), "added": strategies.corpora(6), "deleted": deleted}


def _edge_changes(target: Target) -> Iterator[Case]:
    yield {"corpus": MIXED, "added": Corpus.of(["oat"]), "deleted": ["d5", "d5", "d99"]}
    yield {"corpus": Corpus.of(["plum"]), "added": MIXED, "deleted": [one.id for one in MIXED.documents]}


def _expect_holds(snapshot: Snapshot, documents: Sequence[Document]) -> None:
    truth = Truth(documents, snapshot.analyzer)
    expect_documents(snapshot, documents)
    expect_statistics(snapshot, truth)
    expect_postings(snapshot, truth)


def _is_writable(target: Target) -> bool:
    return "writes" in target.cls.abilities


@law(cases=_changes, edges=_edge_changes, applies=_is_writable)
def writes(target: Target, corpus: Corpus, added: Corpus, deleted: Sequence[str]) -> None:
    """After adds, replacements, deletes and an add that fails, a store is as if built from its live documents."""
    first, more = fitted(target, corpus), fitted(target, added)
    live = {str(document.id): document for document in (*first, *more)}
    with store_of(target, first) as store:
        expect_equal("what add returns", [document.id for document in more], store.add(more))
        expect_equal("what delete returns", len(live.keys() & deleted), store.delete(deleted))
        try:
            store.add([Document("late", "plum"), 7])  # type: ignore[list-item]
        except LexiplugError:
            _expect_holds(store.snapshot(), [document for name, document in live.items() if name not in deleted])
        else:
            raise ViolationError("adding the number 7 as a document", "a DataError", "no error")


@law(cases=_changes, edges=_edge_changes, applies=_is_writable)
def snapshot_isolation(target: Target, corpus: Corpus, added: Corpus, deleted: Sequence[str]) -> None:
    """A snapshot that was taken before a write does not change."""
    documents = fitted(target, corpus)
    with store_of(target, documents) as store:
        snapshot = store.snapshot()
        store.add(fitted(target, added))
        store.delete(deleted)
        _expect_holds(snapshot, documents)


@law(applies=lambda target: not _is_writable(target))
def read_only(target: Target) -> None:
    """A store without the ability "writes" refuses a write with a UsageError, and does not ignore it."""
    with store_of(target, fitted(target, MIXED)) as store:
        for name, write in ("add", store.add), ("delete", store.delete):
            try:
                write("d0")
            except UsageError:
                continue
            raise ViolationError(name, "a UsageError", "no error")
