"""From results to the same results, scored again."""

import numpy as np
import pandas as pd
import pyterrier as pt

import lexiplug
from lexiplug.arrays import Floats
from lexiplug_pyterrier.transformer import EngineTransformer, queries_of, with_string_ids


class Reranker(EngineTransformer):
    """Replaces `score` and `rank`, and keeps every row and every other column. The index must hold each `docno`."""

    def __init__(self, engine: lexiplug.Searcher | lexiplug.Store, scorer: str | lexiplug.Scorer | None = None) -> None:
        if isinstance(engine, lexiplug.Decorated):
            raise lexiplug.UsageError("a Reranker applies a scorer and no decorators; give it engine.plain")
        super().__init__(engine, scorer)

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        with pt.validate.any(inp, context=self) as check:
            check.result_frame(["query"])
            check.result_frame(["query_toks"])
        results = with_string_ids(inp, "qid", "docno")
        docnos = results["docno"].to_numpy(object)
        groups = list(results.groupby("qid", sort=False).indices.values())
        scores, ranks = np.empty(len(results)), np.empty(len(results), np.int64)
        ordered = [np.empty(0, np.intp)]
        for group, query in zip(groups, queries_of(results.take([group[0] for group in groups])), strict=True):
            rows = np.asarray(group)
            scores[rows] = _scores(self.engine.score(docnos[rows].tolist(), query))
            rows = rows[docnos[rows].argsort(kind="stable")]
            rows = rows[(-scores[rows]).argsort(kind="stable")]
            ranks[rows] = np.arange(len(rows))
            ordered.append(rows)
        return results.assign(score=scores, rank=ranks).take(np.concatenate(ordered)).reset_index(drop=True)


def _scores(hits: lexiplug.Hits) -> Floats:
    """PyTerrier orders by score alone, so a document that does not match has to score less than all that do."""
    scores, matched = np.array(hits.scores), np.array(hits.matched)
    lowest = scores[matched].min(initial=1.0)
    return scores if lowest > 0 else np.where(matched, scores, 2 * lowest - 1)
