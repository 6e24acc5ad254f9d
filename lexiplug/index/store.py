"""The contract of the index hook: a `Store` hands out `Snapshot`s, and a search reads exactly one."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexiplug.analysis.analyzer import Analyzer
from lexiplug.arrays import Docs, Floats, Ints, Mask, read_only
from lexiplug.documents import Document, DocumentLike
from lexiplug.errors import UsageError
from lexiplug.index.cache import DEFAULT_BUDGET, Cache
from lexiplug.index.metadata import Column, Span
from lexiplug.index.statistics import CorpusStats
from lexiplug.plugging.component import Component


class TermCounts(NamedTuple):
    """One term in one snapshot. `df` and `cf` are corpus-wide, so in a shard they may exceed what the arrays hold."""

    docs: Docs
    """The live documents that hold the term: contiguous int32, ascending."""
    tf: Ints
    df: int
    cf: int


class LengthClasses(NamedTuple):
    """The distinct document lengths, and each document's place among them."""

    lengths: Floats
    of_doc: Docs


class Snapshot(ABC):
    """The documents as they stood at one moment, numbered from 0. Nothing in it ever changes.

    A subclass gives `corpus`, `ids`, `lengths`, `counts` and `document`, and whatever its store's abilities call
    for. The other members have defaults that it may replace with faster ones.
    """

    def __init__(self, analyzer: Analyzer, cache_bytes: int = DEFAULT_BUDGET) -> None:
        self.analyzer = analyzer
        self.cache = Cache(cache_bytes)
        self._columns: dict[str, Column] = {}

    @property
    @abstractmethod
    def corpus(self) -> CorpusStats: ...

    @property
    @abstractmethod
    def ids(self) -> NDArray[np.object_]:
        """Each document number's id, as an array of `str` objects."""

    @property
    @abstractmethod
    def lengths(self) -> Floats:
        """Each document number's count of tokens, over all fields."""

    @property
    def live(self) -> Mask | None:
        """Which numbers are in use; None if all are."""
        return None

    @abstractmethod
    def counts(self, term: str) -> TermCounts | None:
        """None if no live document of the corpus holds the term."""

    def totals(self, term: str) -> tuple[int, int]:
        """The term's df and cf: what shards add up. Both are 0 if the corpus lacks it."""
        counts = self.counts(term)
        return (counts.df, counts.cf) if counts else (0, 0)

    @abstractmethod
    def document(self, number: int) -> Document:
        """A copy of a stored document."""

    def metadata(self, number: int) -> dict[str, Any]:
        return self.document(number).metadata

    def positions(self, term: str) -> Ints:
        """Ability "positions": the term's ascending positions in each document of `counts`, end to end."""
        raise UsageError(f"{type(self).__name__} keeps no positions")

    @property
    def extents(self) -> Ints | None:
        """Each document number's last position plus 1, if the store can tell. Windows are found faster with it."""
        return None

    def field_counts(self, term: str) -> Mapping[str, Ints]:
        """Ability "fields": `counts(term).tf`, split among the fields of `corpus.fields`. Zeros may be left out."""
        raise UsageError(f"{type(self).__name__} keeps no per-field counts")

    def field_lengths(self, field: str) -> Ints:
        """Ability "fields": each document number's count of tokens in one field."""
        raise UsageError(f"{type(self).__name__} keeps no per-field counts")

    def metadata_for(self, key: str) -> Iterable[Mapping[str, Any]]:
        """Each document number's metadata, or as much of it as `select` needs for one key."""
        return map(self.metadata, range(len(self.lengths)))

    def select(self, key: str, spans: Sequence[Span]) -> Mask:
        """The documents with a value of this metadata key in any of the spans."""
        if key not in self._columns:
            self._columns[key] = Column(self.metadata_for(key), key)
        mask = np.zeros(len(self.lengths), np.bool_)
        for span in spans:
            mask[self._columns[key].holders(span)] = True
        return mask

    def numbers_of(self, ids: Sequence[str]) -> Docs:
        """Each id's document number, or -1 where no live document has it."""
        return np.array([self._number_by_id.get(name, -1) for name in ids], np.int32)

    @functools.cached_property
    def _number_by_id(self) -> dict[str, int]:
        numbers = self.all_docs
        return dict(zip(self.ids[numbers].tolist(), numbers.tolist(), strict=True))

    @functools.cached_property
    def all_docs(self) -> Docs:
        """The numbers of the live documents."""
        numbers = np.arange(len(self.lengths), dtype=np.int32)
        return read_only(numbers if self.live is None else numbers[self.live])

    @functools.cached_property
    def id_order(self) -> Docs:
        """A number for each document that sorts as its id does. It breaks ties."""
        return inverse(np.argsort(self.ids, kind="stable"))

    @functools.cached_property
    def length_classes(self) -> LengthClasses:
        """Over live documents only, so that a formula never sees the length of a deleted one."""
        whole = self.lengths.astype(np.int64)
        present = np.bincount(whole[self.all_docs], minlength=1) > 0
        places = (present.cumsum(dtype=np.int32) - 1).clip(0)
        return LengthClasses(read_only(np.flatnonzero(present).astype(np.float64)), places.take(whole, mode="clip"))


def inverse(permutation: Ints) -> Docs:
    places = np.empty(len(permutation), np.int32)
    places[permutation] = np.arange(len(permutation), dtype=np.int32)
    return places


class Store(Component, ABC):
    """A store of documents, postings and statistics."""

    __slots__ = ()
    kind: ClassVar[str] = "index"

    abilities: ClassVar[frozenset[str]] = frozenset()
    """Any of "positions", "fields" and "writes". A scorer that needs one that is missing is refused."""

    @classmethod
    def from_documents(cls, documents: Sequence[Document], folder: Path) -> Self:
        """A store of these documents, for the conformance kit. `folder` is empty, and lasts as long as the test.

        A store that is read-only, or that takes arguments, overrides this. The documents have fields beside the
        body only if it has the ability "fields".
        """
        store = cls()
        store.add(documents)
        return store

    @property
    @abstractmethod
    def analyzer(self) -> Analyzer:
        """What made the terms, and so what analyzes the queries."""

    @abstractmethod
    def snapshot(self) -> Snapshot:
        """The current snapshot. Return the same object until the documents change, for it holds the weight cache."""

    def add(self, documents: DocumentLike | Iterable[DocumentLike]) -> list[str]:
        """Ability "writes": add or replace documents, all or none, and return their ids."""
        raise UsageError(f"{type(self).__name__} is read-only")

    def delete(self, ids: str | Iterable[str]) -> int:
        """Ability "writes": delete documents, and return how many there were."""
        raise UsageError(f"{type(self).__name__} is read-only")

    def __len__(self) -> int:
        return self.snapshot().corpus.size

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(self.snapshot().numbers_of([name])[0] >= 0)

    def __getitem__(self, name: str) -> Document:
        snapshot = self.snapshot()
        number = int(snapshot.numbers_of([name])[0]) if isinstance(name, str) else -1
        if number < 0:
            raise KeyError(name)
        return snapshot.document(number)

    def __iter__(self) -> Iterator[str]:
        """The ids of the live documents."""
        snapshot = self.snapshot()
        ids: list[str] = snapshot.ids[snapshot.all_docs].tolist()
        return iter(ids)
