"""Gets the kernels without making a search wait for the compiler: another process fills numba's cache."""

import os
import subprocess
import sys
import threading

from numba.core import event

from lexiplug_numba.driver import Driver
from lexiplug_numba.kernel import build


class _NotCachedError(Exception):
    pass


class _Refusal(event.Listener):  # type: ignore[misc]
    """Stops this thread at the point where numba would start to compile."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def on_start(self, _: object) -> None:
        if threading.get_ident() == self._thread:
            raise _NotCachedError

    def on_end(self, _: object) -> None:
        pass


class Loader:
    def __init__(self) -> None:
        self._compiler: subprocess.Popen[bytes] | None = None

    def load(self, wait: bool) -> Driver | None:
        if wait:
            return Driver(build())
        if self._compiler is not None and self._compiler.poll() is None:
            return None
        try:
            with event.install_listener("numba:compile", _Refusal()):
                return Driver(build())
        except _NotCachedError:
            if self._compiler is not None or getattr(sys, "frozen", False):
                raise RuntimeError('it could not be compiled in the background; pass executor="numba"') from None
        self._compiler = subprocess.Popen(
            [sys.executable, "-P", "-m", "lexiplug_numba"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        return None


LOADER = Loader()
