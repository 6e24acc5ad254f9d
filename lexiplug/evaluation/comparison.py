"""Whether one ranking is better than another on the same queries, or only luckier."""

from collections.abc import Iterable

import attrs
import numpy as np

from lexiplug.arrays import Floats, read_only
from lexiplug.errors import UsageError
from lexiplug.evaluation.evaluator import Evaluation

RESAMPLES = 10_000
ROUNDING = 1e-12
"""Metrics that differ by less are equal."""
FEWEST_CHANGES = 6
"""With fewer, even a clean sweep comes by chance more than one time in 40, whatever the bootstrap says."""
_DRAWS_AT_ONCE = 1 << 20


@attrs.frozen(eq=False)
class Difference:
    """A metric's mean difference from a baseline, with a paired bootstrap 95% interval."""

    mean: float
    low: float
    high: float
    per_query: dict[str, float] = attrs.field(repr=False)

    @classmethod
    def between(cls, baseline: Floats, other: Floats, queries: Iterable[str]) -> "Difference":
        changes = read_only(np.where(np.abs(other - baseline) > ROUNDING, other - baseline, 0.0))
        low, high = np.percentile(_resampled_means(changes), [2.5, 97.5]).tolist()
        return cls(float(changes.mean()), low, high, dict(zip(queries, changes.tolist(), strict=True)))

    @property
    def won(self) -> list[str]:
        """The queries that got better, the largest gain first."""
        return self._changed(1)

    @property
    def lost(self) -> list[str]:
        """The queries that got worse, the largest loss first."""
        return self._changed(-1)

    @property
    def unchanged(self) -> int:
        return sum(not change for change in self.per_query.values())

    def _changed(self, sign: int) -> list[str]:
        changed = [query for query, change in self.per_query.items() if sign * change > 0]
        return sorted(changed, key=lambda query: -sign * self.per_query[query])

    @property
    def better(self) -> bool:
        """The whole interval is above 0, and enough queries changed for that to mean something."""
        return self.low > 0 and self.enough_changed

    @property
    def worse(self) -> bool:
        return self.high < 0 and self.enough_changed

    @property
    def enough_changed(self) -> bool:
        return len(self.per_query) - self.unchanged >= FEWEST_CHANGES

    @property
    def described(self) -> str:
        return f"{self.mean:+.4f} (95% interval {self.low:+.4f} to {self.high:+.4f})"

    def as_dict(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("mean", "low", "high", "better", "worse", "won", "lost")}

    def __str__(self) -> str:
        return f"{self.mean:+.4f} [{self.low:+.4f}, {self.high:+.4f}]"


def _resampled_means(changes: Floats) -> Floats:
    """Seeded, so that the same figures always give the same interval."""
    random, size = np.random.default_rng(0), len(changes)
    step = max(1, _DRAWS_AT_ONCE // size)
    counts = (min(step, RESAMPLES - done) for done in range(0, RESAMPLES, step))
    return np.concatenate([changes.take(random.integers(size, size=(count, size))).mean(axis=1) for count in counts])


def compare(baseline: Evaluation, other: Evaluation, metric: str | None = None) -> Difference:
    """`other` less `baseline`, query by query, on the baseline's first metric unless another is named."""
    if baseline.run.keys() != other.run.keys():
        raise UsageError("the two evaluations are of different queries, so they cannot be paired")
    metric = metric or next(iter(baseline.per_query))
    return Difference.between(baseline.values(metric), other.values(metric), baseline.run)
