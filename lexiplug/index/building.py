"""Makes a segment from documents."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from lexiplug.analysis.analyzer import Analyzer, TokenBlock, Vocabulary, given_tokens, token_block
from lexiplug.arrays import Docs, Ints, narrowed
from lexiplug.documents import Content
from lexiplug.index.inversion import Tokens, invert
from lexiplug.index.segment import FIELD_GAP, Part, Segment
from lexiplug.index.stored import MemoryStored


def build_part(ids: Sequence[str], stored: MemoryStored, analyzer: Analyzer) -> Part:
    """Where ids repeat, the last document replaces the others."""
    size = len(ids)
    vocabulary = Vocabulary()
    lengths = {name: np.zeros(size, np.int64) for name in stored.columns}
    starts: dict[str, Ints] = {}
    next_start = np.zeros(size, np.int32)
    blocks: deque[Tokens] = deque()
    for name, column in stored.columns.items():
        starts[name] = narrowed(next_start.copy())
        for docs, (terms, positions, counts) in _analyze(column, analyzer, vocabulary):
            if len(starts) > 1:
                positions = positions + next_start[docs].repeat(counts)
            lengths[name][docs] = counts
            filled = counts > 0
            next_start[docs[filled]] = positions[counts.cumsum()[filled] - 1] + 1 + FIELD_GAP
            blocks.append(Tokens(terms, positions, docs, counts))
    postings = invert(blocks, len(vocabulary), size)
    narrow = {name: narrowed(values) for name, values in lengths.items()}
    segment = Segment(np.array(ids, object), order_of(ids), narrow, starts, vocabulary, postings, stored)
    repeated = segment.sorted_ids[1:] == segment.sorted_ids[:-1]
    return Part(segment).without(segment.by_id[:-1][repeated])


def order_of(ids: Sequence[str]) -> Docs:
    return np.array(sorted(range(len(ids)), key=ids.__getitem__), np.int32)


def _analyze(
    column: Sequence[Content | None], analyzer: Analyzer, vocabulary: Vocabulary
) -> Iterator[tuple[Ints, TokenBlock]]:
    """One field's tokens, block by block, with the documents that each block covers."""
    texts = [content for content in column if type(content) is str]
    if len(texts) == len(column):
        docs = np.arange(len(column))
    else:
        docs = np.flatnonzero([type(content) is str for content in column])
        given = {doc: content for doc, content in enumerate(column) if type(content) is tuple}
        if given:
            yield np.array(list(given)), token_block(map(given_tokens, given.values()), vocabulary)
    for block in analyzer.scan(texts, vocabulary):
        yield docs[: len(block.counts)], block
        docs = docs[len(block.counts) :]
