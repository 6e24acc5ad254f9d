"""The laws of a scorer."""

from lexiplug.conformance.suites.scorer import claims, plans, scores

LAWS = (
    scores.explanation_sums,
    scores.term_overlap,
    plans.plan_parity,
    claims.reduction,
    claims.reference_bm25,
    scores.finite_scores,
    scores.determinism,
    scores.independence,
    scores.inputs_unchanged,
    plans.candidates,
    plans.exact_sum,
    plans.upper_bound,
    claims.monotone,
    claims.prior,
)
