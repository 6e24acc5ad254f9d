"""Exhaustive search of the grids that a scorer declares with `lexiplug.parameter(..., grid=...)`."""

import attrs

import lexiplug


@attrs.frozen
class GridTuner(lexiplug.Tuner):
    """Tries every point of any scorer's declared grid."""

    def fit(self, scorer: lexiplug.Scorer) -> int:
        return 1 if self.axes(scorer) else 0

    def choose(self, start: lexiplug.Scorer, trials: "lexiplug.Trials") -> lexiplug.Choice:
        return lexiplug.Choice(trials.sweep(lexiplug.Grid(start, self.axes(start))).best(prefer=_is_reduced))


def _is_reduced(scorer: lexiplug.Scorer) -> bool:
    """Whether the scorer is, at this point, a simpler one: BM25+ at δ = 0, say."""
    return any(all(getattr(scorer, name) == value for name, value in to.at.items()) for to in scorer.reduces_to)


@lexiplug.hookimpl
def lexiplug_tuners() -> dict[str, type[lexiplug.Tuner]]:
    return {"tune-grid": GridTuner}
