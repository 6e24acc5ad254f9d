"""LlamaIndex's metadata filters. Its own predicate decides, once for each distinct value of a key."""

import json
from typing import Any, NamedTuple

import attrs
import numpy as np
from llama_index.core.vector_stores.types import FilterCondition, MetadataFilter, MetadataFilters
from llama_index.core.vector_stores.utils import build_metadata_filter_fn

import lexiplug
from lexiplug.arrays import Docs, Mask, read_only
from lexiplug_llamaindex.nodes import filtered_value

_VALUE_BYTES = 100


@attrs.frozen(kw_only=True)
class NodeFilter(lexiplug.Filter):
    written: str
    """The `MetadataFilters` as JSON, which can be hashed and cannot change."""

    def mask(self, snapshot: lexiplug.Snapshot) -> Mask:
        mask: Mask | None = snapshot.cache.table(NodeFilter).get(self.written)
        if mask is None:
            mask = read_only(_mask_of(MetadataFilters.model_validate(json.loads(self.written)), snapshot))
            snapshot.cache.put(NodeFilter, self.written, mask, mask.nbytes + len(self.written))
        return mask


class _Column(NamedTuple):
    """The distinct values of a key, and each document's place among them."""

    values: list[Any]
    places: Docs


def _mask_of(filters: MetadataFilters | MetadataFilter, snapshot: lexiplug.Snapshot) -> Mask:
    if isinstance(filters, MetadataFilter):
        column = _column(snapshot, filters.key)
        return _verdicts(filters, column.values)[column.places]
    if not filters.filters:
        return np.ones(len(snapshot.lengths), np.bool_)
    parts = [_mask_of(part, snapshot) for part in filters.filters]
    join = np.logical_and if filters.condition in (FilterCondition.AND, None) else np.logical_or
    mask: Mask = join.reduce(parts)
    return ~mask if filters.condition == FilterCondition.NOT else mask


def _verdicts(one: MetadataFilter, values: list[Any]) -> Mask:
    # The predicate looks metadata up by node id; here each value stands in for its own id.
    passes = build_metadata_filter_fn(lambda value: {one.key: value}, MetadataFilters(filters=[one]))
    try:
        return np.fromiter(map(passes, values), np.bool_, len(values))
    except (TypeError, ValueError) as error:
        raise lexiplug.UsageError(f"cannot filter on {one.key!r} {one.operator.value} {one.value!r}: {error}") from None


def _column(snapshot: lexiplug.Snapshot, key: str) -> _Column:
    column: _Column | None = snapshot.cache.table(_Column).get(key)
    if column is None:
        live = snapshot.all_docs
        values = [filtered_value(snapshot.metadata(number), key) for number in live.tolist()]
        names = list(map(repr, values))  # Lists cannot be hashed.
        distinct = {"None": None} | dict(zip(names, values, strict=True))
        place_of = {name: place for place, name in enumerate(distinct)}
        column = _Column(list(distinct.values()), np.zeros(len(snapshot.lengths), np.int32))
        column.places[live] = list(map(place_of.__getitem__, names))
        size = column.places.nbytes + sum(map(len, distinct)) + _VALUE_BYTES * len(distinct)
        snapshot.cache.put(_Column, key, column, size)
    return column
