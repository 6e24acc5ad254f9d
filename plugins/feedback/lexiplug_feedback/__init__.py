"""Learning from choices: documents that were chosen for a query rise for it, and for queries like it."""

import lexiplug
from lexiplug_feedback.engine import Feedback, FeedbackEngine
from lexiplug_feedback.history import History

__all__ = ["Feedback", "FeedbackEngine", "History"]


@lexiplug.hookimpl
def lexiplug_engine_decorators() -> dict[str, type[lexiplug.Decorator]]:
    return {"feedback": Feedback}
