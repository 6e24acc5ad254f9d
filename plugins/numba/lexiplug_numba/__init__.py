"""A compiled executor. It knows no formula, and releases the GIL. numba is imported only once it is to run."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

import attrs

import lexiplug
from lexiplug.arrays import Mask

if TYPE_CHECKING:
    from lexiplug_numba.driver import Driver

_driver: "Driver | None" = None
_loading = threading.Lock()


def _load(wait: bool) -> "Driver | None":
    global _driver
    with _loading:
        if _driver is None:
            from lexiplug_numba.loading import LOADER

            _driver = LOADER.load(wait)
        return _driver


def _awaited() -> "Driver":
    driver = _load(wait=True)
    assert driver is not None
    return driver


@attrs.frozen
class NumbaExecutor(lexiplug.Executor):
    """Narrows the field with 16-bit bounds in compiled code, and sums the survivors exactly."""

    speed: ClassVar[int] = 10

    def prepare(self, wait: bool) -> bool:
        return _load(wait) is not None

    def tallier(self) -> lexiplug.Tallier:
        from lexiplug_numba.tallier import WordTable

        return WordTable(_driver or _awaited())

    def top(self, plan: lexiplug.Sum, k: int, allowed: Mask | None) -> lexiplug.Ranking:
        return (_driver or _awaited()).top(plan, k, allowed)

    def top_many(self, plans: Sequence[lexiplug.Sum], k: int, allowed: Mask | None) -> list[lexiplug.Ranking]:
        return (_driver or _awaited()).top_many(plans, k, allowed)


@lexiplug.hookimpl
def lexiplug_executors() -> dict[str, type[lexiplug.Executor]]:
    return {"numba": NumbaExecutor}
