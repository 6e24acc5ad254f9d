"""bm25s by each of its public routes, and bm25q, its quantized fork with the same interface."""

import importlib
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import Stemmer
from numpy.typing import NDArray

from lexiplug_benchmarks import K1, B
from lexiplug_benchmarks.sides import Convention, Ranking
from lexiplug_benchmarks.workload import Workload

_OPTIONS = {"bm25s": {"csc_backend": "scipy"}, "bm25q": {"quantize": "adaptive"}}
# Unsigned offsets spare the kernel two tests for a negative index at every posting; intp spares numpy a conversion.
_OFFSET_TYPES = {"numba": np.uint32, "numpy": np.intp}


def load_library(name: str) -> Any:
    os.environ["DISABLE_TQDM"] = "1"  # a hidden progress bar still costs microseconds a call
    return importlib.import_module(name)


class Retrieve:
    """`BM25.retrieve`, which runs a whole batch in one compiled call."""

    def __init__(self, workload: Workload, name: str, backend: str) -> None:
        self.name = name
        self.convention = Convention(scale=1 / (K1 + 1), approximate=name == "bm25q")
        self.library = load_library(name)
        self.ids = np.array(workload.ids, dtype=object)
        stemmed = workload.analysis == "stemmed"
        self.tokenizer = self.library.tokenization.Tokenizer(
            splitter="[a-z0-9]+",
            stopwords="en" if stemmed else None,
            stemmer=Stemmer.Stemmer("english") if stemmed else None,
        )
        folder = workload.built(name, partial(self._build, workload.texts))
        self.tokenizer.load_vocab(folder)
        # A saved index does not record `quantize`.
        self.retriever = self.library.BM25.load(folder, backend=backend, **_OPTIONS[name])
        if name == "bm25s":
            matrix = self.retriever.scores
            matrix |= {key: matrix[key].astype(_OFFSET_TYPES[backend]) for key in ("indices", "indptr")}

    def tokenize_corpus(self, texts: list[str]) -> Any:
        # A query with no known word needs the empty token; no document may gain length from it.
        self.tokenizer.tokenize([""], update_vocab=True)
        return self.tokenizer.tokenize(texts, True, return_as="tuple", allow_empty=False)

    def index(self, tokens: Any) -> Any:
        retriever = self.library.BM25(k1=K1, b=B, method="lucene", **_OPTIONS[self.name])
        retriever.index(tokens, show_progress=False)
        return retriever

    def _build(self, texts: list[str], folder: Path) -> None:
        self.index(self.tokenize_corpus(texts)).save(folder)
        self.tokenizer.save_vocab(folder)

    def _retrieve(self, texts: list[str], k: int) -> Any:
        tokens = list(self.tokenizer.streaming_tokenize(texts, update_vocab=False))
        return self.retriever.retrieve(tokens, self.ids, k=k, show_progress=False, n_threads=0)

    def search(self, text: str, k: int) -> Ranking:
        ids, scores = self._retrieve([text], k)
        return ids[0], scores[0]

    def search_many(self, texts: list[str], k: int) -> Iterable[Ranking]:
        return zip(*self._retrieve(texts, k), strict=True)


class GetScores:
    """`get_scores_from_ids` and `topk` on the same index, which set up no batch."""

    name = "bm25s get_scores"
    _top: Callable[[NDArray[np.float32], int], tuple[NDArray[Any], NDArray[Any]]]

    def __init__(self, base: Retrieve) -> None:
        self.convention = base.convention
        self._base = base
        if base.retriever.backend == "numba":
            base.retriever.activate_numba_scorer()
            # Its heap hands the hits over in order; `sorted` would sort them a second time.
            self._top = partial(load_library("bm25s.numba.selection").topk, sorted=False)
        else:
            self._top = partial(base.library.selection.topk, backend="numpy")

    def search(self, text: str, k: int) -> Ranking:
        base = self._base
        (tokens,) = base.tokenizer.streaming_tokenize([text], update_vocab=False)
        scores, rows = self._top(base.retriever.get_scores_from_ids(tokens), k)
        return base.ids[rows], scores

    def search_many(self, texts: list[str], k: int) -> Iterable[Ranking]:
        return [self.search(text, k) for text in texts]


class MatchesOnly(GetScores):
    """`topk` over the matches alone, because numpy's partition crawls on an array that is mostly zeros."""

    name = "bm25s matches only"

    def __init__(self, base: Retrieve) -> None:
        super().__init__(base)
        self._top_of_all, self._top = self._top, self._top_of_matches

    def _top_of_matches(self, scores: NDArray[np.float32], k: int) -> tuple[NDArray[Any], NDArray[Any]]:
        rows = np.flatnonzero(scores > 0)
        if not len(rows):
            return scores[rows], rows
        best, places = self._top_of_all(scores[rows], min(k, len(rows)))
        return best, rows[places]
