"""What `search_many` gains from more threads."""

import argparse
import itertools
from collections.abc import Iterator
from functools import partial

from lexiplug_benchmarks import BenchmarkError, options, terms
from lexiplug_benchmarks.collection import load_queries
from lexiplug_benchmarks.report import Report, Row
from lexiplug_benchmarks.sides.lexiplug_side import Lexiplug
from lexiplug_benchmarks.timing import interleaved
from lexiplug_benchmarks.workload import open_workload


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_workload(parser, k=[10, 100])
    options.add_analysis(parser)
    parser.add_argument("--threads", type=options.positive, default=2, help="to compare with one (default 2)")


def run(args: argparse.Namespace, report: Report) -> None:
    rows = [row for analysis in args.analysis for row in _rows(args, analysis)]
    report.table(f"`search_many`: microseconds a query by the wall clock, {args.executor}", rows)


def _rows(args: argparse.Namespace, analysis: str) -> Iterator[Row]:
    query_sets = load_queries(args.folder, args.queries)
    with open_workload(args.folder, analysis, args.cache, args.repeat_corpus) as workload:
        side = Lexiplug(workload, args.executor)
    for (name, raw), k in itertools.product(query_sets.items(), args.k):
        search = partial(side.search_many, terms.common_text(raw, analysis), k)
        jobs = {"one thread": search, f"{args.threads} threads": partial(search, args.threads)}
        if search() != search(args.threads):
            raise BenchmarkError(f"{args.threads} threads rank the {name} queries differently from one")
        micros = {label: 1e6 * taken / len(raw) for label, taken in interleaved(jobs, args.rounds).items()}
        one, many = micros.values()
        yield {"queries": name, "count": len(raw), "analysis": analysis, "k": k, **micros, "gain": one / many}
