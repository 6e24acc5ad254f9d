"""The `lexiplug` process. Most of a search's time is start-up, so the interpreter is set up before anything loads."""

import atexit
import gc
import os

_ALLOCATIONS_A_COLLECTION = 200_000
"""More than the imports make, and they leave little garbage."""


def run() -> None:
    # Nothing here multiplies matrices, and numpy would start a thread for each core as it loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
    atexit.register(gc.freeze)  # Looking for garbage in a process that is ending takes longer than a search.
    from lexiplug.cli import main

    main(prog_name="lexiplug")


if __name__ == "__main__":
    run()
