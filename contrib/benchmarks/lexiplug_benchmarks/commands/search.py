"""Microseconds a query on one thread, beside bm25s, tantivy, PISA and bm25q."""

import argparse
import itertools
import statistics
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from lexiplug_benchmarks import BenchmarkError, options, terms
from lexiplug_benchmarks.agreement import Reference
from lexiplug_benchmarks.collection import load_queries
from lexiplug_benchmarks.race import MODES, Race
from lexiplug_benchmarks.report import Report, Row
from lexiplug_benchmarks.sides import OURS, PEERS, open_sides
from lexiplug_benchmarks.workload import open_workload


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_workload(parser, k=[10, 100, 1000])
    parser.add_argument(
        "--analysis",
        choices=terms.ANALYSES,
        action="append",
        help="stop words kept, or removed with stemming (default both)",
    )
    parser.add_argument("--mode", choices=MODES, action="append", help="a call a query, or a batch (default both)")
    parser.add_argument(
        "--without",
        choices=[OURS, *PEERS["numba"]],
        action="append",
        default=[],
        help="leave a side out; repeatable",
    )
    parser.add_argument(
        "--seconds",
        type=float,
        default=2.5,
        help="for a cell's rounds; fewer queries are timed where all do not fit (default 2.5)",
    )


def run(args: argparse.Namespace, report: Report) -> None:
    names = [name for name in (OURS, *PEERS[args.executor]) if name not in args.without]
    if not set(names) - {OURS, "bm25q"}:
        raise BenchmarkError("--without leaves no exact peer to compare with")
    analyses = args.analysis or terms.ANALYSES
    rows = [row for analysis in analyses for row in _cells(args, names, analysis)]
    report.table(f"Microseconds a query, one thread, {args.executor}", rows)
    if OURS in names:
        depths = [[k] for k in args.k] + [args.k[:n] for n in range(2, len(args.k) + 1)]
        report.table("Ratios to the fastest exact peer", [_summary(rows, ks) for ks in depths])


def _cells(args: argparse.Namespace, names: list[str], analysis: str) -> Iterator[Row]:
    query_sets = load_queries(args.folder, args.queries)
    with open_workload(args.folder, analysis, args.cache, args.repeat_corpus) as workload:
        sides = open_sides(names, workload, args.executor)
        reference = Reference(workload, max(args.k))
        for name, raw in query_sets.items():
            texts = terms.common_text(raw, analysis)
            for k, mode in itertools.product(args.k, args.mode or MODES):
                print(f"timing {name}, {analysis}, k = {k}, {mode}", file=sys.stderr)
                # bm25s refuses a k beyond the corpus.
                race = Race(sides, reference, texts, min(k, len(workload.ids)), mode)
                cell = {"queries": name, "analysis": analysis, "k": k, "mode": mode}
                yield cell | race.run(args.rounds, args.seconds)


def _summary(rows: Sequence[Row], ks: list[int]) -> Row:
    ratios: list[Any] = [row["ratio"] for row in rows if row["k"] in ks]
    return {
        "k": ", ".join(map(str, ks)),
        "cells": len(ratios),
        "geometric mean": statistics.geometric_mean(ratios),
        "lowest": min(ratios),
    }
