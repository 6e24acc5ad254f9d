"""Two-stage search for a scorer with field weights: its other parameters at neutral weights, and then the weights.

The body's weight stays as it is, because scaling every weight at once only changes k1.
"""

from typing import Any

import attrs

import lexiplug

WEIGHT_GRID = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_PREFIX = "weights."


@attrs.frozen
class FieldTuner(lexiplug.Tuner):
    """Tunes k1 and b of a scorer that has `weights` by field, then the weights, and reports `weighting_helped`."""

    def fit(self, scorer: lexiplug.Scorer) -> int:
        cls: type = type(scorer)
        return 3 if "fields" in scorer.needs and "weights" in lexiplug.parameters_of(cls) else 0

    def choose(self, start: Any, trials: "lexiplug.Trials") -> lexiplug.Choice:
        # A field that the user has switched off stays off.
        searched = {_PREFIX + name: WEIGHT_GRID for name in trials.fields[1:] if start.weights.get(name) != 0}
        axes = searched | self.axes(start)
        weights = {name: values for name, values in axes.items() if name.startswith(_PREFIX)}
        others = {name: values for name, values in axes.items() if name not in weights}
        lexiplug.Grid(start, weights)  # Refuses too large a second stage before the first is paid for.

        (neutral,) = lexiplug.Grid(start, dict.fromkeys(weights, (1.0,))).points
        unweighted = trials.sweep(lexiplug.Grid(neutral, others)).best()
        if not weights:
            return lexiplug.Choice(unweighted, {"weighting": None})
        best = trials.sweep(lexiplug.Grid(unweighted, weights)).best(prefer=lambda point: point == unweighted)
        return lexiplug.Choice(best, {"weighting": unweighted})


@lexiplug.hookimpl
def lexiplug_tuners() -> dict[str, type[lexiplug.Tuner]]:
    return {"tune-fields": FieldTuner}
