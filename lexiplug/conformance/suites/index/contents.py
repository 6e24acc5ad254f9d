"""A snapshot says what its documents hold."""

import contextlib
from collections.abc import Iterator, Sequence

import numpy as np

from lexiplug.arrays import NO_DOCS, Docs, Floats, Ints, offsets_of
from lexiplug.conformance.corpora import Corpus
from lexiplug.conformance.laws import Target, expect, expect_equal, law
from lexiplug.conformance.suites.index.stores import Truth, corpora, edge_corpora, fitted, store_of
from lexiplug.documents import BODY, Document
from lexiplug.index.statistics import FieldStats, in_field_order
from lexiplug.index.store import Snapshot, TermCounts


@contextlib.contextmanager
def _stored(target: Target, corpus: Corpus) -> Iterator[tuple[Snapshot, Truth]]:
    documents = fitted(target, corpus)
    with store_of(target, documents) as store:
        yield store.snapshot(), Truth(documents, store.analyzer)


def _by_id(snapshot: Snapshot, docs: Docs, values: Ints | Floats) -> dict[str, float]:
    return dict(zip(snapshot.ids[docs].tolist(), values.tolist(), strict=True))


def expect_documents(snapshot: Snapshot, documents: Sequence[Document]) -> None:
    ids = [str(document.id) for document in documents]
    expect_equal("the live ids", sorted(ids), sorted(snapshot.ids[snapshot.all_docs].tolist()))
    *numbers, unknown = snapshot.numbers_of([*ids, "no such id"]).tolist()
    expect_equal("the number of an unknown id", -1, unknown)
    expect_equal("the ids at their numbers", ids, snapshot.ids[numbers].tolist())
    in_order = np.array(numbers, np.int32)[snapshot.id_order[numbers].argsort()]
    expect_equal("the ids in `id_order`", sorted(ids), snapshot.ids[in_order].tolist())
    for document, number in zip(documents, numbers, strict=True):
        expect_equal(f"the document {document.id}", _texts(document), _texts(snapshot.document(number)))


def _texts(document: Document) -> dict[str, object]:
    return {"id": document.id, BODY: document.text, **{name: text for name, text in document.fields.items() if text}}


def expect_statistics(snapshot: Snapshot, truth: Truth) -> None:
    lengths, corpus, docs = truth.counts(), snapshot.corpus, snapshot.all_docs
    expect_equal("the type of the lengths", "float64", snapshot.lengths.dtype.name)
    expect_equal("the lengths", lengths, _by_id(snapshot, docs, snapshot.lengths[docs]))
    expected = {"size": len(lengths), "token_count": sum(lengths.values()), "nonempty": len(truth.holders())}
    expect_equal("the corpus's statistics", expected, {name: getattr(corpus, name) for name in expected})


def expect_postings(snapshot: Snapshot, truth: Truth) -> None:
    for term in truth.terms:
        holders, counts = truth.holders(term), snapshot.counts(term)
        if counts is None or not holders:
            expect_equal(f"the counts of {term!r}", holders or None, counts)
            continue
        expect_equal(f"the frequencies of {term!r}", holders, _by_id(snapshot, counts.docs, counts.tf))
        expect_equal(f"df and cf of {term!r}", (len(holders), sum(holders.values())), (counts.df, counts.cf))
        sound = counts.docs.dtype == np.int32 and counts.docs.flags.c_contiguous and (np.diff(counts.docs) > 0).all()
        expect(sound, f"the documents of {term!r}", "contiguous int32, ascending", counts.docs)


@law(cases=corpora, edges=edge_corpora)
def stored_documents(target: Target, corpus: Corpus) -> None:
    """Every document comes back as it went in, by its id, and `id_order` sorts the ids by code point."""
    with _stored(target, corpus) as (snapshot, _):
        expect_documents(snapshot, fitted(target, corpus))


@law(cases=corpora, edges=edge_corpora)
def statistics(target: Target, corpus: Corpus) -> None:
    """Lengths and corpus statistics are the exact counts of the analyzer's tokens."""
    with _stored(target, corpus) as (snapshot, truth):
        expect_statistics(snapshot, truth)


@law(cases=corpora, edges=edge_corpora)
def postings(target: Target, corpus: Corpus) -> None:
    """A term's postings list its documents in ascending order with exact counts; a term in none has None."""
    with _stored(target, corpus) as (snapshot, truth):
        expect_postings(snapshot, truth)


def _held_terms(snapshot: Snapshot, truth: Truth) -> Iterator[tuple[str, TermCounts]]:
    return ((term, counts) for term in truth.terms if (counts := snapshot.counts(term)))


@law(cases=corpora, edges=edge_corpora, applies=lambda target: "positions" in target.cls.abilities)
def positions(target: Target, corpus: Corpus) -> None:
    """A term has a position for each occurrence, ascending: the analyzer's in the body, and later ones in fields."""
    with _stored(target, corpus) as (snapshot, truth):
        for term, counts in _held_terms(snapshot, truth):
            every = snapshot.positions(term)
            expect_equal(f"the number of positions of {term!r}", counts.cf, len(every))
            for name, found in zip(
                snapshot.ids[counts.docs], np.split(every, offsets_of(counts.tf)[1:-1]), strict=True
            ):
                body, what = truth.tokens[name][BODY], f"the positions of {term!r} in {name}"
                expected = [token.position for token in body if token.term == term]
                rest = found[len(expected) :].tolist()
                expect_equal(what, expected + sorted(rest), found.tolist())
                expect(not (body and rest) or rest[0] > body[-1].position, what, "the fields' after the body's", rest)


@law(cases=corpora, edges=edge_corpora, applies=lambda target: "fields" in target.cls.abilities)
def field_counts(target: Target, corpus: Corpus) -> None:
    """Each field's frequencies, lengths and statistics are exact, and the fields are listed body first."""
    with _stored(target, corpus) as (snapshot, truth):
        names, docs = (
            in_field_order([BODY, *(name for one in truth.tokens.values() for name in one)]),
            snapshot.all_docs,
        )
        filled = [name for name in names if truth.holders(field=name)]
        expect_equal("the order of the fields", filled, [name for name in snapshot.corpus.fields if name in filled])
        for field in filled:
            lengths = truth.counts(field=field)
            expect_equal(
                f"the lengths of {field}", lengths, _by_id(snapshot, docs, snapshot.field_lengths(field)[docs])
            )
            expected = FieldStats(len(truth.holders(field=field)), sum(lengths.values()))
            expect_equal(f"the statistics of {field}", expected, snapshot.corpus.fields[field])
            for term, counts in _held_terms(snapshot, truth):
                tf = snapshot.field_counts(term).get(field, NO_DOCS)
                found = _by_id(snapshot, counts.docs[tf.nonzero()], tf[tf.nonzero()])
                expect_equal(f"the frequencies of {term!r} in {field}", truth.holders(term, field), found)
