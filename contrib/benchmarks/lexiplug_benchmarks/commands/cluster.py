"""Shards on a local Dask cluster beside one index: adding, a call a query, and a batch. Needs lexiplug-dask."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import lexiplug
from lexiplug_benchmarks import BenchmarkError, options
from lexiplug_benchmarks.collection import load_corpus, load_queries
from lexiplug_benchmarks.report import Report, Row
from lexiplug_benchmarks.timing import interleaved, seconds, spread

_CALLS = 100


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_folder(parser, rounds=3)
    options.add_queries(parser)
    parser.add_argument("--workers", type=options.positive, default=2, help="processes (default 2)")
    parser.add_argument("--shards", type=options.positive, help="default: one for each worker")
    parser.add_argument("--executor", default="numba", help="on both sides (default numba)")


def run(args: argparse.Namespace, report: Report) -> None:
    import distributed
    from lexiplug_dask import ShardedEngine, ShardedIndex

    query_sets = load_queries(args.folder, args.queries)
    documents = [lexiplug.Document(one.id, one.text, {"title": one.title}) for one in load_corpus(args.folder)]
    with (
        distributed.LocalCluster(  # type: ignore[no-untyped-call]
            n_workers=args.workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster, direct_to_workers=True) as client,  # type: ignore[no-untyped-call]
    ):
        engines: dict[str, lexiplug.Searcher] = {
            "one index": lexiplug.Engine(lexiplug.Index(), executor=args.executor),
            "cluster": ShardedEngine(ShardedIndex(client, shards=args.shards), executor=args.executor),
        }
        adding = {name: seconds(partial(engine.add, documents)) for name, engine in engines.items()}
        shape = f"{args.shards or args.workers} shards on {args.workers} workers"
        report.table(f"Adding, {shape}: seconds", [{"documents": len(documents), **adding}])
        rows = [{"queries": name, **row} for name, texts in query_sets.items() for row in _rows(engines, texts, args)]
        report.table(f"Searching, {shape}: microseconds a query, warm, k = 10, {args.executor}", rows)


def _rows(engines: Mapping[str, lexiplug.Searcher], texts: Sequence[str], args: argparse.Namespace) -> Iterator[Row]:
    single, sharded = (engine.search_many(texts) for engine in engines.values())
    if single != sharded:
        raise BenchmarkError("the shards rank the queries differently from one index")
    for mode, job, asked in ("call", _calls, spread(texts, _CALLS)), ("batch", lexiplug.Searcher.search_many, texts):
        taken = interleaved({name: partial(job, engine, asked) for name, engine in engines.items()}, args.rounds)
        yield {"mode": mode, "count": len(asked), **{name: 1e6 * total / len(asked) for name, total in taken.items()}}


def _calls(engine: lexiplug.Searcher, texts: Sequence[str]) -> list[lexiplug.Hits]:
    return [*map(engine.search, texts)]
