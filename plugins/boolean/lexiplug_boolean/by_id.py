"""Posting lists in order of id, and the start of their union or intersection."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

import lexiplug
from lexiplug.arrays import NO_DOCS, Docs, Mask, locate

Keys: TypeAlias = NDArray[np.int64]
"""Ascending. Each has a document's place in the order of ids in its high half, and its number in the low half."""

_TABLE = "boolean keys"
_GROWTH = 16


def first_matches(query: lexiplug.Query, k: int, allowed: Mask | None, *, every: bool) -> Docs:
    """The first k allowed documents, by id, that hold every term or any."""
    cached = query.snapshot.cache.table(_TABLE)
    try:
        lists: list[Keys] = [*map(cached.__getitem__, query.weights)]
    except KeyError:
        lists = [_keys(query.snapshot, term) for term in query.weights]
    if not lists:
        return NO_DOCS
    if every:
        lists.sort(key=len)
    depth = k * _GROWTH if every else k
    while True:
        keys = _intersection(lists, depth) if every else _union(lists, depth)
        docs = keys.astype(np.int32)
        if allowed is not None:
            docs = docs[allowed.take(docs)]
        if len(docs) >= k or len(lists[0] if every else keys) < depth:
            return docs[:k]
        depth *= _GROWTH


def _keys(snapshot: lexiplug.Snapshot, term: str) -> Keys:
    keys: Keys | None = snapshot.cache.table(_TABLE).get(term)
    if keys is None:
        counts = snapshot.counts(term)
        docs = NO_DOCS if counts is None else counts.docs
        keys = np.sort(snapshot.id_order.take(docs).astype(np.int64) << 32 | docs)
        snapshot.cache.put(_TABLE, term, keys, keys.nbytes + len(term))
    return keys


def _union(lists: list[Keys], depth: int) -> Keys:
    """Its first `depth` keys, each of which is among the first `depth` of some list."""
    keys = np.concatenate([one[:depth] for one in lists])
    keys.sort()
    fresh = np.ones(len(keys), np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=fresh[1:])
    return keys[fresh][:depth]


def _intersection(lists: list[Keys], depth: int) -> Keys:
    """Those of the first list's first `depth` keys that the other lists hold."""
    keys = lists[0][:depth]
    for other in lists[1:]:
        if not len(keys):
            break
        keys = keys[locate(other, keys)[1]]
    return keys
