"""The engines under test, behind one interface. A side's library is imported only when it opens."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import attrs
from numpy.typing import NDArray

from lexiplug_benchmarks.workload import Workload

OURS = "lexiplug"
PEERS = {"numba": ("bm25s", "tantivy", "pisa", "bm25q"), "numpy": ("bm25s",)}

Ranking = tuple[Sequence[str] | NDArray[Any], Sequence[float] | NDArray[Any]]


@attrs.frozen
class Convention:
    """Where a side's BM25 departs from lexiplug's, by design."""

    scale: float = 1.0
    one_byte_lengths: bool = False
    robertson_idf: bool = False
    tolerance: float = 1e-4  # relative; a float32 sum of a few hundred terms stays within it
    approximate: bool = False


class Side(Protocol):
    name: str
    convention: Convention

    def search(self, text: str, k: int) -> Ranking:
        """Ids and scores, best first."""

    def search_many(self, texts: list[str], k: int) -> Iterable[Ranking]:
        """All ids and scores exist on return; only cutting them up by query may be lazy."""


def open_sides(names: Iterable[str], workload: Workload, executor: str) -> list[Side]:
    return [side for name in names for side in _open(name, workload, executor)]


def _open(name: str, workload: Workload, executor: str) -> Sequence[Side]:
    if name == OURS:
        from lexiplug_benchmarks.sides.lexiplug_side import Lexiplug

        return [Lexiplug(workload, executor)]
    if name == "tantivy":
        from lexiplug_benchmarks.sides.tantivy_side import Tantivy

        return [Tantivy(workload)]
    if name == "pisa":
        from lexiplug_benchmarks.sides.pisa_side import ALGORITHMS, Pisa

        return [Pisa(workload, label) for label in ALGORITHMS]
    from lexiplug_benchmarks.sides.bm25s_side import GetScores, MatchesOnly, Retrieve

    side = Retrieve(workload, name, executor)
    if name != "bm25s":
        return [side]
    return [side, GetScores(side), *([MatchesOnly(side)] if executor == "numpy" else [])]
