"""A run is a ranking for each query. This module searches for one, and writes it in TREC's format."""

import itertools
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import Floats
from lexiplug.engine.queries import QueryLike
from lexiplug.engine.searcher import Searcher
from lexiplug.errors import DataError

Ties: TypeAlias = Literal["id", "trec"]
"""The order that users see, or trec_eval's: by float32 score, and then by id descending."""

_SPARE = 5
"""Hits fetched past the cut at first, to see where a tie at the cut ends."""


class Ranked(NamedTuple):
    ids: list[str]
    scores: list[float]

    def take(self, rows: Iterable[int]) -> "Ranked":
        places = list(rows)
        return Ranked([self.ids[row] for row in places], [self.scores[row] for row in places])

    def without(self, doc: str | None) -> "Ranked":
        return self.take(row for row, name in enumerate(self.ids) if name != doc) if doc in self.ids else self

    def continued(self, deeper: "Ranked") -> "Ranked":
        """These hits, and then the deeper ranking's others."""
        merged = dict(zip(self.ids, self.scores, strict=True))
        for doc, score in zip(*deeper, strict=True):
            merged.setdefault(doc, score)
        return Ranked([*merged][: len(deeper.ids)], [*merged.values()][: len(deeper.ids)])


def search_run(
    engine: Searcher, queries: Sequence[QueryLike], dropped: Sequence[str | None], depths: Iterable[int], ties: Ties
) -> list[Ranked]:
    """Each query's best hits but for its dropped document, to the greatest of the depths.

    A decorator reorders a pool that grows with k. So each depth has a search of its own, which only continues the
    shallower ones, and a metric at 10 is the same whatever else is measured.
    """
    search = _in_trec_order if ties == "trec" else _search
    run, *deeper = (search(engine, queries, dropped, depth) for depth in sorted(set(depths)))
    for more in deeper:
        run = list(map(Ranked.continued, run, more))
    return run


def _search(engine: Searcher, queries: Sequence[QueryLike], dropped: Sequence[str | None], k: int) -> list[Ranked]:
    if not any(dropped):
        return [Ranked(hits.ids, hits.scores) for hits in engine.search_many(queries, k)]
    found = zip(engine.search_many(queries, k + 1), dropped, strict=True)
    rest = (Ranked(hits.ids, hits.scores).without(doc) for hits, doc in found)
    return [Ranked(ids[:k], scores[:k]) for ids, scores in rest]


def _in_trec_order(
    engine: Searcher, queries: Sequence[QueryLike], dropped: Sequence[str | None], k: int
) -> list[Ranked]:
    """trec_eval favours the last id of a tie, so the search goes on until the tie at the cut has ended."""
    run: dict[int, Ranked] = {}
    depth = k + _SPARE
    while rows := [row for row in range(len(queries)) if row not in run]:
        found = _search(engine, [queries[row] for row in rows], [dropped[row] for row in rows], depth)
        for row, ranked in zip(rows, found, strict=True):
            scores = as_float32(ranked.scores).tolist()
            if len(scores) < depth or scores[-1] != scores[k - 1]:
                order = sorted(zip(scores, ranked.ids, itertools.count()), reverse=True)
                run[row] = ranked.take(place for _, _, place in order[:k])
        depth *= 4
    return [run[row] for row in range(len(queries))]


def as_float32(scores: Sequence[float] | Floats) -> NDArray[np.float32]:
    # Inside float32's range, with room below for `_descending`.
    return np.clip(scores, -1e38, 1e38).astype(np.float32)


def write_run(path: str | os.PathLike[str], run: Mapping[str, Ranked], tag: str, anserini: bool) -> None:
    for name in itertools.chain([tag], run, *(ranked.ids for ranked in run.values())):
        if name.split() != [name]:
            raise DataError(f"a TREC run file cannot hold {name[:60]!r}: its columns are split at white space")
    spell = _as_anserini if anserini else _descending
    with Path(path).open("w", encoding="utf-8", newline="\n") as file:
        for query, ranked in run.items():
            hits = enumerate(zip(ranked.ids, spell(ranked.scores), strict=True), 1)
            file.writelines(f"{query} Q0 {doc} {rank} {score} {tag}\n" for rank, (doc, score) in hits)


def _descending(scores: Sequence[float]) -> Iterator[str]:
    """trec_eval ignores ranks and sorts by float32 score, so each is put at least one float32 below the last."""
    last = math.inf
    for score in as_float32(scores).tolist():
        last = score if score < last else float(np.nextafter(np.float32(last), np.float32(-math.inf)))
        yield f"{last:.9g}"


def _as_anserini(scores: Sequence[float]) -> Iterator[str]:
    """Four decimals, and then each tie stepped down by a millionth."""
    for rounded, tied in itertools.groupby(
        math.floor(score * 1e4 + 0.5) / 1e4 for score in as_float32(scores).tolist()
    ):
        yield from (f"{rounded - step * 1e-6:.6f}" for step, _ in enumerate(tied))
