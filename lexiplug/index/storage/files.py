"""A data file: named integer arrays, then a footer that lists them and holds a checksum for each block."""

import zlib
from collections.abc import Iterable, Iterator
from mmap import mmap
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import Ints, narrowed
from lexiplug.errors import DataError
from lexiplug.index.packing import pack, unpack

BLOCK = 1 << 14
_TYPES = frozenset({"|u1", "<u2", "<u4", "<u8"})


class Seal(NamedTuple):
    """What vouches for a file's footer, which vouches for the rest."""

    size: int
    footer: int
    """Where the footer starts."""
    crc32: int


def write_arrays(stream: BinaryIO, arrays: Iterable[tuple[str, Ints]]) -> Seal:
    """Each array of non-negative integers is written in the narrowest type that holds it."""
    layout, size = {}, 0
    for name, values in arrays:
        values = narrowed(values)
        values = np.ascontiguousarray(values, values.dtype.newbyteorder("<"))
        data = values.view(np.uint8).data
        checksums = [zlib.crc32(data[start : start + BLOCK]) for start in range(0, len(data), BLOCK)]
        layout[name] = [values.dtype.str, size, len(values), np.array(checksums, "<u4").tobytes()]
        size += stream.write(data) + stream.write(bytes(-len(data) % 8))
    footer = pack(layout)
    return Seal(size + stream.write(footer), size, zlib.crc32(footer))


def damaged(path: object, fault: str) -> DataError:
    return DataError(f"the index file {path} is damaged: {fault}")


class CheckedArray:
    """An array in a file. The only way to its bytes is a slice, which first checks the blocks that it touches."""

    def __init__(self, path: str, values: NDArray[Any], checksums: bytes) -> None:
        self.path = path
        self._values = values
        self._checksums = np.frombuffer(checksums, "<u4")
        self._per_block = BLOCK // values.itemsize
        self._checked = bytearray(len(self._checksums))

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, span: slice) -> NDArray[Any]:
        start, stop, _ = span.indices(len(self._values))
        block, end = start // self._per_block, (stop - 1) // self._per_block + 1
        while (block := self._checked.find(0, block, end)) >= 0:
            first = block * self._per_block
            if zlib.crc32(self._values[first : first + self._per_block].data) != self._checksums[block]:
                raise damaged(self.path, "a block does not match its checksum")
            self._checked[block] = 1
        return self._values[start:stop]


class DataFile:
    """Opening one reads its footer and nothing else."""

    def __init__(self, path: str, data: mmap | bytes, seal: Seal) -> None:
        self.path, self.seal, self._data = path, seal, data
        if len(data) != seal.size:
            raise damaged(path, f"it has {len(data):,} bytes, not {seal.size:,}")
        footer = data[seal.footer :]
        if zlib.crc32(footer) != seal.crc32:
            raise damaged(path, "its footer does not match its checksum")
        self._arrays = {name: self._array(*place) for name, place in unpack(footer).items()}

    def _array(self, dtype: str, start: int, count: int, checksums: bytes) -> CheckedArray:
        if dtype not in _TYPES:
            raise damaged(self.path, f"it holds an array of type {dtype!r}")
        values = np.frombuffer(self._data, dtype, count, start)
        stop = start + values.nbytes
        if any(self._data[stop : stop + -stop % 8]):
            raise damaged(self.path, "its padding is not zero")
        return CheckedArray(self.path, values, checksums)

    def __getitem__(self, name: str) -> CheckedArray:
        return self._arrays[name]

    def arrays(self) -> Iterator[tuple[str, Ints]]:
        """Every array, checked."""
        return ((name, array[:]) for name, array in self._arrays.items())
