"""The decorator: score + max_boost · the document's strength in the history."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Literal, Self

import attrs

import lexiplug
from lexiplug_feedback.history import MIN_SIMILARITY, History


@attrs.frozen
class Feedback(lexiplug.Reranker):
    """Lifts the documents that were chosen for this query, or for one like it.

    `history` is a `History`, the path of a snapshot to start from, or a selector: a function from a search's payload
    to that user's history, or to None. Without one, each engine starts an empty history of its own.
    """

    drops: ClassVar[bool] = False
    neutral: ClassVar[tuple[Mapping[str, object], ...]] = ({"max_boost": 0}, {"history": lambda payload: None})
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {"exact": {"min_similarity": 1}}

    history: History | Callable[[Any], History | None] | str | os.PathLike[str] | None = None
    max_boost: float = lexiplug.parameter(5.0, low=0)
    min_similarity: float = lexiplug.parameter(MIN_SIMILARITY, above=0, high=1)
    require_payload: bool = lexiplug.parameter(False)

    def __attrs_post_init__(self) -> None:
        if not (isinstance(self.history, History | str | os.PathLike | None) or callable(self.history)):
            raise lexiplug.UsageError(
                f"history must be a History, a path or a function of the payload, not a {type(self.history).__name__}"
            )

    @classmethod
    def examples(cls) -> Sequence[Self]:
        history = History()
        for query, id in [("plum", "d0"), ("plum fig", "d4"), ("plum fig", "d4"), ("plum fig", "d99"), ("oat", "d2")]:
            history.learn(query, id)
        return cls(history), cls(lambda payload: history)

    @property
    def payload_use(self) -> Literal["ignored", "optional", "required"]:
        if self.require_payload:
            return "required"
        return "optional" if callable(self.history) else "ignored"

    def wrap(self, engine: lexiplug.Searcher) -> "FeedbackEngine":
        if isinstance(self.history, History) or callable(self.history):
            return FeedbackEngine(engine, self)
        history = History(engine.analyzer)
        if self.history is not None:
            history.restore(self.history)
        return FeedbackEngine(engine, attrs.evolve(self, history=history))

    def history_for(self, payload: Any) -> History | None:
        """A selector is never asked about a payload that did not come."""
        if isinstance(self.history, History):
            return self.history
        history = self.history(payload) if callable(self.history) and payload is not None else None
        if not isinstance(history, History | None):
            raise lexiplug.UsageError(f"feedback: the selector must return a History or None, not {history!r}")
        return history

    def adjust(self, pool: lexiplug.Hits, context: lexiplug.Context) -> lexiplug.Adjustment:
        history = self.history_for(context.payload)
        found = history.fuzzy(context.query, self.min_similarity, among=pool.ids) if history else None
        if not found:
            return lexiplug.Adjustment()
        strengths = [found.get(name, 0.0) for name in pool.ids]
        addends = [self.max_boost * strength for strength in strengths]
        return lexiplug.Adjustment(add=addends, details={"strength": strengths})


class FeedbackEngine(lexiplug.Reranked):
    reranker: Feedback

    @property
    def history(self) -> Any:
        """The `History`, or the selector."""
        return self.reranker.history

    def learn(self, query: lexiplug.QueryLike, id: str, *, payload: Any = None) -> bool:
        """Count that a document was chosen. False if the query has no terms, or the payload selects no history."""
        if not self.admits(query, payload):
            return False
        history = self.reranker.history_for(payload)
        return history is not None and history.learn(query, id)
