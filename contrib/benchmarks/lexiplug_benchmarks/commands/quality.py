"""Writes docs/quality.md: every scorer and decorator on five collections, untuned and cross-validated.

It takes about half an hour, and needs all the official plugins and contrib's scorers and RM3.
"""

import argparse
import warnings
from pathlib import Path

import lexiplug
from lexiplug_benchmarks import BenchmarkError
from lexiplug_benchmarks.quality.measuring import Collection
from lexiplug_benchmarks.quality.page import overview, page
from lexiplug_benchmarks.quality.setups import COLLECTIONS, PUBLISHED, PUBLISHED_ON
from lexiplug_benchmarks.report import Report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help=f"holds {', '.join(COLLECTIONS)} in BEIR's layout")
    parser.add_argument("page", type=Path, metavar="PAGE", help="the Markdown file to write")


def run(args: argparse.Namespace, report: Report) -> None:
    for folder in (*(args.data / name for name in COLLECTIONS), args.page.absolute().parent):
        if not folder.is_dir():
            raise BenchmarkError(f"there is no folder {folder}")
    warnings.simplefilter("ignore", lexiplug.JudgmentWarning)
    results, reproduced = {}, {}
    for name in COLLECTIONS:
        collection = Collection(args.data / name)
        results[name] = collection.results()
        if name in PUBLISHED_ON:
            reproduced[name] = {label: collection.reproduce(published) for label, published in PUBLISHED.items()}
    args.page.write_text(page(results, reproduced), "utf-8")
    report.table("nDCG@10, untuned", overview(results))
