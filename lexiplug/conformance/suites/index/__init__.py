"""The laws of an index. The store's own analyzer says what the terms are, so it may have any tokenizer."""

from lexiplug.conformance.suites.index import contents, use

LAWS = (
    contents.stored_documents,
    contents.statistics,
    contents.postings,
    contents.positions,
    contents.field_counts,
    use.same_ranking,
    use.metadata_filters,
    use.one_snapshot,
    use.writes,
    use.snapshot_isolation,
    use.read_only,
)
