import copy

import attrs
import numpy as np
from conformance.broken.analyzers import Spaces

import lexiplug


class ListSnapshot(lexiplug.Snapshot):
    """The least that a snapshot can be: no positions and no fields."""

    def __init__(self, documents):
        super().__init__(Spaces())
        self.documents = documents

    def words(self):
        return [self.analyzer.terms(document.text) for document in self.documents]

    @property
    def corpus(self):
        return lexiplug.CorpusStats(len(self.ids), int(self.lengths.sum()), int(np.count_nonzero(self.lengths)))

    @property
    def ids(self):
        return np.array([document.id for document in self.documents], object)

    @property
    def lengths(self):
        return np.array([len(words) for words in self.words()], float)

    def counts(self, term):
        tf = np.array([words.count(term) for words in self.words()], int)
        docs = tf.nonzero()[0].astype(np.int32)
        return lexiplug.TermCounts(docs, tf[docs], len(docs), int(tf.sum())) if len(docs) else None

    def document(self, number):
        return copy.deepcopy(self.documents[number])


class ReadOnly(lexiplug.Store):
    analyzer = Spaces()
    Snapshot = ListSnapshot

    def __init__(self, documents):
        self.current = self.Snapshot(list(documents))

    @classmethod
    def from_documents(cls, documents, folder):
        return cls(documents)

    def snapshot(self):
        return self.current


class Writable(ReadOnly):
    abilities = frozenset({"writes"})

    def add(self, documents):
        added = [lexiplug.as_document(document) for document in documents]
        self.publish({one.id: one for one in [*self.current.documents, *added]}.values())
        return [document.id for document in added]

    def delete(self, ids):
        before = len(self.current.documents)
        self.publish([document for document in self.current.documents if document.id not in ids])
        return before - len(self.current.documents)

    def publish(self, documents):
        self.current = self.Snapshot(list(documents))


class StoresTextInLowerCase(ReadOnly):
    breaks = "stored-documents"

    class Snapshot(ListSnapshot):
        def document(self, number):
            return attrs.evolve(self.documents[number], text=self.documents[number].text.lower())


class ForgetsEmptyDocuments(ReadOnly):
    breaks = "statistics"

    class Snapshot(ListSnapshot):
        @property
        def corpus(self):
            return attrs.evolve(super().corpus, size=super().corpus.nonempty)


class FrequenciesInOneByte(ReadOnly):
    breaks = "postings"

    class Snapshot(ListSnapshot):
        def counts(self, term):
            counts = super().counts(term)
            return counts and counts._replace(tf=counts.tf.astype(np.uint8))


class PositionsFromOne(ReadOnly):
    breaks = "positions"
    abilities = frozenset({"positions"})

    class Snapshot(ListSnapshot):
        def positions(self, term):
            return np.array([at for words in self.words() for at, word in enumerate(words, 1) if word == term])


class ClaimsFieldsThatItLacks(ReadOnly):
    breaks = "field-counts"
    abilities = frozenset({"fields"})


class TiesInOrderOfAdding(ReadOnly):
    breaks = "same-ranking"

    class Snapshot(ListSnapshot):
        @property
        def id_order(self):
            return self.all_docs


class IgnoresConditions(ReadOnly):
    breaks = "metadata-filters"

    class Snapshot(ListSnapshot):
        def select(self, key, spans):
            return np.ones(len(self.ids), bool)


class NewSnapshotEachTime(ReadOnly):
    breaks = "one-snapshot"

    def snapshot(self):
        return self.Snapshot(self.current.documents)


class IgnoresWrites(ReadOnly):
    breaks = "read-only"

    def delete(self, ids):
        return 0


class KeepsWhatItReplaces(Writable):
    breaks = "writes"

    def add(self, documents):
        self.publish([*self.current.documents, *map(lexiplug.as_document, documents)])
        return [document.id for document in documents]


class KeepsHalfOfAFailedAdd(Writable):
    breaks = "writes"

    def add(self, documents):
        return [Writable.add(self, [document])[0] for document in documents]


class WritesIntoItsSnapshot(Writable):
    breaks = "snapshot-isolation"

    def publish(self, documents):
        self.current.documents[:] = documents
        super().publish(self.current.documents)
