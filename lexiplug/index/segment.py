"""A segment is a set of documents and their postings, built once and never changed. A part adds the deletions."""

import functools
from collections.abc import Mapping
from typing import Protocol

import attrs
import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import Docs, Ints, Mask, narrowed, offsets_of
from lexiplug.index.hashing import Wanted, hash_table
from lexiplug.index.metadata import Column
from lexiplug.index.packing import pack_each
from lexiplug.index.statistics import CorpusStats, FieldStats
from lexiplug.index.stored import Stored

FIELD_GAP = 100
"""The empty positions between two fields of a document. They count as distance, not as length."""


class Sliced(Protocol):
    """An array in memory, or one in a file, which is read only by slices."""

    def __getitem__(self, span: slice, /) -> Ints: ...


class Ids(Protocol):
    """An array of strings, or what reads like one."""

    def __len__(self) -> int: ...

    def __getitem__(self, span: slice, /) -> NDArray[np.object_]: ...

    def item(self, number: int, /) -> str: ...

    def take(self, numbers: Ints, /) -> NDArray[np.object_]: ...


class PostingArrays(Protocol):
    """The members of `Inverted`."""

    @property
    def term_starts(self) -> Sliced: ...
    @property
    def position_starts(self) -> Sliced: ...
    @property
    def docs(self) -> Sliced: ...
    @property
    def tf(self) -> Sliced: ...
    @property
    def positions(self) -> Sliced: ...


@attrs.frozen(eq=False, slots=False)
class Segment:
    ids: Ids
    by_id: Sliced
    """The document numbers in order of id. Among equal ids, only the last can be live."""
    field_lengths: Mapping[str, Ints]
    """In field order."""
    field_starts: Mapping[str, Ints]
    """The first position of each field in each document. An empty field starts where the next one does."""
    vocabulary: Mapping[str, int]
    """In order of number."""
    postings: PostingArrays
    stored: Stored
    _columns: dict[str, Column] = attrs.field(factory=dict, init=False)

    @functools.cached_property
    def size(self) -> int:
        """With the deleted documents."""
        return len(self.ids)

    @property
    def file_bytes(self) -> int:
        return 0

    @property
    def sorted_ids(self) -> NDArray[np.object_]:
        return self.ids[:].take(self.by_id[:])

    @functools.cached_property
    def id_table(self) -> Ints:
        return hash_table(pack_each(self.ids[:].tolist()))

    @functools.cached_property
    def lengths(self) -> Ints:
        total = np.zeros(self.size, np.int64)
        for lengths in self.field_lengths.values():
            total += lengths
        return narrowed(total)

    @functools.cached_property
    def extents(self) -> Ints:
        """Each document's last position plus 1, which gaps and dropped words set apart from its length."""
        docs, tf, positions = self.postings.docs[:], self.postings.tf[:], self.postings.positions[:]
        last = np.zeros(self.size, positions.dtype)
        np.maximum.at(last, docs.repeat(tf), positions)
        return last.astype(np.int64) + (self.lengths > 0)

    def lengths_in(self, field: str) -> Ints:
        return self.field_lengths[field] if field in self.field_lengths else np.zeros(self.size, np.uint8)

    def column(self, key: str) -> Column:
        if key not in self._columns:
            self._columns[key] = Column(self.stored.all_metadata(), key)
        return self._columns[key]

    def counts(self, term: int) -> tuple[Docs, Ints]:
        start, stop = self.postings.term_starts[term : term + 2].tolist()
        docs: Docs = self.postings.docs[start:stop]  # type: ignore[assignment]
        return docs, self.postings.tf[start:stop]

    def position_span(self, term: int) -> slice:
        return slice(*self.postings.position_starts[term : term + 2].tolist())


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

        size = self.segment.size if self.live is None else int(np.count_nonzero(self.live))
        whole = measure(self.segment.lengths)
        fields = {name: measure(lengths) for name, lengths in self.segment.field_lengths.items()}
        return CorpusStats(size, whole.token_count, whole.size, fields)

    @property
    def mask(self) -> Mask:
        return np.ones(self.segment.size, np.bool_) if self.live is None else self.live

    def find(self, wanted: Wanted) -> tuple[Ints, Docs]:
        """Which of the ids are live here, and their document numbers."""
        rows, numbers = wanted.candidates(self.segment.id_table)
        if not len(rows):
            return rows, numbers
        found = self.segment.ids.take(numbers) == wanted.strings[rows]
        if self.live is not None:
            found &= self.live[numbers]
        return rows[found], numbers[found]

    def without(self, numbers: Ints) -> "Part":
        if not len(numbers):
            return self
        live = self.mask.copy()
        live[numbers] = False
        return Part(self.segment, live)

    def counts(self, term: int) -> tuple[Docs, Ints]:
        docs, tf = self.segment.counts(term)
        if self.live is None:
            return docs, tf
        kept = self.live.take(docs)
        return docs[kept], tf[kept]

    def positions(self, term: int) -> Ints:
        positions = self.segment.postings.positions[self.segment.position_span(term)]
        if self.live is None:
            return positions
        docs, tf = self.segment.counts(term)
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
