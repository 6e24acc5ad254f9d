"""A segment is a set of documents and their postings, built once and never changed. A part adds the deletions."""

import functools
from collections.abc import Mapping

import attrs
import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import Docs, Ints, Mask, offsets_of
from lexiplug.index.inversion import Inverted
from lexiplug.index.metadata import Column
from lexiplug.index.statistics import CorpusStats, FieldStats
from lexiplug.index.stored import Stored

FIELD_GAP = 100
"""The empty positions between two fields of a document. They count as distance, not as length."""


@attrs.frozen(eq=False, slots=False)
class Segment:
    ids: NDArray[np.object_]
    by_id: Docs
    """The document numbers in order of id. Among equal ids, only the last can be live."""
    field_lengths: Mapping[str, Ints]
    """In field order."""
    field_starts: Mapping[str, Ints]
    """The first position of each field in each document. An empty field starts where the next one does."""
    vocabulary: Mapping[str, int]
    postings: Inverted
    stored: Stored
    _columns: dict[str, Column] = attrs.field(factory=dict, init=False)

    @functools.cached_property
    def sorted_ids(self) -> NDArray[np.object_]:
        return self.ids[self.by_id]

    @functools.cached_property
    def lengths(self) -> Ints:
        total = np.zeros(len(self.ids), np.int64)
        for lengths in self.field_lengths.values():
            total += lengths
        return total

    def lengths_in(self, field: str) -> Ints:
        return self.field_lengths[field] if field in self.field_lengths else np.zeros(len(self.ids), np.uint8)

    def column(self, key: str) -> Column:
        if key not in self._columns:
            self._columns[key] = Column(self.stored.all_metadata(), key)
        return self._columns[key]


@attrs.frozen(eq=False, slots=False)
class Part:
    """A segment, less its deleted documents. Its methods take a term's number in the segment's vocabulary."""

    segment: Segment
    live: Mask | None = None

    @functools.cached_property
    def stats(self) -> CorpusStats:
        def measure(lengths: Ints) -> FieldStats:
            kept = lengths if self.live is None else lengths[self.live]
            return FieldStats(int(np.count_nonzero(kept)), int(kept.sum()))

        size = len(self.segment.ids) if self.live is None else int(np.count_nonzero(self.live))
        whole = measure(self.segment.lengths)
        fields = {name: measure(lengths) for name, lengths in self.segment.field_lengths.items()}
        return CorpusStats(size, whole.token_count, whole.size, fields)

    @property
    def mask(self) -> Mask:
        return np.ones(len(self.segment.ids), np.bool_) if self.live is None else self.live

    def find(self, ids: NDArray[np.object_]) -> tuple[Ints, Docs]:
        """Which of the ids are live here, and their document numbers."""
        segment = self.segment
        places = segment.sorted_ids.searchsorted(ids, side="right") - 1
        rows = (segment.sorted_ids[places] == ids).nonzero()[0]
        numbers = segment.by_id[places[rows]]
        if self.live is None:
            return rows, numbers
        return rows[self.live[numbers]], numbers[self.live[numbers]]

    def without(self, numbers: Ints) -> "Part":
        if not len(numbers):
            return self
        live = self.mask.copy()
        live[numbers] = False
        return Part(self.segment, live)

    def counts(self, term: int) -> tuple[Docs, Ints]:
        docs, tf = self._all_counts(term)
        if self.live is None:
            return docs, tf
        kept = self.live.take(docs)
        return docs[kept], tf[kept]

    def positions(self, term: int) -> Ints:
        postings = self.segment.postings
        positions = postings.positions[postings.position_starts[term] : postings.position_starts[term + 1]]
        if self.live is None:
            return positions
        docs, tf = self._all_counts(term)
        return positions[self.live.take(docs).repeat(tf)]

    def field_counts(self, term: int) -> dict[str, Ints]:
        """Worked out from the positions, so that the index need not store them."""
        docs, tf = self.counts(term)
        positions, bounds, owners = self.positions(term), offsets_of(tf), docs.repeat(tf)
        names = list(self.segment.field_starts)
        # For each field, the occurrences in it or in a later one.
        onward = [tf.astype(np.int64)]
        for name in names[1:]:
            seen = offsets_of(positions >= self.segment.field_starts[name].take(owners))[bounds]
            onward.append(seen[1:] - seen[:-1])
        onward.append(np.zeros(len(docs), np.int64))
        return {name: onward[row] - onward[row + 1] for row, name in enumerate(names)}

    def _all_counts(self, term: int) -> tuple[Docs, Ints]:
        postings = self.segment.postings
        start, stop = postings.term_starts[term : term + 2].tolist()
        return postings.docs[start:stop], postings.tf[start:stop]
