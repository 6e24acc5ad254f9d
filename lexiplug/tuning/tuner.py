"""The tuner contract."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import attrs

from lexiplug.plugging.component import Component
from lexiplug.plugging.parameters import parameter, parameters_of
from lexiplug.scoring.scorer import Scorer

if TYPE_CHECKING:  # Every search imports the installed tuners, so this module stays light.
    from lexiplug.tuning.trials import Trials


@attrs.frozen
class Choice:
    scorer: Scorer
    """One of the points that the tuner swept."""
    without: Mapping[str, Scorer | None] = attrs.Factory(dict)
    """For each feature whose worth is in question, the best point that does without it; None if there is none.

    The core validates these too, and reports `delta_helped` for the feature `delta`.
    """


@attrs.frozen
class Tuner(Component, ABC):
    """A way to choose a scorer's parameters.

    `choose` is called once with all the queries and once for each fold with its training queries, and the core scores
    each fold's choice on the others. So a tuner keeps nothing from one call to the next.
    """

    kind: ClassVar[str] = "tuner"

    grid: Mapping[str, tuple[Any, ...]] = parameter({})
    """Values to try in place of the declared ones, or for further parameters: `grid.k1=[0.9,1.2]` in a spec."""

    def axes(self, scorer: Scorer) -> dict[str, tuple[Any, ...]]:
        """The grids that the scorer's class declares, overridden by `grid`."""
        cls: type = type(scorer)
        return {name: one.grid for name, one in parameters_of(cls).items() if one.grid} | dict(self.grid)

    @abstractmethod
    def fit(self, scorer: Scorer) -> int:
        """0 if it cannot tune the scorer, 1 if it can, more if it is made for it. The best fit is the default tuner."""

    @abstractmethod
    def choose(self, start: Scorer, trials: "Trials") -> Choice:
        """Sweep one or more grids around `start`, and pick a point."""
