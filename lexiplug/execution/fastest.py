"""The default executor: the fastest one installed, once it is worth the wait."""

import threading
import time
import warnings
from collections.abc import Sequence

from lexiplug.arrays import Mask
from lexiplug.execution.executor import Executor, Ranking
from lexiplug.execution.numpy_executor import NumpyExecutor
from lexiplug.plugging.registry import Registry, default_registry
from lexiplug.scoring.sums import Sum

PATIENCE = 0.3
"""Seconds of searching on numpy before another executor is asked to get ready, and between one ask and the next.

It is about what loading compiled code costs, so switching at most doubles the time of a short run.
"""


class Fastest(Executor):
    """Executors agree bit for bit, so it switches unseen, and a short-lived process never loads a compiler."""

    def __init__(self, registry: Registry) -> None:
        installed = registry.usable("executor").values()
        fastest = max(installed, key=lambda executor: int(executor.speed))
        self.current: Executor = NumpyExecutor()
        self._awaited: type[Executor] | None = fastest if fastest.speed > NumpyExecutor.speed else None
        self._spent = 0.0
        self._asking = threading.Lock()

    def __reduce__(self) -> tuple[object, ...]:
        # So that an engine can be pickled. Another process has its own executors to choose from.
        return Fastest, (default_registry(),)

    def prepare(self, wait: bool) -> bool:
        if self._asking.acquire(blocking=wait):
            try:
                if self._awaited is not None and (executor := self._awaited()).prepare(wait):
                    self.current, self._awaited = executor, None
            except Exception as error:
                warnings.warn(f"searching on numpy, as {self._awaited} cannot run: {error}", RuntimeWarning, 2)
                self._awaited = None
            finally:
                self._spent = 0.0
                self._asking.release()
        return self._awaited is None

    def acting(self) -> Executor:
        return self.current

    def top(self, plan: Sum, k: int, allowed: Mask | None) -> Ranking:
        if self._awaited is None:
            return self.current.top(plan, k, allowed)
        if self._spent > PATIENCE:
            self.prepare(wait=False)
        started = time.perf_counter()
        ranking = self.current.top(plan, k, allowed)
        self._spent += time.perf_counter() - started
        return ranking

    def top_many(self, plans: Sequence[Sum], k: int, allowed: Mask | None) -> list[Ranking]:
        if self._awaited is None:
            return self.current.top_many(plans, k, allowed)
        return super().top_many(plans, k, allowed)
