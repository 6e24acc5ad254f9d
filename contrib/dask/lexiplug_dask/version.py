"""The corpus as it stood after one write, on every shard: what a snapshot is to a single index."""

import copy
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

import lexiplug
from lexiplug_dask.cluster import Cluster
from lexiplug_dask.worker import Totals

_MOST_TERMS = 500_000
_BLOCK = 64


@attrs.define(eq=False)
class Version:
    """The shards keep a version for as long as the client keeps this object."""

    cluster: Cluster
    number: int
    corpus: lexiplug.CorpusStats
    analyzer: lexiplug.Analyzer
    _known: dict[str, tuple[int, int]] = attrs.field(factory=dict, init=False)

    def totals(self, terms: Iterable[str]) -> Totals:
        """Corpus-wide df and cf. Terms that are new cost a round trip, all together."""
        if len(self._known) > _MOST_TERMS:
            self._known = {}
        known, wanted = self._known, dict.fromkeys(terms)
        if fresh := [term for term in wanted if term not in known]:
            for term, *parts in zip(fresh, *self.cluster.ask_all("totals", self.number, fresh), strict=True):
                df, cf = map(sum, zip(*parts, strict=True))
                known[term] = df, cf
        return {term: known[term] for term in wanted}

    def contains(self, ids: Sequence[str]) -> list[bool]:
        return self.cluster.ask_owners("contains", ids, self.number)

    def read(self, ids: Sequence[str], what: str) -> list[Any]:
        """Each live document's "document" or "metadata"."""
        return self.cluster.ask_owners("read", ids, self.number, what)


class Found:
    """The origin of one ranking's documents. Whoever reads one usually reads its neighbours, so a block is fetched."""

    def __init__(self, version: Version, ids: Sequence[str]) -> None:
        self.version, self.analyzer, self._ids = version, version.analyzer, tuple(ids)
        self._blocks: dict[tuple[str, int], list[Any]] = {}

    def document(self, number: int) -> lexiplug.Document:
        document: lexiplug.Document = self._read("document", number)
        return document

    def metadata(self, number: int) -> dict[str, Any]:
        metadata: dict[str, Any] = self._read("metadata", number)
        return metadata

    def _read(self, what: str, number: int) -> Any:
        row = number % _BLOCK
        if (key := (what, start := number - row)) not in self._blocks:
            self._blocks[key] = self.version.read(self._ids[start : start + _BLOCK], what)
        return copy.deepcopy(self._blocks[key][row])
