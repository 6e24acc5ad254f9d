"""The counts of a history, with an inverted index by term and another by document. The caller holds the lock."""

from array import array
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import attrs
import numpy as np

Key: TypeAlias = frozenset[str]
Entry: TypeAlias = tuple[Key, dict[str, int]]

_POSTINGS_PER_COMPARISON = 30
"""How many postings numpy counts in the time that Python takes to compare two sets of terms."""


@attrs.define(eq=False)
class _Record:
    terms: Key
    number: int
    counts: dict[str, int] = attrs.Factory(dict)
    most: int = 0


class Choices:
    def __init__(self) -> None:
        self._by_key: dict[Key, _Record] = {}
        self._by_number: dict[int, _Record] = {}
        self._by_document: dict[str, list[_Record]] = {}
        self._by_term: dict[str, array[int]] = {}
        self._sizes = array("i")
        """Each number's count of terms."""
        self._free: list[int] = []

    def __len__(self) -> int:
        return len(self._by_key)

    def counts(self, key: Key) -> Mapping[str, int]:
        return self._by_key[key].counts if key in self._by_key else {}

    def entries(self) -> list[Entry]:
        return [(key, dict(record.counts)) for key, record in self._by_key.items()]

    def add(self, key: Key, id: str, count: int) -> None:
        record = self._by_key.get(key) or self._open(key)
        if id not in record.counts:
            self._by_document.setdefault(id, []).append(record)
        record.counts[id] = total = record.counts.get(id, 0) + count
        record.most = max(record.most, total)

    def _open(self, key: Key) -> _Record:
        if not self._free:
            self._free.append(len(self._sizes))
            self._sizes.append(0)
        record = _Record(key, self._free.pop())
        self._by_key[key] = self._by_number[record.number] = record
        self._sizes[record.number] = len(key)
        for term in key:
            self._by_term.setdefault(term, array("i")).append(record.number)
        return record

    def remove(self, key: Key | None, id: str | None) -> int:
        """None stands for every query, or for every document."""
        if key is None:
            records = self._by_document.get(id or "", [])
        else:
            records = [self._by_key[key]] if key in self._by_key else []
        names = {name for record in records for name in record.counts if id in (None, name)}
        removed = sum(record.counts.pop(name, 0) for record in records for name in names)
        for name in names:
            self._by_document[name] = [record for record in self._by_document[name] if name in record.counts]
            if not self._by_document[name]:
                del self._by_document[name]
        for record in records:
            record.most = max(record.counts.values(), default=0)
        self._close([record for record in records if not record.counts])
        return removed

    def _close(self, records: list[_Record]) -> None:
        """Leave no trace of forgotten queries, not even their terms."""
        numbers = [record.number for record in records]
        closed = np.zeros(len(self._sizes), np.bool_)
        closed[numbers] = True
        self._free += numbers
        for record in records:
            del self._by_key[record.terms], self._by_number[record.number]
        for term in {term for record in records for term in record.terms}:
            postings = np.array(self._by_term.pop(term), np.intc)
            if kept := postings[~closed[postings]].tobytes():
                self._by_term[term] = array("i", kept)

    def strengths(self, key: Key, least: float, among: set[str] | None) -> dict[str, float]:
        best: dict[str, float] = {}
        for record, similarity in self._similar(key, least, among):
            for name in record.counts if among is None else among & record.counts.keys():
                strength = record.counts[name] / record.most * similarity
                if strength > best.get(name, 0.0):
                    best[name] = strength
        return best

    def _similar(self, key: Key, least: float, among: set[str] | None) -> Iterable[tuple[_Record, float]]:
        """The similar queries, through whichever index has less to read. Those that chose none of `among` may lack."""
        if least == 1:
            return [(self._by_key[key], 1.0)] if key in self._by_key else []
        postings = [self._by_term[term] for term in key if term in self._by_term]
        if among is not None:
            lists = [*filter(None, map(self._by_document.get, among))]
            if sum(map(len, lists)) <= 100 + sum(map(len, postings)) // _POSTINGS_PER_COMPARISON:
                compared = ((record, _similarity(key, record.terms)) for record in set().union(*lists))
                return [pair for pair in compared if pair[1] >= least]
        numbers, shared = np.unique(np.frombuffer(b"".join(postings), np.intc), return_counts=True)
        similarities = shared / np.maximum(np.array(self._sizes, np.intc)[numbers], len(key))
        kept = similarities >= least
        return zip(map(self._by_number.__getitem__, numbers[kept].tolist()), similarities[kept].tolist(), strict=True)


def _similarity(one: Key, other: Key) -> float:
    return len(one & other) / max(len(one), len(other))
