"""Time, peak memory and size of streaming copies of a corpus from its file into a saved index."""

import argparse
import json
import multiprocessing
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import lexiplug
from lexiplug_benchmarks import options, timing
from lexiplug_benchmarks.builders import memory
from lexiplug_benchmarks.report import Report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a collection in BEIR's layout")
    parser.add_argument("--copies", type=options.positive, nargs="+", default=[1, 10], help="(default 1 10)")
    options.add_clock(parser)


def run(args: argparse.Namespace, report: Report) -> None:
    rows = []
    for copies in args.copies:
        # A process for each size, since a peak never falls.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            rows.append(pool.submit(_stream, args.folder / "corpus.jsonl", copies, args.clock).result())
    report.table(f"Streaming {args.folder.name} to a folder; peak memory is the whole process's", rows)


def _documents(corpus: Path, copies: int) -> Iterator[lexiplug.Document]:
    for copy in range(copies):
        with corpus.open("rb") as lines:
            for row in (json.loads(line) for line in lines if not line.isspace()):
                yield lexiplug.Document(f"{row['_id']}#{copy}", row["text"], {"title": row.get("title", "")})


def _stream(corpus: Path, copies: int, clock: str) -> dict[str, object]:
    timing.use_clock(clock)
    with tempfile.TemporaryDirectory() as folder:
        taken = timing.seconds(lambda: lexiplug.Index.build(folder, _documents(corpus, copies)))
        peak, query = memory("VmHWM"), next(_documents(corpus, 1)).fields["title"]
        opening = timing.seconds(lambda: lexiplug.Engine(lexiplug.Index.open(folder)).search(query))
        return {
            "copies": copies,
            "documents": f"{len(lexiplug.Index.open(folder)):,}",
            "seconds": taken,
            "seconds a copy": taken / copies,
            "peak MB": peak / 1e6,
            "saved MB": sum(file.stat().st_size for file in Path(folder).iterdir()) / 1e6,
            "seconds to open and search": opening,
        }
