"""A query bound to one snapshot: all that a general scorer needs, as arrays."""

import functools
import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lexiplug.arrays import NO_DOCS, Docs, Floats, Ints, Mask, locate, offsets_of, ranges, read_only
from lexiplug.index.statistics import CorpusStats
from lexiplug.index.store import Snapshot, TermCounts
from lexiplug.scoring.sums import held_by_any, union


class Occurrences(NamedTuple):
    """Where the query's terms stand in some documents: one element for each occurrence, by term, row and position."""

    row: Ints
    """Places in the array of documents that was asked about."""
    term: Ints
    """Places in `query.terms`."""
    position: Ints


class QueryTerm(NamedTuple):
    term: str
    weight: float
    """Its count in the query, or the weight that it was given."""
    df: int
    cf: int
    docs: Docs
    tf: Ints


class Query:
    """Analyzed terms and their weights, in order of first appearance, over one snapshot."""

    def __init__(self, snapshot: Snapshot, weights: Mapping[str, float]) -> None:
        self.snapshot = snapshot
        self.weights = weights
        """All of the terms, even those that the corpus lacks."""

    @property
    def corpus(self) -> CorpusStats:
        return self.snapshot.corpus

    @functools.cached_property
    def terms(self) -> tuple[QueryTerm, ...]:
        """The terms that the corpus holds."""
        found = ((term, weight, term_counts(self.snapshot, term)) for term, weight in self.weights.items())
        return tuple(QueryTerm(term, weight, *counts[2:], *counts[:2]) for term, weight, counts in found if counts.df)

    @property
    def length(self) -> float:
        """|q|: the total weight of `terms`, without the cost of building them."""
        counts, total = self.snapshot.cache.table("counts"), 0.0
        for term, weight in self.weights.items():
            if (counts.get(term) or term_counts(self.snapshot, term)).df:
                total += weight
        return total

    def lengths(self, docs: Docs) -> Floats:
        return self.snapshot.lengths.take(docs)

    def holders(self) -> Docs:
        """The documents that hold any of the terms, ascending."""
        return union([term.docs for term in self.terms], len(self.snapshot.lengths))

    def holds_any(self, docs: Docs) -> Mask:
        return held_by_any([term.docs for term in self.terms], docs, len(self.snapshot.lengths))

    def holds_all(self, docs: Docs) -> Mask:
        """False throughout if the corpus lacks a term."""
        rows = np.arange(len(docs) if len(self.terms) == len(self.weights) > 0 else 0)
        for holders in sorted([term.docs for term in self.terms], key=len):
            if len(rows):
                rows = rows[locate(holders, docs[rows])[1]]
        held = np.zeros(len(docs), np.bool_)
        held[rows] = True
        return held

    def frequencies(self, docs: Docs) -> Floats:
        """Each term's frequency in each document: a row for each of `terms`."""
        table = np.zeros((len(self.terms), len(docs)))
        for row, term in zip(table, self.terms, strict=True):
            places, held = locate(term.docs, docs)
            row[held] = term.tf[places[held]]
        return table

    def occurrences(self, docs: Docs) -> Occurrences:
        """Needs an index with positions."""
        if not self.terms:
            return Occurrences(NO_DOCS, NO_DOCS, NO_DOCS.astype(np.int64))
        # For a shortlist, the time goes in calls of numpy, so all that can be is done once for all the terms.
        rows, tf, starts, stored = [], [], [], []
        for term in self.terms:
            places, held = locate(term.docs, docs)
            everywhere, offsets = term_positions(self.snapshot, term.term)
            places = places[held]
            rows.append(held.nonzero()[0])
            tf.append(term.tf[places])
            starts.append(offsets[places])
            stored.append(everywhere)
        counts = np.concatenate(tf, dtype=np.int64)
        wanted = ranges(np.concatenate(starts), counts)
        cuts = offsets_of(counts)[[0, *itertools.accumulate(map(len, rows))]]
        spans = itertools.pairwise(cuts.tolist())
        positions = [everywhere[wanted[start:stop]] for everywhere, (start, stop) in zip(stored, spans, strict=True)]
        terms = np.arange(len(rows)).repeat(cuts[1:] - cuts[:-1])
        return Occurrences(np.concatenate(rows).repeat(counts), terms, np.concatenate(positions, dtype=np.int64))


_LACKING = TermCounts(NO_DOCS, NO_DOCS, 0, 0)


def term_counts(snapshot: Snapshot, term: str) -> TermCounts:
    """`snapshot.counts`, cached. A term that the corpus lacks has a df of 0."""
    counts: TermCounts | None = snapshot.cache.table("counts").get(term)
    if counts is None:
        counts = snapshot.counts(term) or _LACKING
        snapshot.cache.put("counts", term, counts, owned(read_only(counts.docs), read_only(counts.tf)) + len(term))
    return counts


def term_positions(snapshot: Snapshot, term: str) -> tuple[Ints, Ints]:
    """`snapshot.positions`, cached, and where each posting's positions start."""
    found: tuple[Ints, Ints] | None = snapshot.cache.table("positions").get(term)
    if found is None:
        found = snapshot.positions(term), offsets_of(term_counts(snapshot, term).tf)
        snapshot.cache.put("positions", term, found, owned(*found) + len(term))
    return found


def owned(*arrays: Ints | Floats) -> int:
    """The bytes of those arrays that are not views into the index."""
    return sum(array.nbytes for array in arrays if array.base is None)
