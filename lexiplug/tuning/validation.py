"""Runs a tuner under cross-validation: every query is scored by a choice that was made without it."""

import functools
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from lexiplug.arrays import Floats, Ints
from lexiplug.engine.queries import QueryLike
from lexiplug.engine.searcher import Searcher
from lexiplug.errors import DataError, PluginError, UsageError
from lexiplug.evaluation.comparison import Difference
from lexiplug.evaluation.evaluator import Evaluator
from lexiplug.evaluation.judgments import JudgmentsLike
from lexiplug.evaluation.runs import Ties
from lexiplug.scoring.scorer import Scorer
from lexiplug.tuning.grid import Sweep
from lexiplug.tuning.result import Effect, Tuning
from lexiplug.tuning.trials import Measurements, Progress, Trials
from lexiplug.tuning.tuner import Choice, Tuner


def tune(
    engine: Searcher,
    judgments: JudgmentsLike,
    metric: str = "ndcg@10",
    *,
    tuner: str | Tuner | None = None,
    grid: Mapping[str, Iterable[Any]] | None = None,
    folds: int = 5,
    drop_self_hits: bool = False,
    ties: Ties = "id",
    progress: Progress | None = None,
) -> Tuning:
    """Search the parameters of the engine's scorer, and tell whether that gains anything on held-out queries.

    By default the installed tuner that fits the scorer best searches the grids that the scorer declares; `grid`
    replaces or adds to them. Neither the engine nor its index is changed. The other options are `evaluate`'s.
    """
    evaluator = Evaluator(engine, judgments, [metric], drop_self_hits=drop_self_hits, ties=ties)
    chosen = tuner_for(engine, tuner, grid)
    fold_of = _deal(engine, evaluator.judgments.queries.values(), folds)
    measurements = Measurements(engine, evaluator, progress)
    validation = _Validation(engine.scorer, measurements, fold_of, chosen)
    untuned = measurements[engine.scorer]
    gain = validation.against(untuned)
    whole = Sweep({}, {point: score for sweep in validation.sweeps for point, score in sweep.scores.items()})
    no_signal = len(whole.top) == len(whole.scores) > 1
    return Tuning(
        tuner=engine.registry.name_of(chosen),
        metric=str(evaluator.metrics[0]),
        start=engine.scorer,
        scorer=engine.scorer if no_signal else validation.choice.scorer,
        untuned=float(untuned.mean()),
        cross_validated=float(validation.held_out.mean()),
        in_sample=whole.scores[validation.choice.scorer],
        gain=gain,
        verdict="gain" if not no_signal and validation.holds(gain) else "no gain",
        effects={name: validation.effect(name) for name in validation.choice.without},
        sweeps=validation.sweeps,
        tied=len(whole.top),
        no_signal=no_signal,
        fold_choices=[choice.scorer for choice in validation.fold_choices],
        judgments=evaluator.judgments,
        problems=evaluator.problems,
        registry=engine.registry,
    )


def tuner_for(engine: Searcher, given: str | Tuner | None, grid: Mapping[str, Iterable[Any]] | None) -> Tuner:
    """The given tuner, or else the installed one that fits the scorer best; among equals, the first by name."""
    registry, scorer = engine.registry, engine.scorer
    specs = registry.usable("tuner") if given is None else [given]
    if not specs:
        raise UsageError("no tuner is installed; tuners are plugins, which `lexiplug plugins` lists")
    offered: list[Tuner] = [registry.create("tuner", spec, **({"grid": grid} if grid else {})) for spec in specs]
    best = max(offered, key=lambda tuner: tuner.fit(scorer))
    if best.fit(scorer) > 0:
        return best
    name = registry.name_of(scorer)
    if not best.axes(scorer):
        raise UsageError(f"{name} declares no grid to tune; give one with --grid NAME=A,B (grid= in Python)")
    raise UsageError(f"{name} cannot be tuned by {' or '.join(map(registry.name_of, offered))}")


def _deal(engine: Searcher, queries: Iterable[QueryLike], folds: int) -> Ints:
    """Each query's fold, by a hash of its terms: copies of a query must not be each other's held-out test."""
    if not isinstance(folds, int) or folds < 2:
        raise UsageError(f"folds must be a whole number, at least 2; got {folds!r}")
    keys = [hashlib.sha256(ascii(sorted(engine.analyze(query))).encode()).hexdigest() for query in queries]
    distinct, places = np.unique(keys, return_inverse=True)
    if len(distinct) < 2:
        raise DataError("tuning needs at least two different judged queries, so that one can be held out")
    return places % min(folds, len(distinct))


class _Validation:
    """A tuner's choice on all the queries, and its choice without each fold."""

    def __init__(self, start: Scorer, measurements: Measurements, fold_of: Ints, tuner: Tuner) -> None:
        self._measurements, self._fold_of = measurements, fold_of
        everything = Trials(measurements, np.ones(len(fold_of), np.bool_))
        self.choice, self.sweeps = _choose(tuner, start, everything), everything.sweeps
        trainings = (Trials(measurements, fold_of != fold) for fold in range(int(fold_of.max()) + 1))
        self.fold_choices = [_choose(tuner, start, trials) for trials in trainings]
        self.held_out = self._held_out([choice.scorer for choice in self.fold_choices])

    def _held_out(self, scorers: Sequence[Scorer]) -> Floats:
        """Each query's metric under its own fold's scorer."""
        values = np.empty(len(self._fold_of))
        for fold, scorer in enumerate(scorers):
            np.copyto(values, self._measurements[scorer], where=self._fold_of == fold)
        return values

    def against(self, baseline: Floats) -> Difference:
        return Difference.between(baseline, self.held_out, self._measurements.queries)

    def holds(self, gain: Difference) -> bool:
        return gain.better and self._beats_chance

    @functools.cached_property
    def _beats_chance(self) -> bool:
        """Even shuffled judgments reward a taste for the kind of document that gets judged: short ones, say."""
        return self.against(self._measurements.by_chance(self.choice.scorer)).better

    def effect(self, feature: str) -> Effect | None:
        best = self.choice.without[feature]
        plain = [scorer for choice in self.fold_choices if (scorer := choice.without.get(feature))]
        if best is None or len(plain) < len(self.fold_choices):
            return None
        gain = self.against(self._held_out(plain))
        return Effect(float(self._measurements[best].mean()), gain, self.holds(gain))


def _choose(tuner: Tuner, start: Scorer, trials: Trials) -> Choice:
    choice = tuner.choose(start, trials)
    if not isinstance(choice, Choice) or not any(choice.scorer in sweep.scores for sweep in trials.sweeps):
        raise PluginError(
            f"{type(tuner).__name__}.choose must return a Choice of a point that it swept, not {choice!r}"
        )
    return choice
