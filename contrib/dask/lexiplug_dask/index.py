"""The client's handle on the shards: writes, saving and opening."""

import contextlib
import itertools
import json
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Self, TypeAlias

import distributed

import lexiplug
from lexiplug_dask.cluster import Cluster
from lexiplug_dask.loading import Documents, Loader
from lexiplug_dask.version import Version
from lexiplug_dask.worker import Parcel

AnalyzerLike: TypeAlias = str | lexiplug.Analyzer | Callable[[str], Iterable[str]]
Folder: TypeAlias = str | os.PathLike[str]

MANIFEST = "shards.json"


class ShardedIndex:
    """Documents in shards on a client's workers, one for each worker unless `shards` says otherwise.

    A write is staged on every shard, and shows only when all have succeeded: a search sees all of it or none.
    `cache_bytes` is for each shard.
    """

    def __init__(
        self,
        client: distributed.Client,
        analyzer: AnalyzerLike = "standard",
        *,
        shards: int | None = None,
        cache_bytes: int = 1 << 30,
    ) -> None:
        self._start(client, analyzer, shards, cache_bytes, None)

    def _start(
        self,
        client: distributed.Client,
        analyzer: AnalyzerLike,
        shards: int | None,
        cache_bytes: int,
        saved: Path | None,
    ) -> None:
        self.analyzer = lexiplug.Index(analyzer, cache_bytes=cache_bytes).analyzer
        parcel = Parcel.of(self.analyzer, lexiplug.default_registry())
        self._cluster = cluster = Cluster(client, shards)
        self._writing, self._numbers, self._next_id = threading.Lock(), itertools.count(1), 0
        self._writer: int | None = None
        self._in_use: weakref.WeakValueDictionary[int, Version] = weakref.WeakValueDictionary()
        arguments = {shard: (parcel, cache_bytes, saved and _folder_of(shard, saved)) for shard in range(cluster.size)}
        cluster.collect(cluster.send("create", arguments))
        self._publish(0)

    @classmethod
    def open(
        cls,
        client: distributed.Client,
        folder: Folder,
        analyzer: AnalyzerLike | None = None,
        *,
        cache_bytes: int = 1 << 30,
    ) -> Self:
        """Map saved shards, on any number of workers. Give `analyzer` only if no plugin supplies it."""
        path = Path(folder).absolute()
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
            shards, next_id = int(manifest["shards"]), int(manifest["next_id"])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise lexiplug.DataError(f"{folder} is not a whole save of a sharded index: {error}") from None
        index = cls.__new__(cls)
        index._start(client, lexiplug.Index.open(_folder_of(0, path), analyzer).analyzer, shards, cache_bytes, path)
        index._next_id = next_id
        return index

    def save(self, folder: Folder) -> None:
        """Have each worker write its shards into a new folder, which the client and all of them see at that path.

        No earlier save is touched, and one that is cut short has no manifest, so shards of two saves never mix.
        """
        path, cluster = Path(folder).absolute(), self._cluster
        with self._write():
            try:
                path.mkdir(parents=True)
                places = {shard: (self.version.number, _folder_of(shard, path)) for shard in range(cluster.size)}
                cluster.collect(cluster.send("save", places))
                if not all(lexiplug.Index.is_saved(place) for _, place in places.values()):
                    raise lexiplug.DataError(f"cannot save to {folder}: the workers do not share it with the client")
                with (path / MANIFEST).open("x", encoding="utf-8") as file:
                    print(json.dumps({"shards": cluster.size, "next_id": self._next_id}), file=file, flush=True)
                    os.fsync(file)
            except OSError as error:
                raise lexiplug.DataError(f"cannot save to a new folder {folder}: {error.strerror}") from None

    def add(self, documents: Documents) -> list[str]:
        """Add or replace documents, all or none, and return their ids. Any number can be streamed."""
        with self._write():
            loader = Loader(self._cluster, staged := self._stage(), self._next_id)
            loader.load(documents)
            if loader.ids:
                self._publish(staged)
                self._next_id = loader.next_number
            return loader.ids

    def delete(self, ids: str | Iterable[str]) -> int:
        """Delete documents, and return how many there were."""
        names = lexiplug.checked_ids(ids)
        with self._write():
            before = self.version
            if held := [*itertools.compress(names, before.contains(names))]:
                self._cluster.ask_owners("delete", held, staged := self._stage())
                self._publish(staged)
            return before.corpus.size - len(self)

    @contextlib.contextmanager
    def _write(self) -> Iterator[None]:
        if self._writer == threading.get_ident():
            raise lexiplug.UsageError("the index was written to by the iterable that it was adding from")
        with self._writing:
            self._writer = threading.get_ident()
            try:
                yield
            finally:
                self._writer = None

    def _stage(self) -> int:
        self._cluster.ask_all("stage", number := next(self._numbers), self.version.number)
        return number

    def _publish(self, number: int) -> None:
        corpus = lexiplug.CorpusStats.total(self._cluster.ask_all("statistics", number))
        if len(corpus.fields) > lexiplug.limits.FIELDS:
            raise lexiplug.DataError(f"the documents would take the index past {lexiplug.limits.FIELDS} fields")
        self._cluster.ask_all("publish", number, corpus, [*self._in_use])
        self.version = self._in_use[number] = Version(self._cluster, number, corpus, self.analyzer)

    def __len__(self) -> int:
        return self.version.corpus.size

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.version.contains([name])[0]

    def __getitem__(self, name: str) -> lexiplug.Document:
        version = self.version
        if not (isinstance(name, str) and version.contains([name])[0]):
            raise KeyError(name)
        document: lexiplug.Document = version.read([name], "document")[0]
        return document

    __iter__ = None  # The ids may not fit in the client.

    def __repr__(self) -> str:
        return f"<ShardedIndex of {len(self):,} documents in {self._cluster.size} shards>"


def _folder_of(shard: int, folder: Path) -> str:
    return str(folder / f"shard-{shard}")
