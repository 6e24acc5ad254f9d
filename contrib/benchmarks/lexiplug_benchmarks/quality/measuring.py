"""Evaluates and tunes every setup on one collection."""

import sys
from pathlib import Path
from typing import Any, Literal, NamedTuple

import attrs

import lexiplug
from lexiplug_benchmarks.quality.setups import DECORATED_GRID, SETUPS, Published, Setup

METRIC = "ndcg@10"


class Tuned(NamedTuple):
    score: float
    gain: lexiplug.Difference
    remark: str


class Result(NamedTuple):
    untuned: float
    against_baseline: lexiplug.Difference
    tuned: Tuned | None


class Collection:
    def __init__(self, folder: Path) -> None:
        self._folder, self._judgments = folder, lexiplug.read_judgments(folder)
        self._indexes: dict[str, lexiplug.Index] = {}

    def _engine(self, setup: Setup, repeats: Literal["count", "once"] = "count") -> lexiplug.Searcher:
        print(f"{self._folder.name}: {setup}", file=sys.stderr)
        if setup.analyzer not in self._indexes:
            self._indexes[setup.analyzer] = lexiplug.Index(setup.analyzer)
            self._indexes[setup.analyzer].add(lexiplug.read_documents(self._folder))
        engine = lexiplug.Engine(self._indexes[setup.analyzer], setup.scorer, repeats=repeats)
        return engine.wrap(setup.decorator) if setup.decorator else engine

    def results(self) -> dict[Setup, Result]:
        results, baseline = {}, None
        for setup in SETUPS:
            engine = self._engine(setup)
            evaluation = lexiplug.evaluate(engine, self._judgments, METRIC, drop_self_hits=True)
            baseline = baseline or evaluation
            results[setup] = Result(
                evaluation[METRIC], lexiplug.compare(baseline, evaluation), self._tune(engine, setup)
            )
        return results

    def _tune(self, engine: lexiplug.Searcher, setup: Setup) -> Tuned | None:
        cls: type = type(engine.scorer)
        if not any(parameter.grid for parameter in lexiplug.parameters_of(cls).values()):
            return None
        grid = DECORATED_GRID if setup.decorator else None
        tuning = lexiplug.tune(engine, self._judgments, METRIC, grid=grid, drop_self_hits=True)
        helped = [feature for feature, effect in tuning.effects.items() if effect and effect.helped]
        remark = "no signal" if tuning.no_signal else _point(tuning) + "".join(f"; {one} helped" for one in helped)
        return Tuned(tuning.cross_validated, tuning.gain, remark)

    def reproduce(self, published: Published) -> tuple[float, str]:
        """Under the publisher's conventions, and with the chosen point if it is a tuning."""
        engine = self._engine(published.setup, published.repeats)
        conventions: dict[str, Any] = {"ties": "trec", "drop_self_hits": published.drop_self_hits}
        if not published.tuned:
            return lexiplug.evaluate(engine, self._judgments, METRIC, **conventions)[METRIC], ""
        tuning = lexiplug.tune(engine, self._judgments, METRIC, **conventions)
        return tuning.in_sample, _point(tuning)


def _point(tuning: lexiplug.Tuning) -> str:
    scorer: Any = tuning.scorer
    values = attrs.asdict(scorer, recurse=False)
    values |= {f"weights.{field}": weight for field, weight in values.get("weights", {}).items()}
    return ", ".join(f"{axis.rpartition('.')[2]} {values[axis]:g}" for sweep in tuning.sweeps for axis in sweep.axes)
