"""Interleaved timing: the jobs take turns, so a slow spell of the machine falls on all of them."""

import gc
import resource
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from time import perf_counter, process_time
from typing import TypeVar

T = TypeVar("T")
Job = Callable[[], object]


def _cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


CLOCKS: dict[str, Callable[[], float]] = {"wall": perf_counter, "cpu": _cpu_time}
_clock = CLOCKS["wall"]


def use_clock(name: str) -> None:
    """CPU time ignores a busy machine's other work, but also waiting and the gain from threads."""
    global _clock
    _clock = CLOCKS[name]


def seconds(job: Job) -> float:
    start = _clock()
    job()
    return _clock() - start


def turns(names: Sequence[str], rounds: int) -> Iterator[str]:
    """Each name once a round, with a different one first."""
    for round_ in range(rounds):
        first = round_ % len(names)
        yield from (*names[first:], *names[:first])


def interleaved(jobs: Mapping[str, Job], rounds: int = 5, before: Mapping[str, Job] | None = None) -> dict[str, float]:
    """Each job's median seconds. A job's entry in `before` runs ahead of each turn, untimed."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    with _settled_heap():
        for name in turns(list(jobs), rounds):
            if before and name in before:
                before[name]()
            times[name].append(seconds(jobs[name]))
    return {name: statistics.median(taken) for name, taken in times.items()}


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` of the items, evenly spaced."""
    count = min(count, len(items))
    return [items[n * len(items) // count] for n in range(count)]


@contextmanager
def _settled_heap() -> Iterator[None]:
    """The collector stays on, but no job pays for a walk over the other sides' indexes."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
