"""The short route for text: each word is analyzed once, and the executor reads queries itself.

The general route analyzes a text, counts its terms, finds their weights and packs them, which on a small corpus takes
longer than a compiled search.
"""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence

from lexiplug import limits
from lexiplug.analysis.analyzer import Analyzer
from lexiplug.analysis.chunks import separator_table
from lexiplug.analysis.standard import StandardAnalyzer
from lexiplug.analysis.words import WordAnalyzer
from lexiplug.arrays import Floats, Mask
from lexiplug.execution.executor import Executor, Ranking, Rankings, Tallier
from lexiplug.index.store import Snapshot
from lexiplug.scoring.query import Query
from lexiplug.scoring.scorer import Scorer
from lexiplug.scoring.sums import TAME, TermWeights, is_small
from lexiplug.scoring.term_scorer import TermScorer, document_terms, extras_of, term_weights

_WORD_BYTES = 300


class _NotTameError(Exception):
    pass


class Lexicon:
    """Teaches a tallier one scorer's weights for the words of one snapshot, and keeps those weights alive.

    A method returns None where the general route has to be taken.
    """

    def __init__(self, scorer: TermScorer, tallier: Tallier, analyzer: WordAnalyzer) -> None:
        self._scorer, self._tallier, self._analyzer = scorer, tallier, analyzer
        self.has_document_term = "document_term" in extras_of(type(scorer))
        self._prepare, self._blanks = analyzer.prepare, separator_table(analyzer.separators)
        self._words: set[bytes] = set()
        self._terms: dict[str, TermWeights] = {}

    @classmethod
    def of(cls, scorer: Scorer, executor: Executor, analyzer: Analyzer) -> "Lexicon | None":
        if not (isinstance(scorer, TermScorer) and _is_plain_sum(scorer)):
            return None
        if not (isinstance(analyzer, WordAnalyzer) and _goes_by_chunks(type(analyzer))):
            return None
        tallier = executor.tallier()
        return None if tallier is None else cls(scorer, tallier, analyzer)

    def top(self, snapshot: Snapshot, query: object, k: int, allowed: Mask | None) -> Ranking | None:
        if type(query) is not str or len(query) > limits.QUERY_CHARACTERS:
            return None
        text = self._prepare(query).encode("utf-8", "surrogatepass").translate(self._blanks)
        offset = functools.partial(self._offset, snapshot, query) if self.has_document_term else None
        try:
            found = self._tallier.top(snapshot, text, k, allowed, offset)
            if found is None and self._teach(snapshot, text):
                found = self._tallier.top(snapshot, text, k, allowed, offset)
        except _NotTameError:
            return None
        return found

    def top_many(self, snapshot: Snapshot, queries: Sequence[object], k: int, allowed: Mask | None) -> Rankings | None:
        """Only for a scorer with no document term."""
        prepare, blanks, limit = self._prepare, self._blanks, limits.QUERY_CHARACTERS
        texts = [
            prepare(query).encode("utf-8", "surrogatepass").translate(blanks)
            for query in queries
            if type(query) is str and len(query) <= limit
        ]
        if len(texts) < len(queries):
            return None
        found = self._tallier.top_many(snapshot, texts, k, allowed)
        if found is None and self._teach(snapshot, b" ".join(texts)):
            found = self._tallier.top_many(snapshot, texts, k, allowed)
        return found

    def _offset(self, snapshot: Snapshot, query: str, length: int) -> float | Floats:
        offset = document_terms(self._scorer, _Unread(snapshot, query, length)) if length else 0.0
        if not is_small(offset):
            raise _NotTameError
        return offset

    def _teach(self, snapshot: Snapshot, text: bytes) -> bool:
        """False if a weight is too large for an executor."""
        new: dict[bytes, list[TermWeights]] = {}
        for word in dict.fromkeys(text.split()):
            if word not in self._words:
                new[word] = held = []
                for term in self._analyzer.chunk_terms(word.decode("utf-8", "surrogatepass")):
                    if weights := self._terms.get(term) or term_weights(self._scorer, snapshot, term):
                        if not (weights.tame and abs(weights.absent) < TAME / 1e9):
                            return False
                        # A term must be one object, though two threads weigh it at once.
                        held.append(self._terms.setdefault(term, weights))
        self._tallier.learn(snapshot, new)
        self._words.update(new)
        snapshot.cache.charge(sum([_WORD_BYTES + 2 * len(word) + 16 * len(terms) for word, terms in new.items()]))
        return True


class _Unread(Query):
    """Analyzed only if a scorer asks for more than its length."""

    def __init__(self, snapshot: Snapshot, text: str, length: int) -> None:
        self.snapshot, self._text, self._length = snapshot, text, float(length)

    @functools.cached_property
    def weights(self) -> Mapping[str, float]:  # type: ignore[override]
        return Counter(self.snapshot.analyzer.terms(self._text))

    @property
    def length(self) -> float:
        return self._length


def _is_plain_sum(scorer: TermScorer) -> bool:
    cls = type(scorer)
    return cls.as_sum is TermScorer.as_sum and "finish" not in extras_of(cls) and not scorer.weighs_repeats


def _goes_by_chunks(cls: type[WordAnalyzer]) -> bool:
    inherited = cls.scan is WordAnalyzer.scan and cls.tokens is WordAnalyzer.tokens
    return inherited and cls.terms in (Analyzer.terms, StandardAnalyzer.terms)
