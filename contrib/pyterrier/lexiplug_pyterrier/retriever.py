"""From queries to results."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyterrier as pt

import lexiplug
from lexiplug_pyterrier.transformer import EngineTransformer, queries_of, with_string_ids


class Retriever(EngineTransformer):
    """Adds `docno`, `score` and `rank` to each query's columns.

    `metadata` names more columns to add: "text", a field or a metadata key. `where` filters as in `search`.
    """

    settings = (*EngineTransformer.settings, "num_results", "metadata", "where", "threads")

    def __init__(
        self,
        engine: lexiplug.Searcher | lexiplug.Store,
        scorer: str | lexiplug.Scorer | None = None,
        *,
        num_results: int = 1000,
        metadata: str | Sequence[str] = (),
        where: Mapping[str, Any] | None = None,
        threads: int = 1,
    ) -> None:
        super().__init__(engine, scorer)
        self.num_results = num_results
        self.metadata = metadata
        self.where = where
        self.threads = threads

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        with pt.validate.any(inp, context=self) as check:
            check.query_frame(["query"])
            check.query_frame(["query_toks"])
        topics = with_string_ids(inp, "qid")
        if len(repeated := topics["qid"][topics["qid"].duplicated()]):
            raise lexiplug.DataError(f"two queries have the qid {repeated.iloc[0]!r}")
        found = self.engine.search_many(queries_of(topics), self.num_results, where=self.where, threads=self.threads)
        counts = np.fromiter(map(len, found), np.intp, len(found))
        rows = np.arange(len(found)).repeat(counts)
        columns = {
            "docno": pd.Series([*itertools.chain.from_iterable(hits.ids for hits in found)], dtype=str),
            "score": np.fromiter(itertools.chain.from_iterable(hits.scores for hits in found), np.float64, len(rows)),
            "rank": np.arange(len(rows), dtype=np.int64) - (counts.cumsum() - counts)[rows],
        }
        return topics.take(rows).reset_index(drop=True).assign(**columns, **self._stored(found))

    def _stored(self, found: list[lexiplug.Hits]) -> dict[str, Any]:
        asked = [self.metadata] if isinstance(self.metadata, str) else self.metadata
        names = [name for name in asked if name != "docno"]
        if taken := sorted({"qid", "query", "score", "rank"}.intersection(names)):
            raise lexiplug.UsageError(f"metadata cannot name {taken[0]!r}, which is a column of the results")
        documents = [hit.document for hits in found for hit in hits] if names else []
        rows = [one.metadata | one.fields | {"text": one.text} for one in documents]
        return {name: [row.get(name) for row in rows] for name in names}

    def fuse_rank_cutoff(self, k: int) -> pt.Transformer | None:
        """`compile` turns `retriever % k` into a shallower search; not under decorators, whose pools depend on k."""
        if not isinstance(self.engine, lexiplug.Engine):
            return None
        return pt.inspect.transformer_apply_attributes(self, num_results=min(k, self.num_results))
