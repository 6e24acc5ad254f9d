"""From a query's text to a tally, with one dict lookup for each word.

The general route analyzes a text, counts its terms, finds their weights and packs them, which on a small corpus takes
longer than a compiled search. Words repeat from query to query, so a lexicon does all that once for each word.
"""

import functools
import struct
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from lexiplug import limits
from lexiplug.analysis.analyzer import Analyzer
from lexiplug.analysis.chunks import separator_table
from lexiplug.analysis.standard import StandardAnalyzer
from lexiplug.analysis.words import WordAnalyzer
from lexiplug.execution.executor import Tallier, Tally
from lexiplug.index.store import Snapshot
from lexiplug.scoring.query import Query
from lexiplug.scoring.sums import TAME, TermWeights, is_small
from lexiplug.scoring.term_scorer import TermScorer, document_terms, extras_of, term_weights

_RECORD = struct.Struct("qd")
_LONGEST_PIECE = 64
"""A longer one is a sentence of a script without spaces, and will not come again."""
_ENTRY_BYTES = 200


def can_tally(scorer: object) -> bool:
    """Whether a term's weights are the same in every query, and a score is their sum."""
    if not isinstance(scorer, TermScorer) or scorer.weighs_repeats:
        return False
    return type(scorer).as_sum is TermScorer.as_sum and "finish" not in extras_of(type(scorer))


class _WildWeightsError(Exception):
    pass


class Lexicon:
    """One scorer's records for the words of one snapshot. It keeps alive all that its handles stand for."""

    def __init__(self, scorer: TermScorer, tallier: Tallier, analyzer: Analyzer) -> None:
        self.tallier = tallier
        self._scorer = scorer
        self._has_document_term = "document_term" in extras_of(type(scorer))
        self._most_bytes = tallier.capacity * _RECORD.size
        self._cut, self._terms_of = _pieces(analyzer)
        self._by_piece: dict[Any, bytes] = {}
        self._by_term: dict[str, tuple[bytes, TermWeights | None]] = {}
        self._known = self._by_piece.__getitem__

    def read(self, query: object, snapshot: Snapshot) -> Tally | None:
        """None for a query that has to take the general route."""
        if type(query) is not str or len(query) > limits.QUERY_CHARACTERS:
            return None
        pieces = self._cut(query)
        try:
            records = b"".join(map(self._known, pieces))
        except KeyError:
            try:
                records = b"".join([self._piece(piece, snapshot) for piece in pieces])
            except _WildWeightsError:
                return None
        if len(records) > self._most_bytes:
            return None
        if not (self._has_document_term and records):
            return records, 0.0
        offset = document_terms(self._scorer, _Unread(snapshot, query, len(records) // _RECORD.size))
        return (records, offset) if is_small(offset) else None

    def _piece(self, piece: Any, snapshot: Snapshot) -> bytes:
        records = self._by_piece.get(piece)
        if records is None:
            records = b"".join([self._term(term, snapshot) for term in self._terms_of(piece)])
            if len(piece) <= _LONGEST_PIECE:
                self._by_piece[piece] = records
                snapshot.cache.charge(2 * _ENTRY_BYTES + len(records))
        return records

    def _term(self, term: str, snapshot: Snapshot) -> bytes:
        if (entry := self._by_term.get(term)) is not None:
            return entry[0]
        weights = term_weights(self._scorer, snapshot, term)
        if weights is None:
            return b""
        if not (weights.tame and abs(weights.absent) * self._most_bytes < TAME):
            raise _WildWeightsError
        record = _RECORD.pack(self.tallier.handle(weights, snapshot), weights.absent)
        # A term must have one handle, though two threads weigh it at once.
        return self._by_term.setdefault(term, (record, weights))[0]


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


def _pieces(analyzer: Analyzer) -> tuple[Callable[[str], list[Any]], Callable[[Any], list[str]]]:
    """How to cut a text into pieces that are analyzed alone, and how to analyze one."""
    cls = type(analyzer)
    in_chunks = cls.scan is WordAnalyzer.scan and cls.tokens is WordAnalyzer.tokens
    if not (isinstance(analyzer, WordAnalyzer) and in_chunks and cls.terms in (Analyzer.terms, StandardAnalyzer.terms)):
        return analyzer.terms, lambda term: [term]
    table, prepare = separator_table(analyzer.separators), analyzer.prepare
    return (
        lambda text: prepare(text).encode("utf-8", "surrogatepass").translate(table).split(),
        lambda chunk: analyzer.chunk_terms(chunk.decode("utf-8", "surrogatepass")),
    )
