"""The built-in index."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias

from lexiplug.analysis.analyzer import Analyzer
from lexiplug.analysis.function import FunctionAnalyzer
from lexiplug.documents import BODY, DocumentLike, checked_ids
from lexiplug.errors import UsageError
from lexiplug.index.building import build_part
from lexiplug.index.cache import DEFAULT_BUDGET
from lexiplug.index.hashing import Wanted
from lexiplug.index.intake import batches
from lexiplug.index.merging import is_large, tidy
from lexiplug.index.numbering import Numbering
from lexiplug.index.segment import Part
from lexiplug.index.snapshot import SegmentSnapshot
from lexiplug.index.statistics import in_field_order
from lexiplug.index.storage import analyzers, manifest, segments
from lexiplug.index.storage.ledger import Ledger
from lexiplug.index.store import Store
from lexiplug.plugging.registry import Registry, default_registry

AnalyzerLike: TypeAlias = str | Analyzer | Callable[[str], Iterable[str]]
Documents: TypeAlias = DocumentLike | Iterable[DocumentLike]
Folder: TypeAlias = str | os.PathLike[str]


class Index(Store):
    """Documents and their postings, in immutable segments.

    A write builds its result aside and then swaps in a new snapshot, so searches need no lock and a write that
    fails changes nothing. `cache_bytes` bounds what searches keep of a snapshot: weights, mostly.
    """

    abilities: ClassVar[frozenset[str]] = frozenset({"positions", "fields", "writes"})

    def __init__(
        self,
        analyzer: AnalyzerLike = "standard",
        *,
        cache_bytes: int = DEFAULT_BUDGET,
        registry: Registry | None = None,
    ) -> None:
        if not isinstance(cache_bytes, int) or cache_bytes < 0:
            raise UsageError(f"cache_bytes must be a whole number, at least 0; got {cache_bytes!r}")
        self._registry = registry or default_registry()
        self._snapshot = SegmentSnapshot((), (BODY,), _as_analyzer(analyzer, self._registry), cache_bytes)
        self._next_number = 0
        self._ledger = Ledger()
        self._writing = threading.RLock()

    @classmethod
    def open(
        cls,
        folder: Folder,
        analyzer: AnalyzerLike | None = None,
        *,
        cache_bytes: int = DEFAULT_BUDGET,
        registry: Registry | None = None,
    ) -> Self:
        """Map a saved index. Give `analyzer` only if it was a function, or a class that no plugin supplies."""
        path, ledger, registry = _path(folder), Ledger(), registry or default_registry()
        saved, parts = ledger.open(path)
        given = None if analyzer is None else _as_analyzer(analyzer, registry)
        index = cls(
            analyzers.restore(saved.analyzer, given, registry, path), cache_bytes=cache_bytes, registry=registry
        )
        index._ledger, index._next_number = ledger, saved.next_number
        index._publish(parts, saved.fields)
        return index

    @classmethod
    def build(
        cls,
        folder: Folder,
        documents: Documents,
        analyzer: AnalyzerLike = "standard",
        *,
        overwrite: bool = False,
        cache_bytes: int = DEFAULT_BUDGET,
        registry: Registry | None = None,
    ) -> Self:
        """Stream any number of documents into a new saved index, in bounded memory."""
        path, index = _path(folder).absolute(), cls(analyzer, cache_bytes=cache_bytes, registry=registry)
        index._ledger.settle(path, overwrite)
        written = index._add(documents, lambda ids: None)
        try:
            index.save(path, overwrite=overwrite)
        except BaseException:
            index._ledger.discard(written)
            raise
        return index

    @staticmethod
    def is_saved(folder: Folder) -> bool:
        """Whether a folder holds a saved index, whole or not."""
        return (_path(folder) / manifest.NAME).is_file()

    @property
    def analyzer(self) -> Analyzer:
        return self._snapshot.analyzer

    def snapshot(self) -> SegmentSnapshot:
        return self._snapshot

    def add(self, documents: Documents) -> list[str]:
        """Add documents, all or none, and return their ids.

        A known id is replaced. A document without one gets the next unused number.
        """
        added: list[str] = []
        self._add(documents, added.extend)
        return added

    def _add(self, documents: Documents, report: Callable[[list[str]], None]) -> list[str]:
        """Report the ids batch by batch, and return the names of the files that took batches out of memory."""
        with self._writing:
            before, numbering, ledger = self._snapshot, Numbering(self._next_number), self._ledger
            parts, fields = list(before.parts), before.fields
            spilled: list[str] = []
            try:
                for batch in batches(documents, fields):
                    # Whatever its count of tokens, a batch that has a successor was as large as memory allows.
                    parts = [part if part in before.parts else ledger.spill(part, spilled) for part in parts]
                    ids = numbering.fill(batch.ids, parts)
                    parts = tidy([*_without(parts, ids), build_part(ids, batch.stored, self.analyzer)])
                    parts = [ledger.spill(part, spilled) if is_large(part) else part for part in parts]
                    fields = in_field_order([*fields, *batch.stored.columns])
                    report(ids)
                if self._snapshot is not before:
                    raise UsageError("the index was written to by the iterable that it was adding from")
            except BaseException:
                ledger.discard(spilled)
                raise
            if tuple(parts) != before.parts:
                self._next_number = numbering.next
                self._publish(parts, fields)
            return spilled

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

    def save(self, folder: Folder, *, overwrite: bool = False) -> None:
        """Write what the folder lacks, and commit it atomically.

        A folder that holds another index, or a save that this handle has not seen, is refused without `overwrite`.
        """
        with self._writing:
            self._ledger.save(
                _path(folder),
                self._snapshot.parts,
                analyzer=analyzers.describe(self._snapshot, self._registry),
                fields=list(self._snapshot.fields),
                next_number=self._next_number,
                overwrite=overwrite,
            )

    def verify(self) -> None:
        """Check every byte of the mapped files now. Searches check only the blocks that they read."""
        for part in self._snapshot.parts:
            if isinstance(part.segment, segments.SavedSegment):
                list(part.segment.file.arrays())

    def _publish(self, parts: Sequence[Part], fields: Sequence[str]) -> None:
        old = self._snapshot
        self._snapshot = old.followed_by(parts, fields)
        old.cache.clear()  # Hits keep their snapshot alive, and must not keep its weights too.

    def __copy__(self) -> Self:
        """An index that is written to apart, and is tied to no folder. It shares the segments, which never change."""
        with self._writing:
            snapshot = self._snapshot
            twin = type(self)(self.analyzer, cache_bytes=snapshot.cache.budget, registry=self._registry)
            twin._snapshot, twin._next_number = snapshot.followed_by(snapshot.parts, snapshot.fields), self._next_number
            return twin

    def __getstate__(self) -> tuple[Any, ...]:
        """A pickle is a whole copy, tied to no folder."""
        with self._writing:
            snapshot = self._snapshot
            parts = [segments.part_as_bytes(part) for part in snapshot.parts]
            return self.analyzer, snapshot.cache.budget, self._registry, self._next_number, snapshot.fields, parts

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        analyzer, cache_bytes, registry, next_number, fields, parts = state
        Index.__init__(self, analyzer, cache_bytes=cache_bytes, registry=registry)
        self._next_number = next_number
        self._publish([segments.part_from_bytes(*part) for part in parts], fields)

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} documents>"


def _as_analyzer(given: AnalyzerLike, registry: Registry) -> Analyzer:
    if callable(given) and not isinstance(given, Analyzer | type):
        return FunctionAnalyzer(given)
    analyzer: Analyzer = registry.create("analyzer", given)
    return analyzer


def _path(folder: Folder) -> Path:
    if not isinstance(folder, str | os.PathLike) or folder == "":
        raise UsageError(f"expected the path of a folder, not {repr(folder)[:60]}")
    return Path(folder)


def _without(parts: Sequence[Part], ids: Sequence[str]) -> list[Part]:
    if not parts:
        return []
    wanted = Wanted(list(set(ids)))
    return [part.without(part.find(wanted)[1]) for part in parts]
