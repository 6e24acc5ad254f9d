"""The bundles that the steps of a search pass to each other."""

from typing import NamedTuple

import numpy as np

from lexiplug_numba.layout import WINDOW, padded, windows_in
from lexiplug_numba.machine import Pointer, compiled, pointer

MAX_TERMS = 8192
BINS = 1024
QUEUE = 128
"""About how many weights are asked for before they are read."""


class Corpus(NamedTuple):
    size: int
    id_order: Pointer
    filtered: bool
    allowed: Pointer


class Plan(NamedTuple):
    length: int
    blocks: Pointer
    scales: Pointer
    offset: float
    """The greatest offset."""
    by_length: bool
    """Whether the offset differs between documents: it is then `offsets[length_class[doc]] + floor`."""
    length_class: Pointer
    offsets: Pointer
    floor: float


class Scratch(NamedTuple):
    """One thread's working memory. `totals` and `marks` are all zero between searches."""

    totals: Pointer
    """A bound for each document of the current window."""
    histogram: Pointer
    places: Pointer
    """With `partials`: documents of the current window that may still make the cut."""
    partials: Pointer
    sparse: Pointer
    """Each term's block and factor, in pairs."""
    dense: Pointer
    rests: Pointer
    window_bounds: Pointer
    window_order: Pointer
    marks: Pointer
    """A bit for each document that is being scored exactly, whose place in `docs` is then in `slots`."""
    slots: Pointer
    docs: Pointer
    """With `bounds`, and later `scores` and `ties`: the candidates."""
    bounds: Pointer
    scores: Pointer
    ties: Pointer
    queue: Pointer
    """Weights to add, three words each: the candidate above the posting's place, the address, and the term."""


@compiled
def read_head(at: int) -> tuple[Corpus, Scratch, int]:
    """The start of a request as `driver` packs it, and the address of what follows."""
    words = pointer(at, np.int64)
    corpus = Corpus(words[2], pointer(words[3], np.int32), words[4] != 0, pointer(words[4], np.uint8))
    return corpus, _scratch_at(words[0], words[1]), at + 40


@compiled
def read_plan(at: int) -> tuple[Plan, int]:
    """The count of offsets, the length classes, the offsets; the count of terms, the floor, the blocks, the scales."""
    words, offsets = pointer(at, np.int64), pointer(at + 16, np.float64)
    offset_count, classes, greatest = words[0], words[1], offsets[0]
    for place in range(offset_count):
        greatest = max(greatest, offsets[place])
    length, floor, at = words[2 + offset_count], offsets[offset_count + 1], at + 32 + 8 * offset_count
    blocks, scales = pointer(at, np.int64), pointer(at + 8 * length, np.float64)
    plan = Plan(length, blocks, scales, greatest + floor, classes != 0, pointer(classes, np.int32), offsets, floor)
    return plan, at + 16 * length


@compiled
def _sections(size: int) -> tuple[int, int, int, int, int]:
    """Where the sections of the scratch memory start, and where it ends."""
    terms = 2 * WINDOW + 4 * BINS + 8 * (WINDOW + 64)
    windows = terms + 40 * (MAX_TERMS + 8)
    marks = windows + 8 * padded(windows_in(size))
    candidates = marks + padded(size // 8 + 8)
    return terms, windows, marks, candidates, candidates + 48 * padded(size + 64) + 24 * QUEUE


@compiled
def scratch_bytes(size: int) -> int:
    return _sections(size)[4] + 64


@compiled
def _scratch_at(address: int, size: int) -> Scratch:
    """For corpora of up to `size` documents. Pages that no search reaches are never touched."""
    base, column = padded(address), 4 * padded(size + 64)
    terms, windows, marks, candidates, _ = _sections(size)
    return Scratch(
        pointer(base, np.uint16),
        pointer(base + 2 * WINDOW, np.int32),
        pointer(base + 2 * WINDOW + 4 * BINS, np.int32),
        pointer(base + 2 * WINDOW + 4 * BINS + 4 * (WINDOW + 64), np.int32),
        pointer(base + terms, np.int64),
        pointer(base + terms + 16 * (MAX_TERMS + 8), np.int64),
        pointer(base + terms + 32 * (MAX_TERMS + 8), np.int64),
        pointer(base + windows, np.int32),
        pointer(base + (windows + marks) // 2, np.int32),
        pointer(base + marks, np.int64),
        pointer(base + candidates, np.int32),
        pointer(base + candidates + column, np.int32),
        pointer(base + candidates + 2 * column, np.int32),
        pointer(base + candidates + 3 * column, np.float64),
        pointer(base + candidates + 5 * column, np.int32),
        pointer(base + candidates + 6 * column, np.int64),
    )
