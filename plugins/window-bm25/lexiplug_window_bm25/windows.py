"""A snapshot whose documents are the windows of another's, so that any executor can prune among them."""

import math
import weakref
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

import lexiplug
from lexiplug.arrays import Docs, Floats, Ints, Mask, offsets_of, read_only
from lexiplug_window_bm25.sweep import Tiling, frequencies

MOST_OVERLAP = 16
"""With each position in more windows than this, their postings cost more than refining the bound does."""
BUDGET_PER_WINDOW = 256
"""The bytes of cache that each window needs, for the postings of a query's frequent terms to stay in it."""
_TABLE = "window-bm25 windows"
_GROWTH = 4


def windows_of(snapshot: lexiplug.Snapshot, tilings: tuple[Tiling, ...]) -> "Windows | None":
    """Cached. None if there are too many, or if the index cannot tell where its documents end."""
    entry: tuple[Windows | None] | None = snapshot.cache.table(_TABLE).get(tilings)
    if entry is None:
        windows = _laid_out(snapshot, tilings)
        entry = (windows,)
        snapshot.cache.put(_TABLE, tilings, entry, 0 if windows is None else windows.nbytes)
    return entry[0]


def _laid_out(snapshot: lexiplug.Snapshot, tilings: tuple[Tiling, ...]) -> "Windows | None":
    if sum(width / stride for width, stride in tilings) > MOST_OVERLAP or (extents := snapshot.extents) is None:
        return None
    counts = np.array([-(-extents.astype(np.int64) // stride) for _, stride in tilings])
    fits = 0 < counts.sum() <= min(snapshot.cache.budget // BUDGET_PER_WINDOW, np.iinfo(np.int32).max)
    return Windows(snapshot, tilings, counts) if fits else None


class Windows(lexiplug.Snapshot):
    """Numbered by tiling, then by document, then by start. The statistics stay those of the whole documents."""

    def __init__(self, whole: lexiplug.Snapshot, tilings: Sequence[Tiling], counts: Ints) -> None:
        super().__init__(whole.analyzer)
        self.cache = whole.cache.section()
        # Weakly, for the whole snapshot's cache holds this one.
        self._whole: lexiplug.Snapshot = weakref.proxy(whole)
        self._tilings = tilings
        self._firsts = offsets_of(counts.ravel())[:-1].reshape(counts.shape)
        """For each tiling, the number of each document's first window."""
        self._owners: Docs = np.tile(np.arange(counts.shape[1], dtype=np.int32), len(tilings)).repeat(counts.ravel())
        size = len(self._owners)
        self._lengths = read_only(np.zeros(size))
        self._order = np.empty(size, np.int32)
        self._order[whole.id_order.take(self._owners).argsort(kind="stable")] = np.arange(size, dtype=np.int32)
        self._crowding = math.sqrt(size / np.count_nonzero(counts[0]))
        """A guess at how many of the best windows belong to one document."""
        self.nbytes = self._firsts.nbytes + self._owners.nbytes + self._lengths.nbytes + self._order.nbytes

    @property
    def corpus(self) -> lexiplug.CorpusStats:
        return self._whole.corpus

    @property
    def ids(self) -> NDArray[np.object_]:
        return self._whole.ids.take(self._owners)

    @property
    def id_order(self) -> Docs:
        return self._order

    @property
    def lengths(self) -> Floats:
        """All 0, as the formula reads none."""
        return self._lengths

    def document(self, number: int) -> lexiplug.Document:
        return self._whole.document(self._owners.item(number))

    def counts(self, term: str) -> lexiplug.TermCounts | None:
        whole = self._whole.counts(term)
        if whole is None:
            return None
        positions = self._whole.positions(term).astype(np.int64)
        found = []
        for tiling, firsts in zip(self._tilings, self._firsts, strict=True):
            bases = firsts.take(whole.docs).repeat(whole.tf)
            opens, closes = tiling.covering(positions)
            found.append(frequencies(bases + opens, bases + closes))
        windows, tf = zip(*found, strict=True)
        return lexiplug.TermCounts(np.concatenate(windows, dtype=np.int32), np.concatenate(tf), whole.df, whole.cf)

    def best_documents(self, plan: lexiplug.Sum, k: int, allowed: Mask | None, top: lexiplug.Top) -> lexiplug.Ranking:
        """Windows rank by score and then by their document's id, so documents first appear in their own order."""
        size, depth = len(self._owners), int(k * self._crowding) + 4
        allowed = None if allowed is None else self._spread(allowed)
        while True:
            windows, scores = top(plan, min(depth, size), allowed)
            docs = self._owners.take(windows)
            first_rows = dict(zip(docs[::-1].tolist(), range(len(docs) - 1, -1, -1), strict=True))
            if len(first_rows) >= k or len(docs) < depth:
                rows = np.array(sorted(first_rows.values())[:k], np.intp)
                return docs.take(rows), scores.take(rows)
            depth *= _GROWTH

    def _spread(self, allowed: Mask) -> Mask:
        """A filter's mask, for windows. The cache holds on to the mask, so that its `id` cannot pass to another."""
        masks: tuple[Mask, Mask] | None = self.cache.table("masks").get(id(allowed))
        if masks is None:
            masks = allowed, read_only(allowed.take(self._owners))
            if not allowed.flags.writeable:
                self.cache.put("masks", id(allowed), masks, allowed.nbytes + masks[1].nbytes)
        return masks[1]
