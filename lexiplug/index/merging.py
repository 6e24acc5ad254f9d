"""Keeps the number of segments logarithmic, and drops deleted documents."""

from collections import defaultdict, deque
from collections.abc import Sequence

import numpy as np

from lexiplug.analysis.analyzer import Vocabulary
from lexiplug.arrays import Ints, narrowed
from lexiplug.index.building import order_of
from lexiplug.index.inversion import Tokens, invert
from lexiplug.index.segment import Part, Segment
from lexiplug.index.statistics import in_field_order
from lexiplug.index.stored import join_stored

FAN_IN = 8
LARGE = 4_000_000
"""A part of this many tokens and documents is merged with no other, which bounds the memory of a merge."""


def is_large(part: Part) -> bool:
    return part.stats.token_count + part.stats.size >= LARGE or part.segment.file_bytes >= 16 * LARGE


def tidy(parts: Sequence[Part]) -> list[Part]:
    """Rewrite parts that are mostly deleted, and merge any `FAN_IN` of about one size."""
    kept = [part if 2 * part.stats.size >= part.segment.size else merge([part]) for part in parts if part.stats.size]
    while True:
        tiers: defaultdict[int, list[Part]] = defaultdict(list)
        for part in kept:
            if not is_large(part):
                tiers[(part.stats.token_count + part.stats.size).bit_length() // 3].append(part)
        full = next((tier[:FAN_IN] for tier in tiers.values() if len(tier) >= FAN_IN), None)
        if full is None:
            return kept
        kept = [*(part for part in kept if part not in full), merge(full)]


def merge(parts: Sequence[Part]) -> Part:
    """One part with the live documents of all. No text is analyzed again."""
    numbers = [np.flatnonzero(part.mask) for part in parts]
    pairs = list(zip([part.segment for part in parts], numbers, strict=True))
    vocabulary, size = Vocabulary(), 0
    blocks: deque[Tokens] = deque()
    for part in parts:
        blocks.append(_live_tokens(part, size, vocabulary))
        size += part.stats.size
    fields = in_field_order(name for part in parts for name in part.segment.field_lengths)
    ids = np.concatenate([segment.ids.take(live) for segment, live in pairs])
    return Part(
        Segment(
            ids,
            order_of(ids.tolist()),
            {name: _joined([segment.lengths_in(name)[live] for segment, live in pairs]) for name in fields},
            {name: _joined([_starts(segment, name)[live] for segment, live in pairs]) for name in fields},
            vocabulary,
            invert(blocks, len(vocabulary), size),
            join_stored([(segment.stored, live.tolist()) for segment, live in pairs], fields),
        )
    )


def _live_tokens(part: Part, first_doc: int, vocabulary: Vocabulary) -> Tokens:
    postings, live = part.segment.postings, part.mask
    words = list(part.segment.vocabulary)
    docs, tf = postings.docs[:], postings.tf[:]
    kept = live[docs]
    terms = np.arange(len(words), dtype=np.int32).repeat(np.diff(postings.term_starts[:]))[kept]
    held = np.bincount(terms, minlength=len(words)).nonzero()[0]
    renumbered = np.zeros(len(words), np.int32)
    renumbered[held] = vocabulary.number([words[term] for term in held.tolist()])
    new_docs = live.cumsum() + (first_doc - 1)
    return Tokens(
        renumbered[terms].repeat(tf[kept]), postings.positions[:][kept.repeat(tf)], new_docs[docs[kept]], tf[kept]
    )


def _joined(arrays: list[Ints]) -> Ints:
    return narrowed(np.concatenate(arrays))


def _starts(segment: Segment, field: str) -> Ints:
    """A field that the segment lacks starts where its next one does, or else past every position."""
    order = in_field_order([*segment.field_starts, field])
    for name in order[order.index(field) :]:
        if name in segment.field_starts:
            return segment.field_starts[name]
    return np.full(segment.size, int(segment.postings.positions[:].max(initial=0)) + 1)
