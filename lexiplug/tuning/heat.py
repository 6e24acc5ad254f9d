"""A sweep as a table of shades, for a terminal or a page."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from lexiplug.evaluation.comparison import ROUNDING
from lexiplug.tuning.grid import Sweep, value_at
from lexiplug.tuning.result import Tuning

_PALE, _DARK = (239, 245, 251), (8, 64, 129)


@attrs.frozen
class Cell:
    score: float
    background: str
    ink: str
    best: bool


@attrs.frozen
class HeatMap:
    """Rows by columns; a sweep of one axis has one column, with no name."""

    title: str
    row_axis: str
    column_axis: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[Cell]]


def heat_maps(tuning: Tuning, *, sliced: bool) -> Iterator[HeatMap]:
    """Each sweep over its first two axes that vary, with the best over the others in each cell.

    With `sliced`, each value of the third axis has a map of its own. All the maps of a sweep share one scale.
    """
    for sweep in tuning.sweeps:
        axes = [name for name, values in sweep.axes.items() if len(values) > 1] or [*sweep.axes]
        if sliced and len(axes) > 2:
            for value in sweep.axes[axes[2]]:
                part = sweep.where(lambda point, at=value, axis=axes[2]: value_at(point, axis) == at)  # type: ignore[misc]
                yield _heat_map(f"{axes[2]} = {_label(value)}", part, axes[:2], axes[3:], sweep)
        elif axes:
            yield _heat_map(" × ".join(axes[:2]), sweep, axes[:2], axes[2:], sweep)


def _heat_map(title: str, part: Sweep, shown: Sequence[str], hidden: Sequence[str], whole: Sweep) -> HeatMap:
    best: dict[Any, dict[Any, float]] = {}
    for point, score in part.scores.items():
        row = best.setdefault(value_at(point, shown[0]), {})
        column = value_at(point, shown[1]) if len(shown) > 1 else ""
        row[column] = max(score, row.get(column, score))
    low, high = min(whole.scores.values()), max(whole.scores.values())
    return HeatMap(
        title + (f", at the best {' and '.join(hidden)}" if hidden else ""),
        shown[0],
        shown[1] if len(shown) > 1 else "",
        [*map(_label, next(iter(best.values())))],
        {_label(value): [_cell(score, low, high) for score in row.values()] for value, row in best.items()},
    )


def _cell(score: float, low: float, high: float) -> Cell:
    """The shade is squared, since the differences that matter are those near the top."""
    varies = high - low > ROUNDING
    heat = ((score - low) / (high - low)) ** 2 if varies else 0.0
    channels = (round(pale + heat * (dark - pale)) for pale, dark in zip(_PALE, _DARK, strict=True))
    ink = "#ffffff" if heat > 0.68 else "#000000"
    return Cell(score, f"#{bytes(channels).hex()}", ink, varies and score >= high - ROUNDING)


def _label(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
