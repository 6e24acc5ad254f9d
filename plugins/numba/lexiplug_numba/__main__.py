"""`python -m lexiplug_numba` compiles the kernels into numba's cache."""

from lexiplug_numba.kernel import build

build()
