"""Measures each scorer once, and shows a tuner the results on its training queries only."""

import functools
from collections.abc import Callable, Sequence
from typing import TypeAlias

from lexiplug.arrays import Floats, Mask
from lexiplug.documents import BODY
from lexiplug.engine.searcher import Searcher
from lexiplug.evaluation.evaluator import Evaluation, Evaluator
from lexiplug.index.statistics import in_field_order
from lexiplug.index.store import Store
from lexiplug.scoring.scorer import Scorer
from lexiplug.tuning.grid import Grid, Sweep
from lexiplug.tuning.together import MOST_POINTS, measure_together

Progress: TypeAlias = Callable[[int, int], object]
"""Called with the points measured so far and the points asked for so far, which a later stage may raise."""


class Measurements:
    """Every query's metric under each scorer that was tried. All folds share them, so validation adds few searches."""

    def __init__(self, engine: Searcher, evaluator: Evaluator, progress: Progress | None = None) -> None:
        self._engine, self._evaluator = engine, evaluator
        self._progress: Progress = progress or (lambda done, total: None)
        self.queries = evaluator.judgments.queries
        self._known: dict[Scorer, Floats] = {}

    def take(self, scorers: Sequence[Scorer]) -> None:
        fresh = [scorer for scorer in scorers if scorer not in self._known]
        total = len(self._known) + len(fresh)
        for start in range(0, len(fresh), MOST_POINTS):
            self._take(fresh[start : start + MOST_POINTS], total)

    def _take(self, points: Sequence[Scorer], total: int) -> None:
        before, metric = len(self._known), str(self._evaluator.metrics[0])

        def report(share: float) -> None:
            self._progress(before + int(share * len(points)), total)

        together = measure_together(self._engine, self._evaluator, points, report)
        for row, point in enumerate(points):
            self._known[point] = together[row] if together else self._search(point).values(metric)
            report(1 if together else (row + 1) / len(points))

    def _search(self, point: Scorer) -> Evaluation:
        evaluation = self._evaluator.evaluate(self._engine.with_scorer(point))
        if isinstance(index := getattr(self._engine, "index", None), Store):
            index.snapshot().cache.clear()  # A grid's worth of weights would only fill memory.
        return evaluation

    def by_chance(self, scorer: Scorer) -> Floats:
        return self._evaluator.by_chance(self._search(scorer))

    def __getitem__(self, scorer: Scorer) -> Floats:
        if scorer not in self._known:
            self.take([scorer])
        return self._known[scorer]

    @functools.cached_property
    def fields(self) -> tuple[str, ...]:
        # An engine need not have one index to ask, but its hits always have documents.
        found = self._engine.search_many(self.queries.values())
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
