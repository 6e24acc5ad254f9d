"""PISA through pyterrier-pisa's compiled entry point, which skips its pandas frames."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyterrier_pisa
from numpy.typing import NDArray
from pyterrier_pisa import _pisathon

from lexiplug_benchmarks import K1, B, BenchmarkError, terms
from lexiplug_benchmarks.sides import Convention, Ranking
from lexiplug_benchmarks.workload import Workload

ALGORITHMS = {"MaxScore": "maxscore", "BMW": "block_max_wand"}


def stems(words: Sequence[str]) -> list[str]:
    return list(pyterrier_pisa.tokenize(" ".join(words), "porter2"))


@contextmanager
def _output_to(log: Path) -> Iterator[None]:
    """PISA's C++ logs to the process's own descriptors, where it would land among the tables."""
    originals = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    try:
        with log.open("wb") as file:
            for descriptor in originals:
                os.dup2(file.fileno(), descriptor)
        yield
    finally:
        for descriptor, original in originals.items():
            os.dup2(original, descriptor)
            os.close(original)


class Pisa:
    convention = Convention(robertson_idf=True)

    def __init__(self, workload: Workload, label: str) -> None:
        self.name = f"PISA {label}"
        self._algorithm = ALGORITHMS[label]
        self._workload = workload
        folder = workload.built("pyterrier-pisa", self._build)
        self._context = self._index(folder).bm25(k1=K1, b=B)._ctxt

    def _index(self, folder: Path) -> Any:
        stemmed = self._workload.analysis == "stemmed"
        stemmer, stops = ("porter2", "lucene") if stemmed else ("none", "none")
        return pyterrier_pisa.PisaIndex(str(folder), "text", stemmer=stemmer, stops=stops)

    def _build(self, folder: Path) -> None:
        workload, index = self._workload, self._index(folder)
        if any(len(id_.split()) != 1 for id_ in workload.ids):
            raise BenchmarkError("PISA cannot hold an id that is empty or has a space in it")
        # PISA drops stop words from queries only; left in, they would count as length.
        documents = (
            {"docno": id_, "text": " ".join(terms.words(text, workload.analysis))}
            for id_, text in zip(workload.ids, workload.texts, strict=True)
        )
        with _output_to(folder / "build.log"):
            index.index(documents)
            index.bm25(k1=K1, b=B)  # writes the compressed postings and the block bounds

    def _retrieve(self, texts: list[tuple[int, str]], k: int) -> tuple[NDArray[Any], ...]:
        size = len(texts) * k
        owners, ranks = np.empty(size, np.int32), np.empty(size, np.int32)
        ids, scores = np.empty(size, object), np.empty(size, np.float32)
        one_thread, pretokenised, count_repeats = 1, 0, 1
        found = _pisathon.retrieve(
            self._context,
            self._algorithm,
            texts,
            k,
            one_thread,
            pretokenised,
            count_repeats,
            owners,
            ids,
            ranks,
            scores,
        )
        return owners[:found], ids[:found], scores[:found]

    def search(self, text: str, k: int) -> Ranking:
        _, ids, scores = self._retrieve([(0, text)], k)
        return ids, scores

    def search_many(self, texts: list[str], k: int) -> Iterable[Ranking]:
        owners, ids, scores = self._retrieve(list(enumerate(texts)), k)
        return ((ids[owners == n], scores[owners == n]) for n in range(len(texts)))
