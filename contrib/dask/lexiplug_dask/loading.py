"""Streams the documents of one `add` to their shards."""

import itertools
import pickle
from collections.abc import Iterable, Iterator, Mapping

import lexiplug
from lexiplug_dask.cluster import Cluster, Pending

BATCH_BYTES = 1 << 25
_DOCUMENT_OVERHEAD = 200

Documents = lexiplug.DocumentLike | Iterable[lexiplug.DocumentLike]


class Loader:
    """Adds to a staged version. `ids` are those that were added, and `next_number` is the first not yet given out."""

    def __init__(self, cluster: Cluster, version: int, next_number: int) -> None:
        self._cluster, self._version, self.next_number = cluster, version, next_number
        self.ids: list[str] = []
        self._given: set[str] = set()

    def load(self, documents: Documents) -> None:
        if isinstance(documents, Mapping | str | bytes | lexiplug.Document) or not isinstance(documents, Iterable):
            documents = [documents]
        stream, cluster = iter(documents), self._cluster
        pending: Pending = {}
        # The next batch is read while the workers index the last.
        while batch := [*_read_batch(stream)]:
            cluster.collect(pending)
            shares: dict[int, list[tuple[str, bytes]]] = {shard: [] for shard in range(cluster.size)}
            ids = self._numbered([name for name, _ in batch])
            for name, (_, rest) in zip(ids, batch, strict=True):
                shares[cluster.shard_of(name)].append((name, rest))
            pending = cluster.send("add", {shard: (self._version, share) for shard, share in shares.items() if share})
            self.ids += ids
        cluster.collect(pending)

    def _numbered(self, ids: list[str | None]) -> list[str]:
        """A document without an id gets the next unused number, as in one index."""
        if clashes := self._given.intersection(ids):
            raise lexiplug.DataError(f"the id {min(clashes)!r} was already given to an earlier document that had none")
        fresh = [*itertools.islice(self._unused(set(ids)), ids.count(None))] if None in ids else []
        if fresh:
            self.next_number = int(fresh[-1]) + 1
            self._given.update(fresh)
        supply = iter(fresh)
        return [next(supply) if name is None else name for name in ids]

    def _unused(self, taken: set[str | None]) -> Iterator[str]:
        start, count = self.next_number, 1024
        while True:
            offered = [name for name in map(str, range(start, start + count)) if name not in taken]
            held = self._cluster.ask_owners("contains", offered, self._version)
            yield from (name for name, used in zip(offered, held, strict=True) if not used)
            start, count = start + count, 2 * count


def _read_batch(stream: Iterator[lexiplug.DocumentLike]) -> Iterator[tuple[str | None, bytes]]:
    """Each id, and the rest pickled at once, for the caller may change a document after yielding it."""
    room = BATCH_BYTES
    for document in map(lexiplug.as_document, stream):
        name = (
            document.id if document.id is None or type(document.id) is str else lexiplug.checked_ids([document.id])[0]
        )
        try:
            rest = pickle.dumps((document.text, document.fields, document.metadata))
        except (pickle.PicklingError, TypeError, AttributeError, RecursionError) as error:
            raise lexiplug.DataError(f"document {name!r} cannot be sent to a worker: {error}") from None
        yield name, rest
        if (room := room - len(rest) - _DOCUMENT_OVERHEAD) < 0:
            return
