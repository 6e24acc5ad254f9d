"""Holds each side's rankings to an exhaustive BM25 that shares no code with any of them."""

import itertools
import json
import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from lexiplug_benchmarks import K1, B, BenchmarkError, terms
from lexiplug_benchmarks.sides import Convention, Ranking, Side
from lexiplug_benchmarks.workload import Workload

_SMALLEST_PISA_IDF = 1e-6


class Reference:
    """Checks rankings of up to `depth` hits."""

    def __init__(self, workload: Workload, depth: int) -> None:
        self._workload = workload
        self._depth = depth
        folder = workload.built("scipy", self._count)
        self._counts = scipy.sparse.load_npz(folder / "counts.npz")
        self._columns: dict[str, int] = json.loads((folder / "terms.json").read_bytes())
        self._lengths = np.asarray(self._counts.sum(axis=1), np.float64)
        self._known: dict[tuple[str, Convention], dict[str, float]] = {}

    def check(self, side: Side, texts: Sequence[str], found: Iterable[Ranking], k: int) -> float:
        """The share of the exact top k that the side found. An exact side must find it all."""
        right = wanted = 0
        for text, ranking in zip(texts, found, strict=True):
            best = self._best(text, side.convention)
            top = list(itertools.islice(best.values(), k))
            # bm25s fills a short ranking with unmatched documents, at 0.
            hits = [(id_, float(score)) for id_, score in zip(*ranking, strict=True) if score]
            if not side.convention.approximate and (fault := _fault(hits, best, top, side.convention.tolerance)):
                raise BenchmarkError(f"{side.name} disagrees on {text[:80]!r} at k = {k}: {fault}")
            floor = min(top, default=0) * (1 - side.convention.tolerance)
            right += sum(id_ in best and best[id_] >= floor for id_, _ in hits)
            wanted += len(top)
        return right / wanted if wanted else 1.0

    def _best(self, text: str, convention: Convention) -> dict[str, float]:
        """The top `depth` and all that nearly tie with its last, best first."""
        if (text, convention) not in self._known:
            scores = self._scores(text, convention)
            rows = np.flatnonzero(scores)
            if len(rows) > self._depth:
                last = -np.partition(-scores[rows], self._depth - 1)[self._depth - 1]
                rows = rows[scores[rows] >= last * (1 - 2 * convention.tolerance)]
            rows = rows[np.argsort(-scores[rows])]
            ids = [self._workload.ids[row] for row in rows.tolist()]
            self._known[text, convention] = dict(zip(ids, scores[rows].tolist(), strict=True))
        return self._known[text, convention]

    def _scores(self, text: str, convention: Convention) -> NDArray[np.float64]:
        analysis, counts, size = self._workload.analysis, self._counts, len(self._lengths)
        lengths = self._one_byte_lengths if convention.one_byte_lengths else self._lengths
        average = self._lengths.mean()
        scores = np.zeros(size)
        for term, repeats in Counter(terms.stems(terms.words(text, analysis), analysis)).items():
            if (column := self._columns.get(term)) is None:
                continue
            span = slice(counts.indptr[column], counts.indptr[column + 1])
            rows, tf = counts.indices[span], counts.data[span]
            odds = (size - len(rows) + 0.5) / (len(rows) + 0.5)
            robertson = max(np.log(odds), _SMALLEST_PISA_IDF)
            idf = robertson if convention.robertson_idf else np.log1p(odds)
            norm = 1 - B + B / average * lengths[rows]
            scores[rows] += convention.scale * repeats * idf * (K1 + 1) * tf / (tf + K1 * norm)
        return scores

    @cached_property
    def _one_byte_lengths(self) -> NDArray[np.float64]:
        """Lucene's encoding, which tantivy shares: the excess over 24 keeps its top four bits."""
        excess = np.maximum(self._lengths - 24, 0)
        step = 2.0 ** np.maximum(np.frexp(excess)[1] - 4, 0)
        return np.asarray(self._lengths - excess % step, np.float64)

    def _count(self, folder: Path) -> None:
        analysis, texts = self._workload.analysis, self._workload.texts
        numbers: dict[str, int] = defaultdict(itertools.count().__next__)
        tokens, ends = array("i"), [0]
        for text in texts:
            tokens.extend(map(numbers.__getitem__, terms.words(text, analysis)))
            ends.append(len(tokens))
        columns: dict[str, int] = defaultdict(itertools.count().__next__)
        column_of = np.array([columns[stem] for stem in terms.stems(list(numbers), analysis)], "i")
        counts = scipy.sparse.csr_array(
            (np.ones(len(tokens), "i"), column_of[np.asarray(tokens)], ends),
            shape=(len(texts), len(columns)),
        ).tocsc()
        counts.sum_duplicates()
        scipy.sparse.save_npz(folder / "counts.npz", counts, compressed=False)
        (folder / "terms.json").write_text(json.dumps(columns), "ascii")


def _fault(hits: list[tuple[str, float]], best: dict[str, float], top: list[float], tolerance: float) -> str | None:
    if len(hits) != len(top):
        return f"{len(hits)} hits where {len(top)} are due"
    if len(dict(hits)) != len(hits):
        return "a document is returned twice"
    for rank, ((id_, score), due) in enumerate(zip(hits, top, strict=True), 1):
        # Only scores are compared by rank, so ties may come in any order.
        if not math.isclose(best.get(id_, 0), due, rel_tol=2 * tolerance):
            return f"{id_} does not belong at rank {rank}"
        if not math.isclose(score, best[id_], rel_tol=tolerance):
            return f"{id_} scores {score}, not {best[id_]}"
    return None
