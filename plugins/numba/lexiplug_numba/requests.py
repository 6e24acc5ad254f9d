"""Reads a request as `driver` packs it: a head for the corpus, and then for each plan its offsets and its terms."""

import numpy as np

from lexiplug_numba.machine import Pointer, compiled, pointer, prefetch
from lexiplug_numba.state import Corpus, Plan, Scratch, scratch_at

TALLY = -1
"""In place of a count of terms: records follow, each a block and a floor, up to a block of 0."""


@compiled
def read_head(at: int) -> tuple[Corpus, Scratch, int]:
    """Returns the address of what follows too, as `read_plan` does."""
    words = pointer(at, np.int64)
    corpus = Corpus(words[2], pointer(words[3], np.int32), words[4] != 0, pointer(words[4], np.uint8))
    return corpus, scratch_at(words[0], words[1]), at + 40


@compiled
def read_plan(at: int, scratch: Scratch) -> tuple[Plan, int]:
    words, offsets = pointer(at, np.int64), pointer(at + 16, np.float64)
    offset_count, classes = words[0], words[1]
    greatest = offsets[0]
    for place in range(offset_count):
        greatest = max(greatest, offsets[place])
    length, at = words[2 + offset_count], at + 24 + 8 * offset_count
    if length == TALLY:
        blocks, scales = scratch.blocks, scratch.scales
        count = _count_records(pointer(at, np.int64))
        length, floor = _tally(at, count, scratch)
        at += 16 * count + 8
    else:
        blocks, scales, floor = pointer(at, np.int64), pointer(at + 8 * length, np.float64), 0.0
        at += 16 * length
    return Plan(length, blocks, scales, greatest + floor, classes != 0, pointer(classes, np.int32), offsets, floor), at


@compiled
def _count_records(words: Pointer) -> int:
    count = 0
    while words[2 * count]:
        # A block's header and the start of its body, which every later step waits for.
        prefetch(pointer(words[2 * count], np.uint8), 0)
        prefetch(pointer(words[2 * count], np.uint8), 64)
        count += 1
    return count


@compiled
def _tally(at: int, count: int, scratch: Scratch) -> tuple[int, float]:
    """Lists each block once, scaled by its count. Returns how many there are, and the sum of their scaled floors."""
    words, floors = pointer(at, np.int64), pointer(at, np.float64)
    table, firsts = scratch.sparse, scratch.rests  # Both are free until the terms are scaled.
    slots = 16
    while slots < 2 * count:
        slots *= 2
    for slot in range(slots):
        table[slot] = -1
    length = 0
    for record in range(count):
        block = words[2 * record]
        slot = (block * 0x2545F4914F6CDD1D >> 40) & (slots - 1)
        while table[slot] >= 0 and scratch.blocks[table[slot]] != block:
            slot = (slot + 1) & (slots - 1)
        if table[slot] < 0:
            table[slot], firsts[length] = length, record
            scratch.blocks[length], scratch.scales[length] = block, 0.0
            length += 1
        scratch.scales[table[slot]] += 1.0
    floor = 0.0
    for row in range(length):
        floor += scratch.scales[row] * floors[2 * firsts[row] + 1]
    return length, floor
