"""Microseconds a query on one thread, beside bm25s, tantivy, PISA and bm25q."""

import argparse
import itertools
import statistics
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lexiplug_benchmarks import BenchmarkError, options, terms
from lexiplug_benchmarks.agreement import Reference
from lexiplug_benchmarks.collection import load_queries
from lexiplug_benchmarks.race import MODES, Race
from lexiplug_benchmarks.report import Report, Row
from lexiplug_benchmarks.sides import OURS, PEERS, open_sides
from lexiplug_benchmarks.workload import open_workload

Cell = Mapping[str, Any]

_PLACE = ("documents", "queries", "analysis", "k")


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_workload(parser, k=[10, 100, 1000], several=True)
    options.add_analysis(parser)
    options.add_clock(parser)
    parser.add_argument(
        "--mode", choices=MODES, nargs="+", default=MODES, help="a call a query, or a batch (default both)"
    )
    parser.add_argument("--without", choices=[OURS, *PEERS["numba"]], nargs="+", default=[], help="leave sides out")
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
    query_sets = {folder: load_queries(folder, args.queries) for folder in args.folders}
    by_corpus = [
        [cell for analysis in args.analysis for cell in _cells(args, names, folder, queries, analysis)]
        for folder, queries in query_sets.items()
    ]
    cells = list(itertools.chain.from_iterable(by_corpus))
    report.table(f"Every side: microseconds a query, one thread, {args.executor}", cells)
    if OURS in names:
        report.table(f"Beside the fastest exact peer: microseconds a query, {args.executor}", _compact(cells))
        depths = [[k] for k in args.k] + [args.k[:n] for n in range(2, len(args.k))]
        report.table("Ratios to the fastest exact peer", [_summary(one, ks) for one in by_corpus for ks in depths])


def _cells(
    args: argparse.Namespace, names: list[str], folder: Path, query_sets: Mapping[str, list[str]], analysis: str
) -> Iterator[Cell]:
    with open_workload(folder, analysis, args.cache, args.repeat_corpus) as workload:
        sides, size = open_sides(names, workload, args.executor), len(workload.ids)
        reference = Reference(workload, max(args.k))
        for name, raw in query_sets.items():
            texts = terms.common_text(raw, analysis)
            for k, mode in itertools.product(args.k, args.mode):
                print(f"timing {name}, {analysis}, k = {k}, {mode}", file=sys.stderr)
                race = Race(sides, reference, texts, min(k, size), mode)  # bm25s refuses a k beyond the corpus
                place = dict(zip(_PLACE, (size, name, analysis, k), strict=True))
                yield place | {"mode": mode} | race.run(args.rounds, args.seconds)


def _compact(cells: Sequence[Cell]) -> list[Row]:
    """The modes side by side."""
    rows: list[Row] = []
    for place, modes in itertools.groupby(cells, lambda cell: {key: cell[key] for key in _PLACE}):
        row, peers = dict(place), []
        for cell in modes:
            mode, peer = cell["mode"], cell["fastest exact peer"]
            row |= {f"{mode}: {OURS}": cell[OURS], f"{mode}: peer": cell[peer], f"{mode}: ratio": cell["ratio"]}
            peers.append(peer)
        rows.append(row | {"peer": " / ".join(dict.fromkeys(peers))})
    return rows


def _summary(cells: Sequence[Cell], ks: list[int]) -> Row:
    ratios = [cell["ratio"] for cell in cells if cell["k"] in ks]
    return {
        "documents": cells[0]["documents"],
        "queries": ", ".join(dict.fromkeys(cell["queries"] for cell in cells)),
        "k": ", ".join(map(str, ks)),
        "cells": len(ratios),
        "geometric mean": statistics.geometric_mean(ratios),
        "lowest": min(ratios),
    }
