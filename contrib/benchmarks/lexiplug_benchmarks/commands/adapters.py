"""The LangChain and LlamaIndex adapters beside those frameworks' BM25 retrievers; what the PyTerrier adapter adds.

Each is called as its users call it, so the framework's own overhead is in every figure. A build goes from the
framework's documents to a first answer. The README says what to install.
"""

import argparse
import gc
import itertools
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import lexiplug
from lexiplug_benchmarks import options
from lexiplug_benchmarks.collection import Record, load_corpus, load_queries
from lexiplug_benchmarks.frameworks import FRAMEWORKS, Framework
from lexiplug_benchmarks.report import Report, Row
from lexiplug_benchmarks.sides import OURS, PEERS
from lexiplug_benchmarks.terms import common_text
from lexiplug_benchmarks.timing import Job, interleaved, seconds, spread, turns

_ADAPTERS = (*FRAMEWORKS, "pyterrier")
_MOST_QUERIES, _FEWEST_QUERIES, _TURN_SECONDS = 300, 3, 1.0
_DEPTH = 1000

QuerySets = Mapping[str, list[str]]


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_folder(parser, rounds=3)
    options.add_queries(parser)
    options.add_clock(parser)
    parser.add_argument("-k", type=options.positive, nargs="+", default=[2, 10], help="hits (default 2 and 10)")
    parser.add_argument("--only", choices=_ADAPTERS, nargs="+", default=_ADAPTERS, help="the adapters to time")
    parser.add_argument("--executors", choices=list(PEERS), nargs="+", default=list(PEERS), help="default both")


def run(args: argparse.Namespace, report: Report) -> None:
    raw = load_corpus(args.folder)
    titles, texts = (common_text([getattr(one, part) for one in raw], "kept") for part in ("title", "text"))
    corpus = list(map(Record, [one.id for one in raw], titles, texts))
    query_sets = {
        name: common_text(spread(queries, _MOST_QUERIES), "kept")
        for name, queries in load_queries(args.folder, args.queries).items()
    }
    for name in args.only:
        if name in FRAMEWORKS:
            _compare(f"{name} on {args.folder.name}", FRAMEWORKS[name](corpus), query_sets, args, report)
        else:
            rows = [*_pyterrier(corpus, query_sets, args)]
            report.table(f"pyterrier on {args.folder.name}: microseconds a query, a frame of queries at a time", rows)


def _compare(title: str, framework: Framework, query_sets: QuerySets, args: argparse.Namespace, report: Report) -> None:
    builders = {OURS: framework.ours, **framework.theirs()}
    built, taken = _build(framework, builders, next(iter(query_sets.values()))[0], args.rounds)
    ours = built.pop(OURS)
    rows = [
        {"peer": peer, "its seconds": taken[peer], OURS: taken[OURS], "ratio": taken[peer] / taken[OURS]}
        for peer in built
    ]
    report.table(f"{title}: building", rows)
    rows = []
    first = next(iter(built.values()))
    for (name, queries), k in itertools.product(query_sets.items(), args.k):
        for retriever in (ours, *built.values()):
            setattr(retriever, framework.k_name, min(k, len(ours.engine.index)))
        each = seconds(partial(_ask, framework, first, spread(queries, _FEWEST_QUERIES))) / _FEWEST_QUERIES
        timed = spread(queries, max(_FEWEST_QUERIES, int(_TURN_SECONDS / max(each, 1e-6))))
        framework.check(ours, first, timed)
        micros = _queries(framework, ours, built, timed, args)
        for peer in built:
            row = {"queries": name, "k": k, "timed": len(timed), "peer": peer, "its time": micros[peer]}
            row |= {f"{OURS}, {executor}": micros[executor] for executor in args.executors}
            rows.append(row | {f"ratio, {executor}": micros[peer] / micros[executor] for executor in args.executors})
    report.table(f"{title}: microseconds a query", rows)


def _build(
    framework: Framework, builders: Mapping[str, Callable[[], Any]], query: str, rounds: int
) -> tuple[dict[str, Any], dict[str, float]]:
    """Each side's last retriever, and its median seconds."""
    built: dict[str, Any] = {}
    times: dict[str, list[float]] = {name: [] for name in builders}

    def build(name: str) -> None:
        built[name] = builders[name]()
        framework.ask(built[name], query)

    for name in turns(list(builders), rounds):
        built.pop(name, None)
        gc.collect()
        times[name].append(interleaved({name: partial(build, name)}, rounds=1)[name])
    return {name: built[name] for name in builders}, {name: statistics.median(one) for name, one in times.items()}


def _queries(
    framework: Framework, ours: Any, peers: Mapping[str, Any], queries: list[str], args: argparse.Namespace
) -> dict[str, float]:
    engines = {executor: lexiplug.Engine(ours.engine.index, executor=executor) for executor in args.executors}
    sides = {**peers, **dict.fromkeys(engines, ours)}
    jobs: dict[str, Job] = {name: partial(_ask, framework, one, queries) for name, one in sides.items()}

    def warm(engine: lexiplug.Engine) -> None:
        ours.engine = engine
        _ask(framework, ours, queries)

    taken = interleaved(jobs, args.rounds, before={name: partial(warm, engine) for name, engine in engines.items()})
    return {name: 1e6 * total / len(queries) for name, total in taken.items()}


def _ask(framework: Framework, retriever: Any, queries: Sequence[str]) -> None:
    for query in queries:
        framework.ask(retriever, query)


def _pyterrier(corpus: Sequence[Record], query_sets: QuerySets, args: argparse.Namespace) -> Iterator[Row]:
    import pandas as pd
    from lexiplug_pyterrier import Reranker, Retriever

    index = lexiplug.Index()
    index.add(lexiplug.Document(one.id, one.full_text) for one in corpus)
    engine = lexiplug.Engine(index, executor=args.executors[0])
    for name, queries in query_sets.items():
        topics = pd.DataFrame({"qid": [*map(str, range(len(queries)))], "query": queries})
        for k in (max(args.k), _DEPTH):
            retriever = Retriever(engine, num_results=k)
            jobs: dict[str, Job] = {
                "search_many": partial(engine.search_many, queries, k),
                "Retriever": partial(retriever, topics),
                "Reranker": partial(Reranker(engine), retriever(topics)),
            }
            micros = {label: 1e6 * taken / len(queries) for label, taken in interleaved(jobs, args.rounds).items()}
            yield {"queries": name, "k": k, **micros, "Retriever adds": micros["Retriever"] - micros["search_many"]}
