"""Finds a repeated id in a file of any size. Ids are packed into arrays, for a dict of them all would be large."""

import json
from typing import NamedTuple

import numpy as np

from lexiplug.arrays import Ints
from lexiplug.reading.files import LineError

BLOCK = 1 << 16


class _Block(NamedTuple):
    hashes: Ints
    lines: Ints
    names: str
    """As JSON, read again only where hashes are equal."""


class SeenIds:
    """A repeat among recent ids is refused at once, and one further apart by `check` at the latest."""

    def __init__(self) -> None:
        self._recent: dict[str, int] = {}
        self._blocks: list[_Block] = []

    def add(self, name: str, line: int) -> None:
        recent = self._recent
        if name in recent:
            raise _repeated(name, recent[name], line)
        recent[name] = line
        if len(recent) == BLOCK:
            self._pack()
            if len(self._blocks).bit_count() == 1:  # Checking at each doubling keeps the total time n log n.
                self.check()

    def check(self) -> None:
        self._pack()
        if len(self._blocks) < 2:
            return
        hashes = np.concatenate([block.hashes for block in self._blocks])
        hashes.sort()
        shared = hashes[1:][hashes[1:] == hashes[:-1]]
        lines: dict[str, int] = {}
        for block in self._blocks if len(shared) else ():
            names = json.loads(block.names)
            for row in np.flatnonzero(np.isin(block.hashes, shared)).tolist():
                if names[row] in lines:
                    raise _repeated(names[row], lines[names[row]], block.lines.item(row))
                lines[names[row]] = block.lines.item(row)

    def _pack(self) -> None:
        if recent := self._recent:
            hashes, lines = np.fromiter(map(hash, recent), np.int64), np.fromiter(recent.values(), np.int64)
            self._blocks.append(_Block(hashes, lines, json.dumps(list(recent), separators=(",", ":"))))
            self._recent = {}


def _repeated(name: str, first: int, again: int) -> LineError:
    return LineError(again, f"the id {name!r} is already that of the document on line {first}")
