"""Measures each scorer once, and shows a tuner the results on its training queries only."""

import functools
from collections.abc import Callable, Sequence
from typing import TypeAlias

from lexiplug.arrays import Floats, Mask
from lexiplug.documents import BODY
from lexiplug.engine.searcher import Searcher
from lexiplug.evaluation.evaluator import Evaluator
from lexiplug.index.statistics import in_field_order
from lexiplug.scoring.scorer import Scorer
from lexiplug.tuning.grid import Grid, Sweep

Progress: TypeAlias = Callable[[int, int], object]
"""Called with the points measured so far and the points asked for so far, which a later stage may raise."""


class Measurements:
    """Every query's metric under each scorer that was tried. All folds share them, so validation adds few searches."""

    def __init__(self, engine: Searcher, evaluator: Evaluator, progress: Progress | None = None) -> None:
        self._engine, self._evaluator, self._progress = engine, evaluator, progress
        self._known: dict[Scorer, Floats] = {}

    def take(self, scorers: Sequence[Scorer]) -> None:
        fresh = [scorer for scorer in scorers if scorer not in self._known]
        total = len(self._known) + len(fresh)
        for scorer in fresh:
            (self._known[scorer],) = self._evaluator.evaluate(self._engine.with_scorer(scorer)).per_query.values()
            if self._progress:
                self._progress(len(self._known), total)

    def __getitem__(self, scorer: Scorer) -> Floats:
        self.take([scorer])
        return self._known[scorer]

    @functools.cached_property
    def fields(self) -> tuple[str, ...]:
        # An engine need not have one index to ask, but its hits always have documents.
        found = self._engine.search_many(self._evaluator.judgments.queries.values())
        hits = {hit.id: hit for hits in found for hit in hits}.values()
        return in_field_order([BODY, *(name for hit in hits for name, text in hit.document.fields.items() if text)])


class Trials:
    """All that a tuner may know: mean scores over the training queries. It cannot see a held-out one."""

    def __init__(self, measurements: Measurements, training: Mask) -> None:
        self._measurements, self._training = measurements, training
        self.sweeps: list[Sweep] = []
        """Every sweep so far."""

    def sweep(self, grid: Grid) -> Sweep:
        self._measurements.take(grid.points)
        scores = {point: float(self._measurements[point][self._training].mean()) for point in grid.points}
        self.sweeps.append(Sweep(grid.axes, scores))
        return self.sweeps[-1]

    @property
    def fields(self) -> tuple[str, ...]:
        """The body, `text`, and the other fields of the documents that the queries find."""
        return self._measurements.fields
