"""What runs on a worker: one shard, in each version that the client may still read."""

import copy
import functools
import pickle
import threading
import traceback
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, TypeAlias

import cloudpickle

import lexiplug

Totals: TypeAlias = Mapping[str, tuple[int, int]]
"""Each term's df and cf."""
Weights: TypeAlias = Mapping[str, float]

_recording = threading.Lock()
"""Warnings are caught for a whole process, and workers may share one."""


class Parcel(NamedTuple):
    """A component on its way to a worker, which may lack its plugin. One that a notebook defines travels whole."""

    label: str
    data: bytes

    @classmethod
    def of(cls, component: lexiplug.Component, registry: lexiplug.Registry) -> "Parcel":
        label = f"the {component.kind} {registry.name_of(component)}"
        try:
            return cls(label, cloudpickle.dumps(component))
        except (pickle.PicklingError, TypeError) as error:
            raise lexiplug.UsageError(f"{label} cannot be sent to the workers: {error}") from None


@functools.lru_cache(256)
def _unpack(parcel: Parcel) -> Any:
    try:
        return pickle.loads(parcel.data)
    except (ImportError, AttributeError) as error:
        raise lexiplug.PluginError(f"a worker lacks {parcel.label} ({error}); install it on every worker") from None


class Setting(NamedTuple):
    """What a shard needs to score as one index of the whole corpus would."""

    version: int
    scorer: Parcel
    executor: str | None
    totals: Totals


class Reply(NamedTuple):
    value: Any = None
    error: Exception | None = None
    warned: Sequence[Warning | str] = ()


class TotalsNeededError(Exception):
    """A scorer asked about a term beyond the query's. The client sums its counts, and asks again."""


class _Fixed(lexiplug.Store):
    abilities: ClassVar[frozenset[str]] = lexiplug.Index.abilities - {"writes"}

    def __init__(self, shard: lexiplug.Shard) -> None:
        self._shard = shard

    @property
    def analyzer(self) -> lexiplug.Analyzer:
        return self._shard.analyzer

    def snapshot(self) -> lexiplug.Snapshot:
        return self._shard


class Host:
    """A Dask actor. Dask runs a worker's actors on one thread, so calls never overlap."""

    def __init__(self) -> None:
        self._indexes: dict[int, lexiplug.Index] = {}
        self._published: dict[int, _Fixed] = {}
        self._totals: Totals = {}

    def call(self, request: bytes) -> bytes:
        """Bytes both ways, so Dask does not walk the data, and whatever Dask raises is a failure of the cluster."""
        method, arguments = pickle.loads(request)
        if not self._indexes and method != "create":
            # A worker that comes back at the same address is given a new, empty actor.
            raise LookupError("its worker was restarted; build or open the index again")
        with _recording, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", lexiplug.ScoreWarning)
            try:
                value = getattr(self, method)(*arguments)
            except Exception as error:
                if not isinstance(error, lexiplug.LexiplugError):
                    error.add_note(f"On a worker:\n{traceback.format_exc()}")
                failure: bytes = cloudpickle.dumps(Reply(error=error))
                return failure
        return pickle.dumps(Reply(value, None, [one.message for one in caught]))

    def create(self, analyzer: Parcel, cache_bytes: int, folder: str | None) -> None:
        make: Callable[..., lexiplug.Index] = (
            functools.partial(lexiplug.Index.open, folder) if folder else lexiplug.Index
        )
        self._indexes[0] = make(_unpack(analyzer), cache_bytes=cache_bytes)

    def stage(self, version: int, base: int) -> None:
        self._indexes[version] = copy.copy(self._indexes[base])

    def add(self, version: int, documents: Sequence[tuple[str, bytes]]) -> None:
        self._indexes[version].add(lexiplug.Document(name, *pickle.loads(rest)) for name, rest in documents)

    def delete(self, ids: Sequence[str], version: int) -> Sequence[str]:
        self._indexes[version].delete(ids)
        return ids

    def statistics(self, version: int) -> lexiplug.CorpusStats:
        return self._indexes[version].snapshot().corpus

    def publish(self, version: int, whole: lexiplug.CorpusStats, kept: Collection[int]) -> None:
        for store in self._published.values():
            store.snapshot().cache.clear()
        self._published[version] = _Fixed(lexiplug.Shard(self._indexes[version].snapshot(), whole, self._total_of))
        for old in self._indexes.keys() - {version, *kept}:
            del self._indexes[old]
            self._published.pop(old, None)

    def save(self, version: int, folder: str) -> None:
        self._indexes[version].save(folder)

    def _total_of(self, term: str) -> tuple[int, int]:
        if term not in self._totals:
            raise TotalsNeededError(term)
        return self._totals[term]

    def totals(self, version: int, terms: Sequence[str]) -> list[tuple[int, int]]:
        return [*map(self._indexes[version].snapshot().totals, terms)]

    def contains(self, ids: Sequence[str], version: int) -> list[bool]:
        held: list[bool] = (self._indexes[version].snapshot().numbers_of(ids) >= 0).tolist()
        return held

    def read(self, ids: Sequence[str], version: int, what: str) -> list[Any]:
        snapshot = self._indexes[version].snapshot()
        return [*map(getattr(snapshot, what), snapshot.numbers_of(ids).tolist())]

    def _engine(self, setting: Setting) -> lexiplug.Engine:
        self._totals = setting.totals
        store = self._published[setting.version]
        return lexiplug.Engine(store, _unpack(setting.scorer), executor=setting.executor)

    def search(
        self, setting: Setting, queries: Sequence[Weights], options: lexiplug.Options
    ) -> list[tuple[list[str], list[float]]]:
        found = self._engine(setting).run_many([*map(lexiplug.Terms, queries)], options)
        return [(hits.ids, hits.scores) for hits in found]

    def score(
        self, ids: Sequence[str], setting: Setting, query: Weights, scorer: Parcel, background: bool
    ) -> list[tuple[float, bool]]:
        hits = self._engine(setting).score(ids, lexiplug.Terms(query), scorer=_unpack(scorer), background=background)
        return [*zip(hits.scores, hits.matched, strict=True)]

    def explain(
        self, ids: Sequence[str], setting: Setting, query: Weights, options: lexiplug.Options
    ) -> list[lexiplug.Explanation]:
        return [self._engine(setting).run_explain(name, lexiplug.Terms(query), options) for name in ids]
