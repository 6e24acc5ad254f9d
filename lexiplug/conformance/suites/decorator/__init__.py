"""The laws of a decorator."""

from lexiplug.conformance.suites.decorator import forwarding, ranking

LAWS = (
    ranking.neutral_settings,
    ranking.no_new_documents,
    ranking.pool_order,
    ranking.paging,
    ranking.k_and_min_score,
    ranking.explanation_total,
    forwarding.filters,
    forwarding.writes,
    forwarding.payloads,
    forwarding.batches,
    forwarding.scorer_change,
)
