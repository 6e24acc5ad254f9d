"""A hash table from words to their terms' blocks, and the reading of texts through it into plans.

An entry is the word's length, its count of terms, a block and a floor for each, and the word. A slot holds part of the
hash above the entry's place. These functions keep the GIL, so no entry is added or moved while they run.
"""

from typing import NamedTuple

import numpy as np

from lexiplug_numba.machine import Pointer, compiled, pointer, prefetch, signed
from lexiplug_numba.state import MAX_TERMS

END = 0xFF
"""Ends a text. UTF-8 has no such byte."""
PLANS = 10 * MAX_TERMS
"""Where plans start in the desk, whose first item is the last text's count of terms."""
DESK = PLANS + 16 * MAX_TERMS

_SPACE = 0x20
_PLACE = (1 << 40) - 1


class Table(NamedTuple):
    entries: int
    """An address."""
    slots: Pointer
    mask: int
    seed: int


class Desk(NamedTuple):
    """One thread's working memory."""

    words: Pointer
    """Each word's address, length and hash; then its entry's address in place of the first."""
    rows: Pointer
    """A hash table from a block to its row in the next three."""
    blocks: Pointer
    counts: Pointer
    floors: Pointer


@compiled
def _mixed(state: int, byte: int) -> int:
    return (state ^ byte) * 0x2545F4914F6CDD1D


@compiled
def _slot(table: Table, digest: int) -> int:
    return (digest >> 32) & table.mask


@compiled
def _key_of(entry: int) -> Pointer:
    return pointer(entry + 8 + 16 * pointer(entry, np.int32)[1], np.uint8)


@compiled
def index_entries(table: Table, start: int, stop: int) -> None:
    """Give slots to the entries between two places. Fewer than half of the slots may end up taken."""
    while start < stop:
        header, key, digest = pointer(table.entries + start, np.int32), _key_of(table.entries + start), table.seed
        for place in range(header[0]):
            digest = _mixed(digest, signed(key[place]))
        slot = _slot(table, digest)
        while table.slots[slot]:
            slot = (slot + 1) & table.mask
        table.slots[slot] = digest & ~_PLACE | start
        start += 8 + 16 * header[1] + ((header[0] + 7) & -8)


@compiled
def read_texts(table: Table, at: int, stop: int, memory: int) -> int:
    """Write a plan for each text, and tell where they end. 0 if a word is unknown, or there is no room."""
    desk = Desk(
        pointer(memory + 64, np.int64),
        pointer(memory + 8 * 4 * MAX_TERMS, np.int32),
        pointer(memory + 8 * 7 * MAX_TERMS, np.int64),
        pointer(memory + 8 * 8 * MAX_TERMS, np.float64),
        pointer(memory + 8 * 9 * MAX_TERMS, np.float64),
    )
    end = PLANS
    while at < stop:
        count, at = _split(table, at, desk)
        total = _find_entries(table, desk, count) if count <= MAX_TERMS else -1
        if not 0 <= total <= MAX_TERMS or end + 5 + 2 * total > DESK:
            return 0
        pointer(memory, np.int64)[0] = total
        end += _write_plan(desk, _tally(desk, count, total), memory + 8 * end)
    return end


@compiled
def _split(table: Table, at: int, desk: Desk) -> tuple[int, int]:
    """The count of a text's words, and the address of the next text."""
    text, place, count = pointer(at, np.uint8), 0, 0
    while text[place] != END and count <= MAX_TERMS:
        start, digest = place, table.seed
        while (text[place] != _SPACE) & (text[place] != END):
            digest = _mixed(digest, signed(text[place]))
            place += 1
        prefetch(table.slots, _slot(table, digest))
        desk.words[3 * count], desk.words[3 * count + 1], desk.words[3 * count + 2] = at + start, place - start, digest
        count += place > start
        place += text[place] == _SPACE
    return count, at + place + 1


@compiled
def _find_entries(table: Table, desk: Desk, count: int) -> int:
    """The words' count of terms, or -1 if one is unknown."""
    for row in range(count):
        prefetch(pointer(table.entries, np.uint8), table.slots[_slot(table, desk.words[3 * row + 2])] & _PLACE)
    total = 0
    for row in range(count):
        entry = _find(table, pointer(desk.words[3 * row], np.uint8), desk.words[3 * row + 1], desk.words[3 * row + 2])
        if not entry:
            return -1
        desk.words[3 * row] = entry
        total += pointer(entry, np.int32)[1]
    return total


@compiled
def _find(table: Table, word: Pointer, length: int, digest: int) -> int:
    slot = _slot(table, digest)
    while table.slots[slot]:
        entry = table.entries + (signed(table.slots[slot]) & _PLACE)
        if not (table.slots[slot] ^ digest) & ~_PLACE and pointer(entry, np.int32)[0] == length:
            key, place = _key_of(entry), 0
            while place < length and key[place] == word[place]:
                place += 1
            if place == length:
                return entry
        slot = (slot + 1) & table.mask
    return 0


@compiled
def _tally(desk: Desk, count: int, total: int) -> int:
    """List each block once, in order of first appearance, with its count. Returns how many there are."""
    slots, length = 16, 0
    while slots < 4 * total:
        slots *= 2
    for slot in range(slots):
        desk.rows[slot] = -1
    for word in range(count):
        entry = desk.words[3 * word]
        for term in range(pointer(entry, np.int32)[1]):
            block = pointer(entry, np.int64)[1 + 2 * term]
            slot = _mixed(block, 0) >> 40 & (slots - 1)
            while desk.rows[slot] >= 0 and desk.blocks[desk.rows[slot]] != block:
                slot = (slot + 1) & (slots - 1)
            if desk.rows[slot] < 0:
                # The header and the start of the body, which every step of the search waits for.
                prefetch(pointer(block, np.uint8), 0)
                prefetch(pointer(block, np.uint8), 64)
                desk.rows[slot], desk.blocks[length], desk.counts[length] = length, block, 0.0
                desk.floors[length] = pointer(entry, np.float64)[2 + 2 * term]
                length += 1
            desk.counts[desk.rows[slot]] += 1.0
    return length


@compiled
def _write_plan(desk: Desk, length: int, at: int) -> int:
    """As `state.read_plan` reads it, with one offset of 0. Returns its size in words."""
    words, floats, floor = pointer(at, np.int64), pointer(at, np.float64), 0.0
    for row in range(length):
        words[5 + row], floats[5 + length + row] = desk.blocks[row], desk.counts[row]
        floor += desk.counts[row] * desk.floors[row]
    words[0], words[1], floats[2], words[3], floats[4] = 1, 0, 0.0, length, floor
    return 5 + 2 * length
