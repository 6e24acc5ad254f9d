"""The built-in snapshot: parts laid end to end, so that nothing above it knows of segments."""

import bisect
import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexiplug.analysis.analyzer import Analyzer
from lexiplug.arrays import Docs, Floats, Ints, Mask, read_only
from lexiplug.documents import BODY, Document, copy_metadata
from lexiplug.index.hashing import Wanted
from lexiplug.index.metadata import Span
from lexiplug.index.ordering import IdOrder
from lexiplug.index.segment import Part, Segment
from lexiplug.index.statistics import CorpusStats, FieldStats
from lexiplug.index.store import Snapshot, TermCounts


class SegmentSnapshot(Snapshot):
    def __init__(
        self,
        parts: Iterable[Part],
        fields: Iterable[str],
        analyzer: Analyzer,
        cache_bytes: int,
        order: IdOrder | None = None,
    ) -> None:
        super().__init__(analyzer, cache_bytes)
        self.parts = tuple(parts)
        self.fields = tuple(fields)
        """Every field that the index has ever held."""
        self._segments = [part.segment for part in self.parts]
        self._bases = [0, *itertools.accumulate(segment.size for segment in self._segments)]
        self._order = IdOrder.of_settled(self._segments, order)
        self._field_lengths: dict[str, Ints] = {}

    def followed_by(self, parts: Iterable[Part], fields: Iterable[str]) -> "SegmentSnapshot":
        return SegmentSnapshot(parts, fields, self.analyzer, self.cache.budget, self._order)

    @functools.cached_property
    def corpus(self) -> CorpusStats:
        ever = CorpusStats(0, 0, 0, dict.fromkeys(self.fields, FieldStats()))
        return CorpusStats.total([ever, *(part.stats for part in self.parts)])

    @functools.cached_property
    def ids(self) -> NDArray[np.object_]:
        return _join([segment.ids[:] for segment in self._segments], object)

    @functools.cached_property
    def lengths(self) -> Floats:
        return read_only(_join([segment.lengths for segment in self._segments], np.int64).astype(np.float64))

    @functools.cached_property
    def live(self) -> Mask | None:
        if all(part.live is None for part in self.parts):
            return None
        return _join([part.mask for part in self.parts], np.bool_)

    @functools.cached_property
    def id_order(self) -> Docs:
        return self._order.ranks(self._segments)

    def _holders(self, term: str) -> Iterator[tuple[int, Part, int]]:
        for base, part in zip(self._bases, self.parts, strict=False):
            number = part.segment.vocabulary.get(term)
            if number is not None:
                yield base, part, number

    def counts(self, term: str) -> TermCounts | None:
        all_docs, all_tf, cf = [], [], 0
        for base, part, number in self._holders(term):
            docs, tf = part.counts(number)
            all_docs.append(docs + base if base else docs)
            all_tf.append(tf)
            span = part.segment.position_span(number)
            cf += span.stop - span.start if part.live is None else int(tf.sum())
        if not cf:
            return None
        docs = _join(all_docs, np.int32)
        return TermCounts(docs, _join(all_tf, np.int32), len(docs), cf)

    def positions(self, term: str) -> Ints:
        return _join([part.positions(number) for _, part, number in self._holders(term)], np.int32)

    @property
    def extents(self) -> Ints:
        return _join([part.segment.extents for part in self.parts], np.int64)

    def field_counts(self, term: str) -> Mapping[str, Ints]:
        found = [part.field_counts(number) for _, part, number in self._holders(term)]
        return {
            name: _join([counts[name] if name in counts else counts[BODY] * 0 for counts in found], np.int64)
            for name in self.fields
            if any(name in counts for counts in found)
        }

    def field_lengths(self, field: str) -> Ints:
        if field not in self._field_lengths:
            columns = [part.segment.lengths_in(field) for part in self.parts]
            self._field_lengths[field] = _join(columns, np.int32)
        return self._field_lengths[field]

    def select(self, key: str, spans: Sequence[Span]) -> Mask:
        mask = np.zeros(self._bases[-1], np.bool_)
        for base, part in zip(self._bases, self.parts, strict=False):
            column = part.segment.column(key)
            for span in spans:
                mask[base:][column.holders(span)] = True
        return mask

    def numbers_of(self, ids: Sequence[str]) -> Docs:
        distinct = list(dict.fromkeys(ids))
        wanted, numbers = Wanted(distinct), np.full(len(distinct), -1, np.int32)
        for base, part in zip(self._bases, self.parts, strict=False):
            rows, found = part.find(wanted)
            numbers[rows] = found + base
        if len(distinct) == len(ids):
            return numbers
        return np.fromiter(map(dict(zip(distinct, numbers.tolist(), strict=True)).get, ids), np.int32, len(ids))

    def _place(self, number: int) -> tuple[Segment, int]:
        row = bisect.bisect_right(self._bases, number) - 1
        return self.parts[row].segment, number - self._bases[row]

    def document(self, number: int) -> Document:
        segment, local = self._place(number)
        fields, row = segment.stored.contents(local), segment.stored.metadata(local)
        for name, content in fields.items():
            if type(content) is not str:
                fields[name] = list(content)
        return Document(segment.ids.item(local), fields.pop(BODY), fields, copy_metadata(row) if row else {})

    def metadata(self, number: int) -> dict[str, Any]:
        segment, local = self._place(number)
        row = segment.stored.metadata(local)
        return copy_metadata(row) if row else {}


def _join(arrays: Sequence[NDArray[Any]], empty: Any) -> NDArray[Any]:
    if len(arrays) == 1:
        return arrays[0]
    return np.concatenate(arrays) if arrays else np.empty(0, empty)
