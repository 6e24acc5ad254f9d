"""Living on an index: one add, opening, filters beside bm25s with a mask, and searches after many single adds."""

import argparse
import itertools
import tempfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

import lexiplug
from lexiplug_benchmarks import BenchmarkError, options, terms
from lexiplug_benchmarks.collection import load_queries
from lexiplug_benchmarks.report import Report, Row
from lexiplug_benchmarks.sides import OURS
from lexiplug_benchmarks.sides.bm25s_side import GetScores, Retrieve
from lexiplug_benchmarks.sides.lexiplug_side import SCORER
from lexiplug_benchmarks.timing import interleaved, seconds, spread
from lexiplug_benchmarks.workload import open_workload

_QUERIES, _FIRST_ANSWERS, _SHARES = 100, 21, (50, 1)

_QuerySets = Mapping[str, list[str]]


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_workload(parser, k=[10])
    options.add_clock(parser)
    parser.add_argument("--adds", type=options.positive, default=10_000, help="single adds (default 10,000)")


def run(args: argparse.Namespace, report: Report) -> None:
    loaded = load_queries(args.folder, args.queries)
    queries = {name: spread(terms.common_text(raw, "kept"), _QUERIES) for name, raw in loaded.items()}
    with open_workload(args.folder, "kept", args.cache, args.repeat_corpus) as workload:
        peer = Retrieve(workload, "bm25s", args.executor)
        lots = np.random.default_rng(0).integers(100, size=len(workload.ids)).tolist()
        rows = zip(workload.ids, workload.texts, lots, strict=True)
        documents = [lexiplug.Document(name, text, metadata={"lot": lot}) for name, text, lot in rows]
        fresh = lexiplug.Engine(lexiplug.Index(), SCORER, executor=args.executor)
        indexing = seconds(partial(fresh.add, documents))
        report.table(
            f"Filtered searches: microseconds a query, {args.executor}",
            [row for share in _SHARES for row in _filtered(args, fresh, peer, documents, queries, share)],
        )
        report.table(
            f"After {min(args.adds, len(documents)):,} single adds: microseconds a query",
            list(_after_single_adds(args, fresh, documents, queries)),
        )
        rebuilding = seconds(lambda: peer.index(peer.tokenize_corpus(workload.texts)))
    texts = [text for found in queries.values() for text in found]
    steps = [
        ("open, then search", _open_and_search(fresh, texts), "lexiplug indexing", indexing),
        ("add one, then search", _add_and_search(fresh, documents, texts), "bm25s rebuild", rebuilding),
    ]
    report.table(
        "To the first answer: milliseconds",
        [
            {"step": step, OURS: 1e3 * ours, "against": name, "its time": 1e3 * other, "ratio": other / ours}
            for step, ours, name, other in steps
        ],
    )


def _each(search: Callable[..., Any], texts: list[str], k: int, **filters: Any) -> list[Any]:
    return [search(text, k, **filters) for text in texts]


class _Masked(GetScores):
    """Multiplies by the mask in place, as `weight_mask` does, on bm25s's faster route."""

    def __init__(self, base: Retrieve, allowed: list[bool]) -> None:
        super().__init__(base)
        top, mask = self._top, np.array(allowed, np.float32)
        self._top = lambda scores, k: top(np.multiply(scores, mask, out=scores), k)


def _filtered(
    args: argparse.Namespace,
    engine: lexiplug.Engine,
    peer: Retrieve,
    documents: list[lexiplug.Document],
    queries: _QuerySets,
    share: int,
) -> Iterator[Row]:
    allowed = [document.metadata["lot"] < share for document in documents]
    filters: dict[str, Any] = {
        "where": {"lot": {"lt": share}},
        "ids": frozenset(document.id for document in itertools.compress(documents, allowed)),
    }
    masked = _Masked(peer, allowed)
    for (name, texts), k in itertools.product(queries.items(), args.k):
        jobs = {kind: partial(_each, engine.search, texts, k, **{kind: value}) for kind, value in filters.items()}
        jobs["bm25s"] = partial(_each, masked.search, texts, min(k, len(documents)))
        for text, by_where, by_ids, (_, scores) in zip(texts, *(job() for job in jobs.values()), strict=True):
            theirs = np.sort(scores[scores > 0])[::-1] / peer.convention.scale
            agree = len(theirs) == len(by_where) and np.allclose(theirs, by_where.scores, peer.convention.tolerance)
            if by_where != by_ids or not agree:
                raise BenchmarkError(f"the sides disagree on {text!r} under a filter")
        micros = {side: 1e6 * taken / len(texts) for side, taken in interleaved(jobs, args.rounds).items()}
        ratio = micros["bm25s"] / max(micros[kind] for kind in filters)
        yield {"allowed": f"{share}%", "queries": name, "k": k, **micros, "ratio": ratio}


def _after_single_adds(
    args: argparse.Namespace, fresh: lexiplug.Engine, documents: list[lexiplug.Document], queries: _QuerySets
) -> Iterator[Row]:
    late = {document.id: document for document in spread(documents, args.adds)}
    grown = lexiplug.Engine(lexiplug.Index(), SCORER, executor=args.executor)
    grown.add(document for document in documents if document.id not in late)
    adding = seconds(lambda: [grown.add(document) for document in late.values()]) / len(late)
    engines = {"fresh": fresh, "grown": grown}
    for (name, texts), k, state in itertools.product(queries.items(), args.k, ("cold", "warm")):
        jobs = {side: partial(_each, engine.search, texts, k) for side, engine in engines.items()}
        if jobs["fresh"]() != jobs["grown"]():
            raise BenchmarkError("the grown index disagrees with the fresh one")
        emptied = {side: engine.index.snapshot().cache.clear for side, engine in engines.items()}
        taken = interleaved(jobs, args.rounds, before=emptied if state == "cold" else None)
        micros = {side: 1e6 * total / len(texts) for side, total in taken.items()}
        slowdown = taken["grown"] / taken["fresh"]
        yield {"queries": name, "k": k, "weights": state, **micros, "slowdown": slowdown, "an add": 1e6 * adding}


def _first_answer(step: Callable[[str], object], texts: list[str]) -> float:
    """The median over several queries."""
    sample = spread(texts, _FIRST_ANSWERS)
    upcoming = iter(sample)
    return interleaved({OURS: lambda: step(next(upcoming))}, len(sample))[OURS]


def _open_and_search(engine: lexiplug.Engine, texts: list[str]) -> float:
    assert isinstance(engine.index, lexiplug.Index)
    with tempfile.TemporaryDirectory() as folder:
        engine.index.save(folder)
        return _first_answer(
            lambda text: lexiplug.Engine(lexiplug.Index.open(folder), SCORER, executor=engine.executor).search(text),
            texts,
        )


def _add_and_search(engine: lexiplug.Engine, documents: list[lexiplug.Document], texts: list[str]) -> float:
    bodies = (document.text for document in itertools.cycle(spread(documents, _FIRST_ANSWERS)))
    return _first_answer(lambda text: (engine.add([next(bodies)]), engine.search(text)), texts)
