"""Lists in a data file, read one item at a time: ids, terms, metadata and compressed blocks of text."""

import functools
import itertools
import operator
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

from lexiplug.arrays import Ints, offsets_of
from lexiplug.documents import Content
from lexiplug.index.hashing import hash_table, numbers_like
from lexiplug.index.packing import pack, pack_each, packer, unpack
from lexiplug.index.storage.files import DataFile
from lexiplug.index.stored import MemoryStored

TEXT_BLOCK = 1 << 14
"""About how many characters are compressed together. Reading a document decompresses its block."""


def list_arrays(name: str, packed: Sequence[bytes]) -> Iterator[tuple[str, Ints]]:
    """One MessagePack array, and where each of its items starts."""
    header = packer().pack_array_header(len(packed))
    yield name, np.frombuffer(b"".join([header, *packed]), np.uint8)
    yield f"{name}.starts", offsets_of(np.fromiter(map(len, packed), np.int64, len(packed))) + len(header)


class SavedList:
    def __init__(self, file: DataFile, name: str) -> None:
        self._data, self._starts = file[name], file[f"{name}.starts"]

    def __len__(self) -> int:
        return len(self._starts) - 1

    def packed(self, number: int) -> memoryview:
        start, stop = self._starts[number : number + 2].tolist()
        return self._data[start:stop].data

    def item(self, number: int) -> Any:
        return unpack(self.packed(number))

    def tolist(self) -> list[Any]:
        items: list[Any] = unpack(self._data[:].data)
        return items


def string_arrays(name: str, strings: Sequence[str]) -> Iterator[tuple[str, Ints]]:
    packed = pack_each(strings)
    yield from list_arrays(name, packed)
    yield f"{name}.hashes", hash_table(packed)


def saved_table(file: DataFile, name: str) -> Ints:
    return file[f"{name}.hashes"][:].astype(np.uint64, copy=False)


class SavedIds(SavedList):
    """Reads like an array of strings, but decodes them all only when many are asked for."""

    _decoded: NDArray[np.object_] | None = None

    def __getitem__(self, span: slice) -> NDArray[np.object_]:
        if self._decoded is None:
            self._decoded = np.fromiter(self.tolist(), object, len(self))
        return self._decoded[span]

    def take(self, numbers: Ints) -> NDArray[np.object_]:
        if self._decoded is not None or 32 * len(numbers) > len(self):
            return self[:].take(numbers)
        return np.fromiter(map(self.item, numbers.tolist()), object, len(numbers))


class SavedVocabulary(Mapping[str, int]):
    def __init__(self, file: DataFile, name: str) -> None:
        self._file, self._name, self._terms = file, name, SavedList(file, name)

    @functools.cached_property
    def _table(self) -> Ints:
        return saved_table(self._file, self._name)

    def __getitem__(self, term: str) -> int:
        packed = pack(term)
        for number in numbers_like(self._table, packed):
            if self._terms.packed(number) == packed:
                return number
        raise KeyError(term)

    def __iter__(self) -> Iterator[str]:
        return iter(self._terms.tolist())

    def __len__(self) -> int:
        return len(self._terms)


def stored_arrays(stored: MemoryStored, fields: Sequence[str]) -> Iterator[tuple[str, Ints]]:
    yield from list_arrays("metadata", pack_each(stored.rows))
    columns = [stored.columns[name] for name in fields]
    sizes = sum(np.fromiter(map(operator.length_hint, column), np.int64, len(column)) + 16 for column in columns)
    # A document that is larger than a block gets one of its own, so that its neighbours stay quick to read.
    opens = (np.diff(offsets_of(np.asarray(sizes))[:-1] // TEXT_BLOCK, prepend=-1) > 0) | (sizes > TEXT_BLOCK)
    firsts = np.append(np.flatnonzero(opens), len(stored.rows))
    compress, encode = zstandard.ZstdCompressor(level=1).compress, packer().pack
    blocks = (encode([column[start:stop] for column in columns]) for start, stop in itertools.pairwise(firsts.tolist()))
    yield from list_arrays("text", pack_each(map(compress, blocks)))
    yield "text.documents", firsts


class _Decompressors(threading.local):
    """Making one takes nearly as long as a block does, and threads cannot share one."""

    def __init__(self) -> None:
        self.decompressor = zstandard.ZstdDecompressor()


_THIS_THREAD = _Decompressors()


class SavedDocuments:
    """The `Stored` of a saved segment."""

    def __init__(self, file: DataFile, fields: Sequence[str]) -> None:
        self._fields = fields
        self._rows, self._blocks = SavedList(file, "metadata"), SavedList(file, "text")
        self._firsts = file["text.documents"][:].astype(np.int64)
        self._last: tuple[int, list[list[Any]]] = -1, []
        """The block that was read last, for whoever reads documents in order."""

    def _block(self, block: int) -> list[list[Any]]:
        last = self._last
        if last[0] != block:
            last = self._last = block, unpack(_THIS_THREAD.decompressor.decompress(self._blocks.item(block)))
        return last[1]

    def contents(self, number: int) -> dict[str, Content]:
        block = int(self._firsts.searchsorted(number, "right")) - 1
        row = number - self._firsts.item(block)
        pairs = zip(self._fields, self._block(block), strict=True)
        return {name: column[row] for name, column in pairs if column[row] is not None}

    def metadata(self, number: int) -> dict[str, Any] | None:
        row: dict[str, Any] | None = self._rows.item(number)
        return row

    def all_metadata(self) -> list[dict[str, Any] | None]:
        return self._rows.tolist()

    def load(self) -> MemoryStored:
        columns: dict[str, list[Content | None]] = {name: [] for name in self._fields}
        for block in range(len(self._blocks)):
            for column, contents in zip(columns.values(), self._block(block), strict=True):
                column += contents
        return MemoryStored(columns, self.all_metadata())
