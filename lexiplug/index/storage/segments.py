"""A segment, and a part's deletions, as the arrays of a data file."""

import functools
import io
from collections.abc import Iterator

import attrs
import numpy as np

from lexiplug.arrays import Docs, Ints, Mask
from lexiplug.index.packing import pack_each
from lexiplug.index.segment import Part, Segment
from lexiplug.index.storage import lists
from lexiplug.index.storage.files import CheckedArray, DataFile, Seal, damaged, write_arrays

_POSTINGS = "term_starts", "position_starts", "docs", "tf", "positions"


@attrs.frozen
class _SavedPostings:
    term_starts: CheckedArray
    position_starts: CheckedArray
    docs: CheckedArray
    tf: CheckedArray
    positions: CheckedArray


@attrs.frozen(eq=False, slots=False)
class SavedSegment(Segment):
    file: DataFile

    @functools.cached_property
    def id_table(self) -> Ints:
        return lists.saved_table(self.file, "ids")

    @property
    def file_bytes(self) -> int:
        return self.file.seal.size

    def counts(self, term: int) -> tuple[Docs, Ints]:
        # Checksums show that this is what was written. Kernels index by it, whoever wrote it.
        saved, tf = super().counts(term)
        if len(saved) and (saved[-1] >= self.size or (saved[1:] <= saved[:-1]).any()):
            raise damaged(self.file.path, "a list of postings is out of order or out of range")
        return saved.astype(np.int32), tf


def segment_arrays(segment: Segment) -> Iterator[tuple[str, Ints]]:
    if isinstance(segment, SavedSegment):
        yield from segment.file.arrays()
        return
    fields = list(segment.field_lengths)
    yield from lists.list_arrays("fields", pack_each(fields))
    for row, name in enumerate(fields):
        yield f"fields.{row}.lengths", segment.field_lengths[name]
        yield f"fields.{row}.starts", segment.field_starts[name]
    yield from lists.string_arrays("ids", segment.ids[:].tolist())
    yield "ids.order", segment.by_id[:]
    yield from lists.string_arrays("terms", list(segment.vocabulary))
    for name in _POSTINGS:
        yield name, getattr(segment.postings, name)[:]
    yield from lists.stored_arrays(segment.stored.load(), fields)


def read_segment(file: DataFile) -> SavedSegment:
    fields: list[str] = lists.SavedList(file, "fields").tolist()
    return SavedSegment(
        lists.SavedIds(file, "ids"),
        file["ids.order"],
        {name: file[f"fields.{row}.lengths"][:] for row, name in enumerate(fields)},
        {name: file[f"fields.{row}.starts"][:] for row, name in enumerate(fields)},
        lists.SavedVocabulary(file, "terms"),
        _SavedPostings(*(file[name] for name in _POSTINGS)),
        lists.SavedDocuments(file, fields),
        file,
    )


def deletion_arrays(part: Part) -> Iterator[tuple[str, Ints]]:
    yield "live", np.packbits(part.mask, bitorder="little")


def read_live(file: DataFile, segment: Segment) -> Mask:
    return np.unpackbits(file["live"][:], count=segment.size, bitorder="little").view(np.bool_)


def part_as_bytes(part: Part) -> tuple[bytes, Seal, Mask | None]:
    """What a pickle holds of a part."""
    stream = io.BytesIO()
    seal = write_arrays(stream, segment_arrays(part.segment))
    return stream.getvalue(), seal, part.live


def part_from_bytes(data: bytes, seal: Seal, live: Mask | None) -> Part:
    return Part(read_segment(DataFile("in a pickle", data, seal)), live)
