"""Calls to the shards' actors. A call gives every answer or raises, and never waits for a worker that is gone."""

import asyncio
import contextlib
import pickle
import warnings
import zlib
from collections.abc import Awaitable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import distributed

import lexiplug
from lexiplug_dask.worker import Host, Reply

PATIENCE = 0.5
"""Seconds of waiting between two checks that the workers are still in the cluster. A call itself has no time limit."""

Pending: TypeAlias = Mapping[int, Awaitable[bytes]]


class ClusterError(lexiplug.LexiplugError):
    """A shard could not be reached, so there is no answer."""


class Cluster:
    """An actor for each shard, spread evenly over the workers. They last as long as this object."""

    def __init__(self, client: distributed.Client, shards: int | None) -> None:
        if not isinstance(client, distributed.Client) or client.asynchronous:
            raise lexiplug.UsageError(f"expected a blocking distributed.Client, not {client!r}")
        if shards is not None and not (type(shards) is int and shards >= 1):
            raise lexiplug.UsageError(f"shards must be a whole number, at least 1; got {shards!r}")
        self._client: Any = client
        if not (workers := sorted(self._workers())):
            raise ClusterError("the cluster has no worker yet; call client.wait_for_workers first")
        self.size = shards or len(workers)
        self._homes = [workers[shard % len(workers)] for shard in range(self.size)]
        with self._guard():
            self._futures = [self._client.submit(Host, actor=True, pure=False, workers=[at]) for at in self._homes]
            # An actor binds to the current client, which need not be the default one.
            with self._client.as_current():
                self._actors = self._wait(dict(enumerate(self._futures)))

    def shard_of(self, name: str) -> int:
        return zlib.crc32(name.encode(errors="surrogatepass")) % self.size

    def ask_all(self, method: str, *arguments: Any) -> list[Any]:
        return self.collect(self._post(dict.fromkeys(range(self.size), pickle.dumps((method, arguments)))))

    def ask_owners(self, method: str, ids: Sequence[str], *arguments: Any) -> list[Any]:
        """An answer for each id, in order, from the shard that it belongs to."""
        owners = [*map(self.shard_of, ids)]
        groups: dict[int, list[str]] = {shard: [] for shard in owners}
        for shard, name in zip(owners, ids, strict=True):
            groups[shard].append(name)
        answers = self.collect(self.send(method, {shard: (group, *arguments) for shard, group in groups.items()}))
        streams = dict(zip(groups, map(iter, answers), strict=True))
        return [next(streams[shard]) for shard in owners]

    def send(self, method: str, arguments: Mapping[int, Sequence[Any]]) -> Pending:
        """Start a call on some shards, each with its own arguments."""
        return self._post({shard: pickle.dumps((method, own)) for shard, own in arguments.items()})

    def _post(self, requests: Mapping[int, bytes]) -> Pending:
        with self._guard():
            return {shard: self._actors[shard].call(request) for shard, request in requests.items()}

    def collect(self, pending: Pending) -> list[Any]:
        with self._guard():
            replies: list[Reply] = [*map(pickle.loads, self._wait(pending))] if pending else []
        for reply in replies:
            for warning in reply.warned:
                warnings.warn(warning, stacklevel=2)
            if reply.error is not None:
                raise reply.error
        return [reply.value for reply in replies]

    def _wait(self, pending: Mapping[int, Awaitable[Any]]) -> list[Any]:
        while (answers := self._client.sync(_soon, pending.values())) is None:
            self._check_workers()
        return list(answers)

    def _workers(self) -> Mapping[str, int]:
        if self._client.status != "running":
            raise ClusterError(f"the Dask client is {self._client.status}")
        try:
            threads: Mapping[str, int] = self._client.nthreads()
        except OSError as error:
            raise ClusterError(f"the Dask scheduler cannot be reached: {error}") from error
        return threads

    def _check_workers(self) -> None:
        workers = self._workers()
        for shard, home in enumerate(self._homes):
            if home not in workers:
                raise ClusterError(f"shard {shard} was lost with the worker {home}; build or open the index again")

    @contextlib.contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except ClusterError:
            raise
        except Exception as error:
            self._check_workers()
            raise ClusterError(f"a shard gave no answer: {type(error).__name__}: {error}") from error


async def _soon(pending: Sequence[Awaitable[Any]]) -> list[Any] | None:
    """None if some are not ready in time. They go on, and can be awaited again."""
    try:
        async with asyncio.timeout(PATIENCE) as limit:
            return [await one for one in pending]
    except TimeoutError:
        if limit.expired():
            return None
        raise
