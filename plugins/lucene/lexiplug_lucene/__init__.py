"""Lucene's BM25 and English analysis, to the last bit."""

import lexiplug
from lexiplug_lucene.analyzer import LuceneEnglish
from lexiplug_lucene.scorer import LuceneBM25

__all__ = ["LuceneBM25", "LuceneEnglish"]


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"lucene-bm25": LuceneBM25}


@lexiplug.hookimpl
def lexiplug_analyzers() -> dict[str, type[lexiplug.Analyzer]]:
    return {"lucene-english": LuceneEnglish}
