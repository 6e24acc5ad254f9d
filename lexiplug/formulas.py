"""Arithmetic that several ranking functions share. It stands once, so that they agree to the last bit."""

import math
from collections.abc import Mapping

from lexiplug.arrays import Floats

BM25_PRESETS: Mapping[str, Mapping[str, object]] = {
    "balanced": {"k1": 1.5, "b": 0.75},
    "aggressive": {"k1": 2.0, "b": 1.0},
    "conservative": {"k1": 1.0, "b": 0.5},
}
K1_GRID = (0.5, 1.0, 1.2, 1.5, 2.0)
B_GRID = (0.0, 0.25, 0.5, 0.75, 1.0)
DELTA_GRID = (0.0, 0.25, 0.5, 0.75, 1.0)


def idf(df: int, size: int) -> float:
    """ln(1 + (N - df + 0.5) / (df + 0.5)), which stays above 0 even for a term in every document."""
    return math.log1p((size - df + 0.5) / (df + 0.5))


def length_norm(length: Floats, average_length: float, b: float) -> Floats:
    """1 - b + b·|d|/avgdl."""
    return length * (b / average_length) + (1 - b)


def saturation(tf: Floats, k1: float, norm: Floats | float = 1.0) -> Floats:
    """tf·(k1 + 1) / (tf + k1·norm), with both halves divided by k1 + 1 so that no finite k1 overflows."""
    return tf / (tf * (1 / (k1 + 1)) + norm * (k1 / (k1 + 1)))
