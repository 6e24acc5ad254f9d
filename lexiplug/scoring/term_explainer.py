"""The built-in explainer, which serves every `TermScorer`."""

from collections.abc import Mapping
from typing import Any, ClassVar, TypeAlias

import attrs
import numpy as np

from lexiplug.arrays import Docs, Floats
from lexiplug.scoring.explanation import Explainer, Explanation, Subject
from lexiplug.scoring.postings import read_postings
from lexiplug.scoring.query import Query, owned, term_counts
from lexiplug.scoring.term_scorer import TermScorer

_Figures: TypeAlias = tuple[dict[str, float], dict[str, Floats]]
"""A term's corpus-wide statistics, and its frequencies in each field."""


@attrs.frozen
class TermExplainer(Explainer):
    """A part for each term, from the very weights that the search used."""

    explains: ClassVar[type] = TermScorer

    def explain(self, scorer: TermScorer, subject: Subject) -> tuple[tuple[Explanation, ...], Mapping[str, Any]]:
        query, docs = subject.query, subject.docs
        plan = scorer.as_sum(query)
        total = subject.score(scorer)
        parts = []
        for term, weights, scale in zip(query.weights, plan.terms, plan.scales, strict=True):
            place = _place(weights.docs, subject.doc)
            if place is not None or weights.absent:
                score = scale * (weights.absent if place is None else weights.weights.item(place) + weights.absent)
                details = _term_details(scorer, subject, term) | {"share": score / total if total else 0.0}
                parts.append(Explanation(term, score, details=details, matched=place is not None))
        length = query.lengths(docs)
        if type(scorer).document_term is not TermScorer.document_term and query.corpus.token_count:
            background = sum(scale * weights.absent for weights, scale in zip(plan.terms, plan.scales, strict=True))
            parts.append(Explanation("(document)", (plan.offsets(docs) + 0 * length)[0] - background))
        if plan.finish is not None:
            parts.append(Explanation("(last step)", total - attrs.evolve(plan, finish=None).evaluate(docs)[0]))
        average = query.corpus.average_length
        return tuple(parts), {"length": int(length[0]), "length_ratio": float(length[0] / average) if average else 0.0}


def _place(docs: Docs, doc: int) -> int | None:
    place = int(docs.searchsorted(np.int32(doc)))
    return place if place < len(docs) and docs.item(place) == doc else None


def _term_details(scorer: TermScorer, subject: Subject, term: str) -> dict[str, Any]:
    counts, weight = term_counts(subject.query.snapshot, term), subject.query.weights[term]
    place, (statistics, by_field) = _place(counts.docs, subject.doc), _figures(scorer, subject.query, term)
    details: dict[str, Any] = {"tf": 0 if place is None else counts.tf.item(place)}
    if place is not None and "fields" in scorer.needs:
        details["fields"] = {name: int(tf[place]) for name, tf in by_field.items() if tf[place]}
    details |= statistics
    return details if weight == 1 else details | {"query_weight": float(weight)}


def _figures(scorer: TermScorer, query: Query, term: str) -> _Figures:
    """Cached, because they take a pass over all the term's postings and are the same for every document."""
    snapshot, key = query.snapshot, (term, query.weights[term])
    figures: _Figures | None = snapshot.cache.table(("figures", scorer)).get(key)
    if figures is None:
        postings = read_postings(snapshot, term, term_counts(snapshot, term), scorer.needs, query.weights[term])
        by_field = {name: field.tf for name, field in postings.fields.items()} if "fields" in scorer.needs else {}
        figures = scorer.statistics(postings, snapshot.corpus), by_field
        snapshot.cache.put(("figures", scorer), key, figures, owned(*by_field.values()) + len(term))
    return figures
