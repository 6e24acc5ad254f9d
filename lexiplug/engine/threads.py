"""Shares work between the calling thread and some more."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def map_in_threads(function: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    """The caller works too, for waking it to collect each result would cost as much as a short batch."""
    helpers = min(threads, len(items)) - 1
    if helpers < 1:
        return [*map(function, items)]
    from concurrent.futures import ThreadPoolExecutor  # Slow to import.

    results: dict[int, R] = {}
    waiting = deque(enumerate(items))

    def work() -> None:
        try:
            while True:
                try:
                    place, item = waiting.popleft()
                except IndexError:
                    return
                results[place] = function(item)
        finally:
            waiting.clear()  # After an error or an interrupt, the others stop too.

    with ThreadPoolExecutor(helpers) as pool:
        others = [pool.submit(work) for _ in range(helpers)]
        work()
        for other in others:
            other.result()
    return [results[place] for place in range(len(items))]
