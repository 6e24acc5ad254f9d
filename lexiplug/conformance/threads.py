"""Calls that overlap in time."""

import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def in_threads(work: Callable[[_Job], _Result], jobs: Sequence[_Job]) -> list[_Result]:
    """A thread for each job. They start together and switch often, so that even short jobs interleave."""
    start, interval = threading.Barrier(len(jobs)), sys.getswitchinterval()

    def run(job: _Job) -> _Result:
        start.wait()
        return work(job)

    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(jobs)) as pool:
            return list(pool.map(run, jobs))
    finally:
        sys.setswitchinterval(interval)
