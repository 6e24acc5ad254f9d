"""Best-window BM25 as one would write it without an index: a Python pass over each document's analyzed words."""

import bisect
import heapq
from collections import Counter

import lexiplug
from lexiplug.formulas import idf

_FIELD_GAP = 100


class PlainSweep:
    K1 = 1.2

    def __init__(self, index: lexiplug.Store) -> None:
        self._analyzer = index.analyzer
        snapshot = index.snapshot()
        documents = [snapshot.document(number) for number in snapshot.all_docs.tolist()]
        self._documents = [self._words(document) for document in documents]
        self._df = Counter(term for words in self._documents for term in {term for _, term in words})

    def _words(self, document: lexiplug.Document) -> list[tuple[int, str]]:
        """Each with its position, counted as the index does."""
        words: list[tuple[int, str]] = []
        for text in document.text, *document.fields.values():
            start = words[-1][0] + 1 + _FIELD_GAP if words else 0
            words += [(start + token.position, token.term) for token in self._analyzer.tokens(str(text))]
        return words

    def best_scores(self, text: str, width: int, stride: int, k: int) -> list[float]:
        size = len(self._documents)
        weights = {
            term: count * idf(self._df[term], size) for term, count in Counter(self._analyzer.terms(text)).items()
        }
        scores = []
        for words in self._documents:
            if found := [word for word in words if word[1] in weights]:
                starts = range(0, found[-1][0] + 1, stride)
                scores.append(max(self._score(found, start, start + width, weights) for start in starts))
        return heapq.nlargest(k, scores)

    def _score(self, found: list[tuple[int, str]], start: int, end: int, weights: dict[str, float]) -> float:
        inside = found[bisect.bisect_left(found, (start,)) : bisect.bisect_left(found, (end,))]
        counts = Counter(term for _, term in inside)
        return sum(weights[term] * tf * (self.K1 + 1) / (tf + self.K1) for term, tf in counts.items())
