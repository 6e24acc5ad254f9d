"""How close together a query's terms stand in a document."""

from typing import ClassVar

import attrs
import numpy as np

from lexiplug.arrays import Docs, Floats, Mask
from lexiplug.scoring.query import Occurrences, Query
from lexiplug.scoring.scorer import Scorer

_ROW = 1 << 33
"""The distance between two documents laid end to end: over twice the largest position."""


@attrs.frozen
class Tightness(Scorer):
    """n/W, at most 1, where W is the fewest consecutive positions that hold all n distinct terms of the query.

    A feature for `engine.score`. A document that lacks a term does not match, nor does any under a one-term query.
    """

    needs: ClassVar[frozenset[str]] = frozenset({"positions"})

    def matches(self, query: Query, docs: Docs) -> Mask:
        return query.holds_all(docs) if len(query.weights) > 1 else np.zeros(len(docs), np.bool_)

    def score(self, query: Query, docs: Docs) -> Floats:
        count = len(query.weights)
        return np.minimum(count / minimum_windows(query.occurrences(docs), count, len(docs)), 1.0)


def minimum_windows(occurrences: Occurrences, terms: int, rows: int) -> Floats:
    """For each row, the fewest consecutive positions that hold every term; infinity if it lacks one.

    The rows are laid end to end, far apart. A window that starts at an occurrence must reach each term's first
    occurrence and, for every occurrence left behind, the next one of that term: a running maximum.
    """
    widths = np.full(rows, np.inf)
    places = occurrences.row.astype(np.int64, copy=False) * _ROW + occurrences.position
    lasts = np.flatnonzero(occurrences.term[1:] != occurrences.term[:-1])
    if not len(places) or len(lasts) + 1 < terms:
        return widths
    following = np.empty_like(places)
    following[:-1] = places[1:]
    firsts = following[lasts].max(initial=places[0])
    following[lasts] = following[-1] = (rows + 1) * _ROW
    order = places.argsort(kind="stable")
    ends = np.empty_like(places)
    ends[0], ends[1:] = firsts, following[order[:-1]]
    spans = np.maximum.accumulate(ends) - places[order] + 1.0
    np.minimum.at(widths, occurrences.row[order], spans)
    widths[widths > _ROW // 2] = np.inf
    return widths
