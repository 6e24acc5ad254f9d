"""Arguments that several commands share."""

import argparse
from pathlib import Path

from lexiplug_benchmarks.sides import PEERS
from lexiplug_benchmarks.terms import ANALYSES
from lexiplug_benchmarks.timing import CLOCKS


def positive(text: str) -> int:
    if (value := int(text)) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, not {value}")
    return value


def add_folder(parser: argparse.ArgumentParser, rounds: int = 5, several: bool = False) -> None:
    name, count = ("folders", "+") if several else ("folder", None)
    parser.add_argument(name, type=Path, nargs=count, metavar="FOLDER", help="a collection in BEIR's layout")
    parser.add_argument("--rounds", type=positive, default=rounds, help=f"turns for each side (default {rounds})")


def add_clock(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="cpu suits a busy machine (default wall)")


def add_analysis(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--analysis",
        choices=ANALYSES,
        nargs="+",
        default=ANALYSES,
        help="stop words kept, or removed with stemming (default both)",
    )


def add_queries(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--queries",
        type=Path,
        action="append",
        metavar="FILE",
        help="a query set, in place of the folder's queries*.jsonl; repeatable",
    )


def add_workload(parser: argparse.ArgumentParser, k: list[int], several: bool = False) -> None:
    """What a command that times queries on a `Workload` needs."""
    add_folder(parser, several=several)
    add_queries(parser)
    parser.add_argument("-k", type=positive, nargs="+", default=k, help=f"hits (default {k})")
    parser.add_argument(
        "--executor",
        choices=list(PEERS),
        default="numba",
        help="lexiplug's executor and bm25s's back end (default numba)",
    )
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep the peers' indexes here between runs")
    parser.add_argument("--repeat-corpus", type=positive, default=1, metavar="N", help="index N copies of it")
