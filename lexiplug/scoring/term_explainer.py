"""The built-in explainer, which serves every `TermScorer`."""

from collections.abc import Mapping
from typing import Any, ClassVar

import attrs

from lexiplug.arrays import locate
from lexiplug.scoring.explanation import Explainer, Explanation, Subject
from lexiplug.scoring.postings import read_postings
from lexiplug.scoring.query import term_counts
from lexiplug.scoring.term_scorer import TermScorer


@attrs.frozen
class TermExplainer(Explainer):
    """A part for each term, from the very weights that the search used."""

    explains: ClassVar[type] = TermScorer

    def explain(self, scorer: TermScorer, subject: Subject) -> tuple[tuple[Explanation, ...], Mapping[str, Any]]:
        query, docs = subject.query, subject.docs
        plan = scorer.as_sum(query)
        total = float(plan.evaluate(docs)[0])
        parts = []
        for term, weights, scale in zip(query.weights, plan.terms, plan.scales, strict=True):
            (place,), (held,) = locate(weights.docs, docs)
            if held or weights.absent:
                score = scale * (float(weights.weights[place]) + weights.absent if held else weights.absent)
                details = _term_details(scorer, subject, term) | {"share": score / total if total else 0.0}
                parts.append(Explanation(term, score, details=details, matched=bool(held)))
        length = query.lengths(docs)
        if type(scorer).document_term is not TermScorer.document_term and query.corpus.token_count:
            background = sum(scale * weights.absent for weights, scale in zip(plan.terms, plan.scales, strict=True))
            parts.append(Explanation("(document)", (plan.offsets(docs) + 0 * length)[0] - background))
        if plan.finish is not None:
            parts.append(Explanation("(last step)", total - attrs.evolve(plan, finish=None).evaluate(docs)[0]))
        average = query.corpus.average_length
        return tuple(parts), {"length": int(length[0]), "length_ratio": float(length[0] / average) if average else 0.0}


def _term_details(scorer: TermScorer, subject: Subject, term: str) -> dict[str, Any]:
    snapshot, weight = subject.query.snapshot, subject.query.weights[term]
    counts = term_counts(snapshot, term)
    (place,), (held,) = locate(counts.docs, subject.docs)
    postings = read_postings(snapshot, term, counts, scorer.needs, weight)
    details: dict[str, Any] = {"tf": int(counts.tf[place]) if held else 0}
    if held and "fields" in scorer.needs:
        details["fields"] = {name: int(field.tf[place]) for name, field in postings.fields.items() if field.tf[place]}
    details |= scorer.statistics(postings, snapshot.corpus)
    return details if weight == 1 else details | {"query_weight": float(weight)}
