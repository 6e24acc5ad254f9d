"""A caller's own search, a hybrid or vector search say, as an engine that decorators can wrap."""

import itertools
import math
import numbers
from collections.abc import Callable, Iterable
from typing import TypeAlias

import attrs
import numpy as np

from lexiplug.decorating.decorated import DEEPER, Decorated, ranking_with
from lexiplug.documents import checked_id
from lexiplug.engine.engine import Engine
from lexiplug.engine.hits import Hits
from lexiplug.engine.queries import QueryLike
from lexiplug.engine.searcher import Options
from lexiplug.errors import DataError, UsageError
from lexiplug.index.store import Store
from lexiplug.scoring.explanation import Explanation

SearchFunction: TypeAlias = Callable[..., Iterable[tuple[str | int, float]]]


class External(Decorated):
    """`search(query, k)` gives the best k pairs of id and score, best first; a larger k must continue that ranking.

    `index` holds the documents under the same ids, for filters, metadata, snippets and second scorers. An id that it
    lacks, a deleted one say, is left out. With `uses_payload`, the call is `search(query, k, payload)`.
    """

    def __init__(self, search: SearchFunction, index: Store | Engine, *, uses_payload: bool = False) -> None:
        if not callable(search):
            raise UsageError(f"External takes a function search(query, k), not a {type(search).__name__}")
        engine = index if isinstance(index, Engine) else Engine(index)
        super().__init__(engine)
        self.index = engine.index
        self.function = search
        self.uses_payload = uses_payload

    def run(self, query: QueryLike, options: Options) -> Hits:
        snapshot = self.index.snapshot()
        allowed = None if options.filter is None else options.filter.mask(snapshot)
        asked = stop = options.offset + options.k if options.k else 0
        while True:
            pairs = self._ask(query, asked, options.payload) if asked else []
            best = dict(reversed(pairs))  # Chunks of one document may come several times; the best one counts.
            ids = list(dict.fromkeys(name for name, _ in pairs))
            docs = snapshot.numbers_of(ids)
            rows = np.flatnonzero(docs >= 0)
            rows = rows if allowed is None else rows[allowed[docs[rows]]]
            if len(rows) >= stop or len(pairs) < asked:
                break
            asked *= DEEPER
        found = Hits(ids, [best[name] for name in ids], docs, snapshot, self.analyze(query))
        least = -math.inf if options.min_score is None else options.min_score
        return found.take([row for row in rows[options.offset : stop].tolist() if found.scores[row] >= least])

    def _ask(self, query: QueryLike, k: int, payload: object) -> list[tuple[str, float]]:
        found = self.function(query, k, payload) if self.uses_payload else self.function(query, k)
        if not isinstance(found, Iterable):
            raise DataError(f"the search function must return pairs of id and score, not {type(found).__name__}")
        pairs = [_checked_pair(pair) for pair in itertools.islice(found, k)]
        for (_, before), (name, score) in itertools.pairwise(pairs):
            if score > before:
                raise DataError(
                    f"the search function must put higher scores first, but {name!r} ({score}) follows {before}; "
                    "negate a distance"
                )
        return pairs

    def run_explain(self, id: str, query: QueryLike, options: Options) -> Explanation:
        id, asked = checked_id(id), attrs.evolve(options, k=max(options.k, 1), offset=0, min_score=None)
        if not self.contains(id)[0]:
            raise UsageError(f"the index has no document with the id {id!r}")
        if (found := ranking_with(id, self, query, asked)) is None:
            return Explanation("external", 0.0, details={"reason": "the search does not return it"}, matched=False)
        return Explanation("external", found.scores[found.ids.index(id)])

    def __repr__(self) -> str:
        return f"External({self.function!r}, {self.index!r})"


def _checked_pair(pair: object) -> tuple[str, float]:
    match pair:
        case (name, numbers.Real() as score) if math.isfinite(score):
            return checked_id(name), float(score)
    raise DataError(f"the search function must return pairs of an id and a finite score, not {repr(pair)[:60]}")
