"""From the positions of terms to their frequencies in windows, and the scores of chosen documents' windows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lexiplug import Occurrences, Query, QueryTerm
from lexiplug.arrays import Floats, Ints, ranges


class Tiling(NamedTuple):
    """Window n holds the positions from n·stride up to, but not including, n·stride + width."""

    width: int
    stride: int

    def covering(self, positions: Ints) -> tuple[Ints, Ints]:
        """For each position, the first window that holds it, and the first one after that which does not."""
        return np.maximum((positions - self.width) // self.stride + 1, 0), positions // self.stride + 1


def frequencies(opens: Ints, closes: Ints) -> tuple[Ints, Ints]:
    """The windows that some half-open range covers, and how many ranges cover each. Both ends must be in order."""
    unseen = opens.copy()
    np.maximum(opens[1:], closes[:-1], out=unseen[1:])
    windows = ranges(unseen, closes - unseen)
    return windows, opens.searchsorted(windows, "right") - closes.searchsorted(windows, "right")


class Scored(NamedTuple):
    """Windows that hold a query term, by row and then by start."""

    row: Ints
    start: Ints
    score: Floats


def sweep(query: Query, found: Occurrences, tiling: Tiling, weigh: Callable[[Query, QueryTerm, Ints], Floats]) -> Scored:
    """Only the windows at which an occurrence enters or leaves, for any other scores as the one before it does."""
    opens, closes = tiling.covering(found.position)
    span = int(closes.max(initial=0)) + 1
    bases = found.row.astype(np.int64) * span
    windows, places = np.unique(np.concatenate([bases + opens, bases + closes]), return_inverse=True)
    opens, closes = places.reshape(2, -1)
    scores, held = np.zeros(len(windows)), np.zeros(len(windows), np.bool_)
    edges = found.term.searchsorted(np.arange(len(query.terms) + 1)).tolist()
    # Term by term, in the query's order, which gives the bits of a `Sum`.
    for term, start, stop in zip(query.terms, edges, edges[1:], strict=False):
        if start < stop:
            covered, tf = frequencies(opens[start:stop], closes[start:stop])
            scores[covered] += weigh(query, term, tf)
            held[covered] = True
    rows, numbers = np.divmod(windows[held], span)
    return Scored(rows, numbers * tiling.stride, scores[held])
