"""Puts a query's terms on one integer scale, on which a document's bound fits 16 bits, and orders the windows."""

import math
from typing import NamedTuple

from lexiplug_numba.layout import TOP, term_at, units, windows_in
from lexiplug_numba.machine import Pointer, compiled, signed
from lexiplug_numba.state import Plan, Scratch

_TIERS = 16


class Scale(NamedTuple):
    """A document's sum of weights is at most its bound times `unit`."""

    unit: float
    margin: int
    """How far the bound of a good document seldom lies above its sum."""
    sparse: int
    dense: int
    """How many terms of each kind `Scratch` lists. The dense ones are in order of their factors."""


@compiled
def scale_terms(plan: Plan, size: int, scratch: Scratch) -> Scale:
    reach = 0.0
    for row in range(plan.length):
        reach += plan.scales[row] * term_at(plan.blocks[row], size).ceiling
    # Rounding up adds less than three units a term.
    unit = max(reach / (TOP - 3 * plan.length), 1e-290)
    rate = 65536 / TOP / unit
    sparse = dense = 0
    worst = mean = squares = 0.0
    for row in range(plan.length):
        block = plan.blocks[row]
        term = term_at(block, size)
        factor = int(plan.scales[row] * term.ceiling * rate) + 1
        if term.dense:
            _insert(scratch.dense, dense, block, factor)
            dense += 1
        elif term.length:
            scratch.sparse[2 * sparse], scratch.sparse[2 * sparse + 1] = block, factor
            sparse += 1
        excess = 3.0 + (factor >> 8) * term.dense
        worst, squares = worst + excess, squares + excess * excess
        mean += excess / 2 * math.sqrt(term.length / size)
    return Scale(unit, int(min(worst, mean + math.sqrt(squares))), sparse, dense)


@compiled
def _insert(pairs: Pointer, place: int, block: int, factor: int) -> None:
    while place and pairs[2 * place - 1] > factor:
        pairs[2 * place], pairs[2 * place + 1] = pairs[2 * place - 2], pairs[2 * place - 1]
        place -= 1
    pairs[2 * place], pairs[2 * place + 1] = block, factor


@compiled
def order_windows(scale: Scale, size: int, scratch: Scratch) -> None:
    """Roughly the highest bounds first, which raises the cut early; in order within a tier, which suits prefetching."""
    count, bounds, firsts = windows_in(size), scratch.window_bounds, scratch.places
    for window in range(count):
        bounds[window] = 0
    _add_peaks(scratch.sparse, scale.sparse, size, bounds)
    _add_peaks(scratch.dense, scale.dense, size, bounds)
    for tier in range(_TIERS + 1):
        firsts[tier] = 0
    for window in range(count):
        firsts[_tier(bounds[window]) + 1] += 1
    for tier in range(_TIERS):
        firsts[tier + 1] += firsts[tier]
    for window in range(count):
        tier = _tier(bounds[window])
        scratch.window_order[firsts[tier]] = window
        firsts[tier] += 1


@compiled
def _tier(bound: int) -> int:
    return (65535 - bound) * _TIERS >> 16


@compiled
def _add_peaks(pairs: Pointer, count: int, size: int, bounds: Pointer) -> None:
    for row in range(count):
        peaks, factor = term_at(pairs[2 * row], size).peaks, pairs[2 * row + 1]
        for window in range(windows_in(size)):
            bounds[window] += units(signed(peaks[window]), factor)
