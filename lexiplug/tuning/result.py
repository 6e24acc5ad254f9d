"""What a tuning found, in figures and in words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import attrs

from lexiplug.errors import UsageError
from lexiplug.evaluation.comparison import FEWEST_CHANGES, Difference
from lexiplug.evaluation.judgments import Judgments
from lexiplug.plugging.registry import Registry
from lexiplug.scoring.scorer import Scorer
from lexiplug.tuning.grid import Sweep


@attrs.frozen
class Effect:
    """What one feature of a scorer, such as delta, adds to a tuning that does without it."""

    best_without: float
    """In sample."""
    gain: Difference
    """Cross-validated."""
    helped: bool


@attrs.frozen(eq=False, repr=False)
class Tuning:
    """`cross_validated` is the score to expect. `in_sample` was scored on the queries that chose it: an upper bound."""

    tuner: str
    metric: str
    start: Scorer
    scorer: Scorer
    """The best point over all the queries; with no signal, `start`."""
    untuned: float
    cross_validated: float
    in_sample: float
    gain: Difference
    """Cross-validated less untuned."""
    verdict: Literal["gain", "no gain"]
    """A gain has its whole interval above 0, and hits that fit their own judgments better than other queries'."""
    effects: Mapping[str, Effect | None]
    """By feature; None where the grid cannot tell."""
    sweeps: Sequence[Sweep]
    """The whole grid, in sample: a sweep for each stage."""
    tied: int
    """How many points share the best score."""
    no_signal: bool
    """Whether the metric is the same at every point, of several."""
    fold_choices: Sequence[Scorer]
    judgments: Judgments
    problems: tuple[str, ...]
    _registry: Registry

    @property
    def grid(self) -> dict[Scorer, float]:
        """The in-sample score of every point."""
        return {point: score for sweep in self.sweeps for point, score in sweep.scores.items()}

    @property
    def recommended(self) -> Scorer:
        """`scorer` if its gain holds on held-out queries, and otherwise `start`."""
        return self.scorer if self.verdict == "gain" else self.start

    @property
    def findings(self) -> dict[str, bool | float | None]:
        """`effects` in brief: `delta_helped` (on held-out queries) and `best_without_delta` (in sample), say."""
        found: dict[str, bool | float | None] = {}
        for feature, effect in self.effects.items():
            found[f"{feature}_helped"] = effect.helped if effect else None
            found[f"best_without_{feature}"] = effect.best_without if effect else None
        return found

    def spec(self, scorer: Scorer | None = None) -> str:
        """The spec of a scorer, by default the recommended one. One that has no spec is shown by its repr."""
        scorer = scorer or self.recommended
        try:
            return self._registry.spec_of(scorer)
        except UsageError:
            return repr(scorer)

    @property
    def about(self) -> str:
        sizes = f"{len(self.grid):,} points, {len(self.judgments):,} queries, {len(self.fold_choices)} folds"
        return f"{self.tuner}: {sizes}"

    @property
    def summary(self) -> list[tuple[str, float, str]]:
        """The three scores, each with its label and a remark."""
        ties = f", tied with {self.tied - 1:,} more" if self.tied > 1 else ""
        best = "every point" if self.no_signal else f"an upper bound: {self.spec(self.scorer)}{ties}"
        return [
            ("Untuned", self.untuned, self.spec(self.start)),
            ("Cross-validated", self.cross_validated, "what to expect on new queries"),
            ("In sample", self.in_sample, best),
        ]

    @property
    def conclusions(self) -> list[str]:
        """The verdict in plain words, and then a sentence on each feature."""
        return [self._verdict_in_words(), *self._effects_in_words()]

    def _verdict_in_words(self) -> str:
        if self.no_signal:
            return f"No gain, and no signal: {self.metric} is the same at all {len(self.grid):,} points, so none wins."
        change = f"{self.metric} changes by {self.gain.described}"
        if self.verdict == "gain":
            return f"The gain holds on held-out queries: {change}. Use the tuned scorer."
        return f"No gain on held-out queries: {change}, {_doubt(self.gain)}. Keep the untuned scorer."

    def _effects_in_words(self) -> Iterator[str]:
        for feature, effect in self.effects.items():
            if effect is None:
                yield f"This grid cannot tell whether {feature} helped."
            else:
                outcome = "helped" if effect.helped else "did not clearly help"
                yield (
                    f"{feature.capitalize()} {outcome} on held-out queries: "
                    f"{effect.gain.described} against tuning without it, "
                    f"whose best is {effect.best_without:.4f} in sample."
                )

    def __repr__(self) -> str:
        return (
            f"<Tuning, {self.verdict}: {self.metric} {self.cross_validated:.4f} cross-validated, "
            f"{self.gain} against untuned; use {self.spec()}>"
        )


def _doubt(gain: Difference) -> str:
    if gain.better:
        return "but the hits fit the judgments no better than other queries' hits do, so check the ids"
    if gain.worse:
        return "which is a loss"
    if not gain.enough_changed:
        return f"and fewer than {FEWEST_CHANGES} queries change at all"
    return "which chance could explain"
