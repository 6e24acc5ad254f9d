"""Ranks the ids of all segments together, which is how ties are broken."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import NO_DOCS, Docs, Ints
from lexiplug.index.segment import Segment
from lexiplug.index.store import inverse

SETTLED = 256
"""Segments of this many documents seldom change, so their order is handed from one snapshot to the next."""


class IdOrder:
    """The documents of some segments, numbered end to end, in order of id."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments

    @classmethod
    def of_settled(cls, segments: Sequence[Segment], previous: "IdOrder | None") -> "IdOrder":
        settled = [segment for segment in segments if segment.size >= SETTLED]
        return previous if previous is not None and previous.segments == settled else cls(settled)

    @functools.cached_property
    def _numbers(self) -> Ints:
        bases = itertools.accumulate((segment.size for segment in self.segments), initial=0)
        runs = [segment.by_id[:].astype(np.int32) + base for segment, base in zip(self.segments, bases, strict=False)]
        if len(runs) <= 1:
            return runs[0] if runs else NO_DOCS
        # A stable sort finds the sorted runs, and only merges them.
        ids = np.concatenate([segment.sorted_ids for segment in self.segments])
        merged: Ints = np.concatenate(runs)[ids.argsort(kind="stable")]
        return merged

    @functools.cached_property
    def _ids(self) -> NDArray[np.object_]:
        return np.concatenate([segment.ids[:] for segment in self.segments])[self._numbers]

    @functools.cached_property
    def _ranks(self) -> Docs:
        return inverse(self._numbers)

    def ranks(self, segments: Sequence[Segment]) -> Docs:
        """The rank of each document of `segments`, which are this order's own with small ones among them."""
        small = IdOrder([segment for segment in segments if segment.size < SETTLED])
        if not (small.segments and self.segments):
            return small._ranks if small.segments else self._ranks
        places = self._ids.searchsorted(small._ids)
        gaps = np.diff(places, prepend=0, append=len(self._ranks))
        passed = np.arange(len(gaps), dtype=np.int32).repeat(gaps)
        pieces = self._by_segment(self._ranks + passed.take(self._ranks))
        pieces |= small._by_segment((places + np.arange(len(places))).astype(np.int32).take(small._ranks))
        return np.concatenate([pieces[segment] for segment in segments])

    def _by_segment(self, values: Docs) -> dict[Segment, Docs]:
        ends = itertools.accumulate(segment.size for segment in self.segments)
        return {segment: values[end - segment.size : end] for segment, end in zip(self.segments, ends, strict=True)}
