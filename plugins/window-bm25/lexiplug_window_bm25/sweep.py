"""From the positions of terms to their frequencies in windows, and the scores of chosen documents' windows."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from lexiplug import Occurrences
from lexiplug.arrays import Floats, Ints, ranges

Weigh: TypeAlias = Callable[[Ints, Ints], Floats]
"""From places in `query.terms`, and a frequency for each, to what they add to a window's score."""

_CELLS = 1 << 18
"""About how many pairs of a term and a window are counted at once."""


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


def sweep(found: Occurrences, tiling: Tiling, weigh: Weigh) -> Scored:
    """Only the windows at which an occurrence enters or leaves, for any other scores as the one before it does."""
    opens, closes = tiling.covering(found.position)
    span = int(closes.max(initial=0)) + 1
    bases = found.row.astype(np.int64) * span
    windows, places = np.unique(np.concatenate([bases + opens, bases + closes]), return_inverse=True)
    size = len(windows)
    # Each term gets a stretch of numbers of its own, so that one pass counts many terms.
    opens, closes = places.reshape(2, -1) + found.term * size
    scores, held = np.zeros(size), np.zeros(size, np.bool_)
    start = 0
    while start < len(opens):
        stop = int(found.term.searchsorted(found.term[start] + _CELLS // size, "right"))
        cells, tf = frequencies(opens[start:stop], closes[start:stop])
        terms, covered = np.divmod(cells, size)
        # This adds in the order given, which is the query's, and so gives the bits of a `Sum`.
        np.add.at(scores, covered, weigh(terms, tf))
        held[covered] = True
        start = stop
    rows, numbers = np.divmod(windows[held], span)
    return Scored(rows, numbers * tiling.stride, scores[held])
