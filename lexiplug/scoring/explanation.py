"""Explanations, and the contract of those who write them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

import attrs
import numpy as np

from lexiplug.arrays import Docs
from lexiplug.errors import PluginError
from lexiplug.plugging.component import Component
from lexiplug.plugging.parameters import parameters_of
from lexiplug.plugging.registry import Registry
from lexiplug.scoring.query import Query
from lexiplug.scoring.scorer import Scorer


def _as_tuple(parts: Iterable["Explanation"]) -> tuple["Explanation", ...]:
    return tuple(parts)


@attrs.frozen
class Explanation:
    """A score as a tree. The parts of every node add up to it, to rounding, and the root is the hit's score."""

    label: str
    score: float = attrs.field(converter=float)
    parts: tuple["Explanation", ...] = attrs.field(default=(), converter=_as_tuple)
    details: Mapping[str, Any] = attrs.Factory(dict)
    """The figures behind the score, such as tf and df, as values that JSON can hold."""
    matched: bool = True

    def walk(self) -> Iterator["Explanation"]:
        """This node and all below it, parents first."""
        yield self
        for part in self.parts:
            yield from part.walk()

    def to_dict(self) -> dict[str, Any]:
        own = {"label": self.label, "score": self.score, "matched": self.matched, "details": dict(self.details)}
        return own | {"parts": [part.to_dict() for part in self.parts]}

    def __str__(self) -> str:
        details = ", ".join(
            f"{key} {value:.4g}" if isinstance(value, float) else f"{key} {value}"
            for key, value in self.details.items()
        )
        lines = [f"{self.score:.4f}  {self.label}" + (f"  ({details})" if details else "")]
        return "\n".join([*lines, *("  " + line for part in self.parts for line in str(part).splitlines())])


@attrs.frozen
class Subject:
    """What is being explained: one document under one query."""

    query: Query
    doc: int
    registry: Registry
    _scores: dict[Scorer, float] = attrs.field(factory=dict, init=False, eq=False, repr=False)

    @property
    def docs(self) -> Docs:
        """The document as an array of one, as scorers take it."""
        return np.array([self.doc], np.int32)

    def score(self, scorer: Scorer) -> float:
        """`scorer.score` of the document, worked out once."""
        if scorer not in self._scores:
            self._scores[scorer] = float(scorer.score(self.query, self.docs)[0])
        return self._scores[scorer]

    def explain(self, scorer: Scorer) -> Explanation:
        """`scorer.score` of the document, broken down by the explainer of the nearest class, or as one leaf."""
        explainer = self._explainer(type(scorer))
        parts, details = explainer.explain(scorer, self) if explainer else ((), {})
        settings = {name: self._plain(getattr(scorer, name)) for name in parameters_of(type(scorer))}
        score, matched = self.score(scorer), scorer.matches(self.query, self.docs)[0]
        return Explanation(self.registry.name_of(scorer), score, parts, {**settings, **details}, bool(matched))

    def _explainer(self, scorer: type) -> "Explainer | None":
        installed = self.registry.usable("explainer")
        for cls in scorer.__mro__:
            names = [name for name, explainer in installed.items() if explainer.explains is cls]
            if len(names) > 1:
                raise PluginError(f"the explainers {' and '.join(names)} both claim {cls.__name__}; uninstall one")
            if names:
                explainer: Explainer = installed[names[0]]()
                return explainer
        return None

    def _plain(self, value: object) -> Any:
        if isinstance(value, Mapping):
            return {key: self._plain(item) for key, item in value.items()}
        if isinstance(value, tuple):
            return [self._plain(item) for item in value]
        if isinstance(value, Component):
            return self.registry.name_of(value)
        return value if value is None or isinstance(value, str | int | float) else repr(value)


class Explainer(Component, ABC):
    """Breaks down the scores of one class of scorer and its subclasses."""

    __slots__ = ()
    kind: ClassVar[str] = "explainer"

    explains: ClassVar[type]

    @abstractmethod
    def explain(self, scorer: Any, subject: Subject) -> tuple[tuple[Explanation, ...], Mapping[str, Any]]:
        """Parts that add up to `scorer.score`, and details for the node above them.

        The core makes that node, with the scorer's name, parameters and score. Use `subject.explain` for the
        scorers inside this one.
        """
