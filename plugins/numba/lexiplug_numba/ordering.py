"""The best k candidates, by score and then by id: a partial quicksort whose short ranges are ranked by counting."""

from lexiplug_numba.machine import Pointer, compiled
from lexiplug_numba.state import Scratch

_SHORT = 48


@compiled
def write_best(scratch: Scratch, count: int, k: int, docs: Pointer, scores: Pointer) -> None:
    stops, depth = scratch.bounds, 0
    start, stop = 0, count
    while start < min(k, count):
        if stop - start > _SHORT:
            stops[depth] = stop
            depth += 1
            stop = _partition(scratch, start, stop)
            continue
        for row in range(start, stop):
            rank = start + _count_better(scratch, start, stop, row)
            if rank < k:
                docs[rank], scores[rank] = scratch.docs[row], scratch.scores[row]
        depth -= 1
        start, stop = stop, stops[max(depth, 0)]


@compiled
def _beats(score: float, tie: int, other_score: float, other_tie: int) -> bool:
    return (score > other_score) | ((score == other_score) & (tie < other_tie))


@compiled
def _count_better(scratch: Scratch, start: int, stop: int, row: int) -> int:
    score, tie, better = scratch.scores[row], scratch.ties[row], 0
    for other in range(start, stop):
        better += _beats(scratch.scores[other], scratch.ties[other], score, tie)
    return better


@compiled
def _partition(scratch: Scratch, start: int, stop: int) -> int:
    """Move those that beat a pivot to the front, and tell where they end. The rest are never all, nor none."""
    docs, scores, ties = scratch.docs, scratch.scores, scratch.ties
    pivot = _median_of_three(scratch, start, stop)
    pivot_score, pivot_tie, front = scores[pivot], ties[pivot], start
    for row in range(start, stop):
        doc, score, tie = docs[row], scores[row], ties[row]
        docs[row], scores[row], ties[row] = docs[front], scores[front], ties[front]
        docs[front], scores[front], ties[front] = doc, score, tie
        front += not _beats(pivot_score, pivot_tie, score, tie)
    return min(front, stop - 1)


@compiled
def _median_of_three(scratch: Scratch, start: int, stop: int) -> int:
    # Scattered by a hash, so that no regular order of the candidates is a bad one.
    third = (stop - start) // 3
    first = start + ((stop * 40503 + start * 9973) & 0x7FFFFFFF) % third
    second, last = first + third, first + 2 * third
    scores, ties = scratch.scores, scratch.ties
    first_beats_second = _beats(scores[first], ties[first], scores[second], ties[second])
    if first_beats_second == _beats(scores[second], ties[second], scores[last], ties[last]):
        return second
    return last if first_beats_second == _beats(scores[first], ties[first], scores[last], ties[last]) else first
