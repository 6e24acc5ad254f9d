"""The built-in index."""

import itertools
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

import numpy as np

from lexiplug.analysis.analyzer import Analyzer
from lexiplug.analysis.function import FunctionAnalyzer
from lexiplug.documents import BODY, DocumentLike, checked_ids
from lexiplug.errors import DataError, UsageError
from lexiplug.index.building import build_part
from lexiplug.index.cache import DEFAULT_BUDGET
from lexiplug.index.intake import batches
from lexiplug.index.merging import tidy
from lexiplug.index.segment import Part
from lexiplug.index.snapshot import SegmentSnapshot
from lexiplug.index.statistics import in_field_order
from lexiplug.index.store import Store
from lexiplug.plugging.registry import Registry, default_registry


class Index(Store):
    """Documents and their postings, in immutable segments.

    A write builds its result aside and then swaps in a new snapshot, so searches need no lock and a write that
    fails changes nothing. `cache_bytes` bounds what searches keep of a snapshot: weights, mostly.
    """

    abilities: ClassVar[frozenset[str]] = frozenset({"positions", "fields", "writes"})

    def __init__(
        self,
        analyzer: str | Analyzer | Callable[[str], Iterable[str]] = "standard",
        *,
        cache_bytes: int = DEFAULT_BUDGET,
        registry: Registry | None = None,
    ) -> None:
        if not isinstance(cache_bytes, int) or cache_bytes < 0:
            raise UsageError(f"cache_bytes must be a whole number, at least 0; got {cache_bytes!r}")
        if callable(analyzer) and not isinstance(analyzer, Analyzer | type):
            analyzer = FunctionAnalyzer(analyzer)
        self._analyzer: Analyzer = (registry or default_registry()).create("analyzer", analyzer)
        self._snapshot = SegmentSnapshot((), (BODY,), self._analyzer, cache_bytes)
        self._next_number = 0
        self._writing = threading.RLock()

    @property
    def analyzer(self) -> Analyzer:
        return self._analyzer

    def snapshot(self) -> SegmentSnapshot:
        return self._snapshot

    def add(self, documents: DocumentLike | Iterable[DocumentLike]) -> list[str]:
        """Add documents, all or none, and return their ids.

        A known id is replaced. A document without one gets the next unused number.
        """
        with self._writing:
            before = self._snapshot
            parts, fields = list(before.parts), before.fields
            numbering = _Numbering(self._next_number)
            added: list[str] = []
            for batch in batches(documents, fields):
                ids = numbering.fill(batch.ids, parts)
                parts = tidy([*_without(parts, ids), build_part(ids, batch.stored, self._analyzer)])
                fields = in_field_order([*fields, *batch.stored.columns])
                added += ids
            if self._snapshot is not before:
                raise UsageError("the index was written to by the iterable that it was adding from")
            if added:
                self._publish(parts, fields)
                self._next_number = numbering.next
            return added

    def delete(self, ids: str | Iterable[str]) -> int:
        """Delete documents, and return how many there were. An id that the index lacks is no error."""
        names = checked_ids(ids)
        with self._writing:
            before = self._snapshot
            parts = _without(before.parts, names)
            deleted = before.corpus.size - sum(part.stats.size for part in parts)
            if deleted:
                self._publish(tidy(parts), before.fields)
            return deleted

    def _publish(self, parts: Sequence[Part], fields: Sequence[str]) -> None:
        old = self._snapshot
        self._snapshot = SegmentSnapshot(parts, fields, self._analyzer, old.cache.budget)
        old.cache.clear()  # Hits keep their snapshot alive, and must not keep its weights too.

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} documents>"


def _without(parts: Sequence[Part], ids: Sequence[str]) -> list[Part]:
    wanted = np.array(ids if parts else (), object)
    return [part.without(part.find(wanted)[1]) for part in parts]


class _Numbering:
    """Gives ids to the documents of one `add` that lack them, so that none replaces another by accident."""

    def __init__(self, first: int) -> None:
        self.next = first
        self._given: set[str] = set()

    def fill(self, ids: list[str | None], parts: Sequence[Part]) -> list[str]:
        if self._given and (clash := self._given.intersection(ids)):
            raise DataError(f"the id {min(clash)!r} was already given to an earlier document that had none")
        lacking = ids.count(None)
        fresh: list[str] = []
        taken = set(ids) if lacking else set()
        while len(fresh) < lacking:
            start, self.next = self.next, self.next + lacking - len(fresh)
            offered = np.array(list(map(str, range(start, self.next))), object)
            taken.update(itertools.chain.from_iterable(offered[part.find(offered)[0]] for part in parts))
            fresh += [name for name in offered.tolist() if name not in taken]
        self._given.update(fresh)
        supply = iter(fresh)
        return [name or next(supply) for name in ids]
