"""Makes a segment from documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexiplug.analysis.analyzer import Analyzer, TokenBlock, Vocabulary, given_block, in_blocks, lengths_of
from lexiplug.arrays import Docs, Ints, narrowed
from lexiplug.documents import Content
from lexiplug.errors import PluginError
from lexiplug.index.inversion import Inverter, Tokens
from lexiplug.index.segment import FIELD_GAP, Part, Segment
from lexiplug.index.stored import MemoryStored

_Column = Sequence[Content | None]


def build_part(ids: Sequence[str], stored: MemoryStored, analyzer: Analyzer) -> Part:
    """Where ids repeat, the last document replaces the others."""
    size = len(ids)
    vocabulary, inverter = Vocabulary(), Inverter(size)
    lengths: dict[str, Ints] = {}
    starts: dict[str, Ints] = {}
    next_start = np.zeros(size, np.int32)
    for name, blocks in _analyze(stored.columns, analyzer, vocabulary):
        starts[name], length = narrowed(next_start), np.zeros(size, np.int32)
        for docs, (terms, positions, counts) in blocks:
            if lengths:
                positions = positions + next_start[docs].repeat(counts)
            length[docs] = counts
            if len(starts) < len(stored.columns):
                filled = counts > 0
                next_start[docs[filled]] = positions[counts.cumsum()[filled] - 1] + 1 + FIELD_GAP
            inverter.add(Tokens(terms, positions, docs, counts))
        lengths[name] = narrowed(length)
    postings = inverter.finish(len(vocabulary))
    names = np.fromiter(ids, object, size)
    segment = Segment(names, order_of(names), lengths, starts, vocabulary, postings, stored)
    repeated = segment.sorted_ids[1:] == segment.sorted_ids[:-1]
    return Part(segment).without(segment.by_id[:-1][repeated])


def order_of(ids: Sequence[str] | NDArray[np.object_]) -> Docs:
    return np.asarray(ids, object).argsort(kind="stable").astype(np.int32)


def _analyze(
    columns: Mapping[str, _Column], analyzer: Analyzer, vocabulary: Vocabulary
) -> Iterator[tuple[str, Iterator[tuple[Ints, TokenBlock]]]]:
    """Each field's tokens, block by block, with the documents that a block covers.

    All fields go through one scan, so that a word which several hold is analyzed once.
    """
    texts: list[Any] = []
    holders = {}
    for name, column in columns.items():
        whole = {str}.issuperset(map(type, column))
        holders[name] = np.arange(len(column)) if whole else _holding(str, column)
        texts += column if whole else map(column.__getitem__, holders[name].tolist())
    scan = _Scan(analyzer.scan(texts, vocabulary))

    def blocks(column: _Column, docs: Ints) -> Iterator[tuple[Ints, TokenBlock]]:
        if len(docs) < len(column):
            yield from _given(column, vocabulary)
        while len(docs):
            block = scan.next(len(docs))
            yield docs[: len(block.counts)], block
            docs = docs[len(block.counts) :]

    for name, column in columns.items():
        yield name, blocks(column, holders[name])


def _holding(kind: type, column: _Column) -> Ints:
    return np.flatnonzero([type(content) is kind for content in column])


def _given(column: _Column, vocabulary: Vocabulary) -> Iterator[tuple[Ints, TokenBlock]]:
    if given := [content for content in column if type(content) is tuple]:
        docs = _holding(tuple, column)
        for rows in in_blocks(lengths_of(given)):
            yield docs[rows], given_block(given[rows], vocabulary)


class _Scan:
    """An analyzer's blocks, cut where a field ends."""

    def __init__(self, blocks: Iterable[TokenBlock]) -> None:
        self._blocks = iter(blocks)
        self._rest: TokenBlock | None = None

    def next(self, most_texts: int) -> TokenBlock:
        block, self._rest = self._rest or next(self._blocks, None), None
        if block is None:
            raise PluginError("the analyzer's scan gave the tokens of fewer texts than it was given")
        terms, positions, counts = block
        if len(counts) <= most_texts:
            return block
        cut = int(counts[:most_texts].sum())
        self._rest = TokenBlock(terms[cut:], positions[cut:], counts[most_texts:])
        return TokenBlock(terms[:cut], positions[:cut], counts[:most_texts])
