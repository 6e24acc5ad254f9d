"""BM25 in plain Python. It shares no code with the index, the analyzer or `lexiplug.formulas`."""

import math
from collections.abc import Mapping, Sequence


def bm25(documents: Mapping[str, Sequence[str]], query: Mapping[str, float], k1: float, b: float) -> dict[str, float]:
    """The score of each document that holds a term of the query."""
    average = sum(map(len, documents.values())) / len(documents)
    scores: dict[str, float] = {}
    for term, weight in query.items():
        holders = {name: words for name, words in documents.items() if term in words}
        idf = math.log(1 + (len(documents) - len(holders) + 0.5) / (len(holders) + 0.5))
        for name, words in holders.items():
            tf, norm = words.count(term), 1 - b + b * len(words) / average
            scores[name] = scores.get(name, 0.0) + weight * idf * tf * (k1 + 1) / (tf + k1 * norm)
    return scores
