"""Bytes a document: saved, in memory, opened, and in the weight cache."""

import argparse
import gc
import tempfile
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import lexiplug
from lexiplug_benchmarks import options
from lexiplug_benchmarks.collection import load_corpus, load_queries
from lexiplug_benchmarks.report import Report

_UNBOUNDED = 1 << 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a collection in BEIR's layout")
    options.add_queries(parser)
    parser.add_argument("--executor", default="numba", help="its own form of the weights counts (default numba)")


def run(args: argparse.Namespace, report: Report) -> None:
    queries = [text for texts in load_queries(args.folder, args.queries).values() for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        _built(args.folder).save(folder)
        index = lexiplug.Index.open(folder, cache_bytes=_UNBOUNDED)
        engine, snapshot = lexiplug.Engine(index, executor=args.executor), index.snapshot()
        engine.search_many(queries)
        sizes = {
            "text, as UTF-8": sum(len(one.full_text.encode()) for one in load_corpus(args.folder)),
            "saved": sum(path.stat().st_size for path in Path(folder).iterdir()),
            "heap, built in memory": _heap(lambda: _built(args.folder), queries, args.executor),
            "heap, opened": _heap(lambda: lexiplug.Index.open(folder), queries, args.executor),
            f"weight cache, after {len(queries):,} queries": snapshot.cache.used,
        }
        terms = {term for one in load_corpus(args.folder) for term in index.analyzer.terms(one.full_text)}
        engine.search_many([[term] for term in terms], 1)
        sizes["weight cache, every term"] = snapshot.cache.used
    title = f"{len(index):,} documents of {snapshot.corpus.average_length:.0f} tokens, with {len(terms):,} terms"
    rows = [{"what": what, "MB": size / 1e6, "bytes a document": size / len(index)} for what, size in sizes.items()]
    report.table(title, rows)


def _built(folder: Path) -> lexiplug.Index:
    index = lexiplug.Index()
    index.add(lexiplug.Document(one.id, one.text, {"title": one.title}) for one in load_corpus(folder))
    return index


def _heap(make: Callable[[], lexiplug.Index], queries: list[str], executor: str) -> int:
    """What an index holds once it has been searched, but for its weight cache and its mapped files."""
    tracemalloc.start()
    try:
        index = make()
        lexiplug.Engine(index, executor=executor).search_many(queries)
        index.snapshot().cache.clear()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
