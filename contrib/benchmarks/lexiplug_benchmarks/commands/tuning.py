"""The 125-point search of bm25-plus, beside the same loop in bm25s."""

import argparse
import itertools
import warnings
from functools import partial
from typing import Any

import numpy as np

import lexiplug
from lexiplug_benchmarks import BenchmarkError, options
from lexiplug_benchmarks.collection import load_corpus
from lexiplug_benchmarks.report import Report
from lexiplug_benchmarks.timing import seconds, spread

_K = 10
_AGREEMENT = 0.003
"""In nDCG, for bm25s's float32 scores and its order of ties."""


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_folder(parser, rounds=3)
    options.add_clock(parser)
    parser.add_argument(
        "--points",
        type=options.positive,
        default=8,
        help="bm25s is timed at this many evenly spaced points a round, and scaled to the grid (default 8)",
    )


def run(args: argparse.Namespace, report: Report) -> None:
    warnings.simplefilter("ignore", lexiplug.JudgmentWarning)
    records, judgments, index = load_corpus(args.folder), lexiplug.read_judgments(args.folder), lexiplug.Index()
    index.add(lexiplug.Document(record.id, record.full_text) for record in records)
    engine = lexiplug.Engine(index, "bm25-plus")
    peer = _Peer({record.id: record.full_text for record in records}, judgments, engine.analyzer)
    grid = lexiplug.tune(engine, judgments).grid
    _check(peer, grid)
    sample = spread([*grid], args.points)
    ours, theirs = [], []
    for _ in range(args.rounds):
        ours.append(seconds(partial(lexiplug.tune, engine, judgments)))
        theirs.append(seconds(lambda: [*map(peer.ndcg, sample)]) * len(grid) / len(sample))
    row = {"collection": args.folder.resolve().name, "queries": len(judgments), "points": len(grid)}
    times = {"lexiplug": float(np.median(ours)), "bm25s": float(np.median(theirs))}
    report.table(
        "Seconds for a search of k1 × b × δ on one thread; lexiplug's include cross-validation and intervals",
        [row | times | {"ratio": times["bm25s"] / times["lexiplug"]}],
    )


def _check(peer: "_Peer", grid: dict[Any, float]) -> None:
    """At δ = 0, where both sides have the same formula."""
    for point in spread([point for point in grid if not point.delta and point.b], 2):
        if abs((theirs := peer.ndcg(point)) - grid[point]) > _AGREEMENT:
            raise BenchmarkError(f"at {point}, nDCG is {grid[point]:.4f} here and {theirs:.4f} in bm25s")


class _Peer:
    """bm25s on numba with scipy's builder, given our terms as token ids once, and reindexed at each point."""

    def __init__(self, texts: dict[str, str], judgments: lexiplug.Judgments, analyzer: lexiplug.Analyzer) -> None:
        from lexiplug_benchmarks.sides.bm25s_side import load_library

        self._library, self._ids, self._grades = load_library("bm25s"), np.array([*texts], object), judgments.grades
        documents = [*map(analyzer.terms, texts.values())]
        numbers = dict(zip(dict.fromkeys(itertools.chain(*documents, [""])), itertools.count()))
        self._corpus = self._library.tokenization.Tokenized([[*map(numbers.get, one)] for one in documents], numbers)
        queries = (analyzer.terms(str(query)) for query in judgments.queries.values())
        self._queries = [[numbers[term] for term in one if term in numbers] or [numbers[""]] for one in queries]
        self._discounts = 1 / np.log2(np.arange(2, _K + 2))
        best = (sorted(grades.values(), reverse=True)[:_K] for grades in self._grades.values())
        self._ideal = np.array([self._discounts[: len(top)] @ np.maximum(top, 0) or 1 for top in best])

    def ndcg(self, point: Any) -> float:
        # Its "bm25+" is slower, as it adds a term for absent words, so the peer is timed at its best on plain BM25.
        retriever = self._library.BM25(point.k1, point.b, method="lucene", backend="numba", csc_backend="scipy")
        retriever.index(self._corpus, show_progress=False)
        found, scores = retriever.retrieve(self._queries, self._ids, k=_K, show_progress=False, n_threads=0)
        gains = [
            [grades.get(doc, 0) for doc in docs] for grades, docs in zip(self._grades.values(), found, strict=True)
        ]
        return float(np.mean((np.maximum(gains, 0) * (scores > 0)) @ self._discounts / self._ideal))
