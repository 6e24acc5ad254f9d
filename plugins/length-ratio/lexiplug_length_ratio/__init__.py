"""The length ratio, a prior.

The quantity on which Singhal, Buckley and Mitra pivot in "Pivoted Document Length Normalization", SIGIR 1996.

    score = |d| / avgdl
"""

from collections.abc import Mapping
from typing import Any, ClassVar

import attrs
import numpy as np

import lexiplug
from lexiplug.arrays import NO_DOCS, Docs, Floats, Mask


@attrs.frozen
class LengthRatio(lexiplug.Scorer):
    """A document's length over the average. Give it a negative weight in a composite to favour short documents."""

    prior: ClassVar[bool] = True
    exemptions: ClassVar[Mapping[str, str]] = {"term-overlap": "a prior reads no query term, and scores every document"}

    def candidates(self, query: lexiplug.Query) -> Docs:
        return NO_DOCS

    def matches(self, query: lexiplug.Query, docs: Docs) -> Mask:
        return np.zeros(len(docs), np.bool_)

    def score(self, query: lexiplug.Query, docs: Docs) -> Floats:
        return _ratio(query.lengths(docs), query.corpus)

    def as_sum(self, query: lexiplug.Query) -> lexiplug.Sum:
        return lexiplug.Sum(query.snapshot, offset=_ratio(query.snapshot.length_classes.lengths, query.corpus))


def _ratio(length: Floats, corpus: lexiplug.CorpusStats) -> Floats:
    """0 if every document is empty."""
    return length / (corpus.average_length or 1.0)


@attrs.frozen
class LengthRatioExplainer(lexiplug.Explainer):
    """One leaf, with the two lengths."""

    explains: ClassVar[type] = LengthRatio

    def explain(self, scorer: LengthRatio, subject: lexiplug.Subject) -> tuple[tuple[()], Mapping[str, Any]]:
        query = subject.query
        return (), {"length": int(query.lengths(subject.docs)[0]), "average_length": query.corpus.average_length}


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"length-ratio": LengthRatio}


@lexiplug.hookimpl
def lexiplug_explainers() -> dict[str, type[lexiplug.Explainer]]:
    return {"length-ratio": LengthRatioExplainer}
