"""From raw text to a searchable index: time, memory and size beside tantivy and bm25s, and per request rank_bm25."""

import argparse
import os
import statistics
from collections.abc import Iterator, Sequence

import lexiplug
from lexiplug_benchmarks import options
from lexiplug_benchmarks.builders import SIDES, Job, Measure, measure
from lexiplug_benchmarks.collection import Record, load_corpus
from lexiplug_benchmarks.report import Report, Rough, Row
from lexiplug_benchmarks.sides import OURS
from lexiplug_benchmarks.terms import ANALYSES
from lexiplug_benchmarks.timing import interleaved, spread, turns

_TIMED_ONCE = {"tantivy, stored text", "bm25s"}
_REQUESTS, _REQUEST_DOCUMENTS, _QUERY_WORDS = 50, 100, 8
_DOCUMENT_WORDS = (10, 30, 100)


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_folder(parser, rounds=3)
    options.add_clock(parser)
    parser.add_argument("--analysis", choices=ANALYSES, default="kept", help="as for search (default kept)")
    parser.add_argument("--without", choices=SIDES[1:], nargs="+", default=[], help="leave sides out")


def run(args: argparse.Namespace, report: Report) -> None:
    most = len(os.sched_getaffinity(0))
    sides = [side for side in SIDES if side not in args.without]
    rows: list[Row] = []
    for cores in sorted({1, most}):
        rows += _builds(args, [side for side in sides if cores == most or side not in _TIMED_ONCE], cores)
    report.table(f"Indexing {args.folder.name}, {args.analysis}; ratio is a side's time over lexiplug's", rows)
    corpus = load_corpus(args.folder)
    report.table(
        f"Indexing {_REQUEST_DOCUMENTS} documents and searching them once: microseconds",
        [_requests(corpus, words) for words in _DOCUMENT_WORDS],
    )


def _builds(args: argparse.Namespace, sides: list[str], cores: int) -> Iterator[Row]:
    runs: dict[str, list[Measure]] = {side: [] for side in sides}
    for side in turns(sides, args.rounds):
        if not (runs[side] and side in _TIMED_ONCE):
            runs[side].append(measure(Job(side, args.folder, args.analysis, cores, saves=not runs[side])))
    taken = {
        side: statistics.median(run.cpu_seconds if args.clock == "cpu" else run.seconds for run in found)
        for side, found in runs.items()
    }
    for side, (first, *rest) in runs.items():
        row = {
            "cores": cores,
            "side": side,
            "seconds": Rough(taken[side]) if side in _TIMED_ONCE else taken[side],
            "ratio": taken[side] / taken[OURS],
            "peak MB": max(run.peak_bytes for run in (first, *rest)) / 1e6,
        }
        if first.saved_bytes:
            row |= {"seconds to save": first.save_seconds, "saved MB": first.saved_bytes / 1e6}
        yield row


def _requests(corpus: Sequence[Record], size: int) -> Row:
    """Each request has its own passages of the corpus. rank_bm25 gets the cheapest tokenizer there is."""
    from rank_bm25 import BM25Okapi

    words = [word for record in spread(corpus, 20_000) for word in record.full_text.split()]
    passages = [" ".join(words[start : start + size]) for start in range(0, len(words), size)]
    starts = spread(range(0, len(passages), _REQUEST_DOCUMENTS), _REQUESTS)
    requests = [
        (passages[start : start + _REQUEST_DOCUMENTS], " ".join(passages[start].split()[:_QUERY_WORDS]))
        for start in starts
    ]

    def ours() -> None:
        for texts, query in requests:
            index = lexiplug.Index()
            index.add(texts)
            [texts[int(name)] for name in lexiplug.Engine(index).search(query, k=10).ids]

    def theirs() -> None:
        for texts, query in requests:
            BM25Okapi([text.lower().split() for text in texts]).get_top_n(query.lower().split(), texts, 10)

    taken = interleaved({OURS: ours, "rank_bm25": theirs}, rounds=7)
    micros = {name: 1e6 * total / len(requests) for name, total in taken.items()}
    return {"words a document": size, **micros, "ratio": micros["rank_bm25"] / micros[OURS]}
