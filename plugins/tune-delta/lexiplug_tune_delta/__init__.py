"""Search of k1 × b × δ for the lower-bounded variants of BM25.

At δ = 0 they are plain BM25. So δ has earned its place only if it beats BM25 that is tuned as well.
"""

from typing import Any

import attrs

import lexiplug


@attrs.frozen
class DeltaTuner(lexiplug.Tuner):
    """Tries every point of a scorer that has a `delta`, and reports `delta_helped`."""

    def fit(self, scorer: lexiplug.Scorer) -> int:
        return 2 if "delta" in self.axes(scorer) else 0

    def choose(self, start: lexiplug.Scorer, trials: "lexiplug.Trials") -> lexiplug.Choice:
        sweep = trials.sweep(lexiplug.Grid(start, self.axes(start)))
        plain = sweep.where(_is_plain)
        return lexiplug.Choice(sweep.best(prefer=_is_plain), {"delta": plain.best() if plain.scores else None})


def _is_plain(scorer: Any) -> bool:
    return bool(scorer.delta == 0)


@lexiplug.hookimpl
def lexiplug_tuners() -> dict[str, type[lexiplug.Tuner]]:
    return {"tune-delta": DeltaTuner}
