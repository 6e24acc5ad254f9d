"""Ranking an FTS5 table, cold and warm, beside FTS5's own bm25() and the built-in index. Needs lexiplug-sqlite."""

import argparse
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import lexiplug
from lexiplug_benchmarks import options
from lexiplug_benchmarks.collection import load_corpus, load_queries
from lexiplug_benchmarks.report import Report
from lexiplug_benchmarks.timing import Job, interleaved, spread

_OWN_SAMPLE = 10
"""FTS5 scores every match, which takes seconds for a long query."""


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_folder(parser, rounds=3)
    options.add_queries(parser)
    options.add_clock(parser)
    parser.add_argument("--executor", default="numba", help="lexiplug's (default numba)")


def run(args: argparse.Namespace, report: Report) -> None:
    from lexiplug_sqlite import Fts5Index

    corpus, index = load_corpus(args.folder), lexiplug.Index()
    index.add(lexiplug.Document(one.id, one.text, {"title": one.title}) for one in corpus)
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(path := Path(folder, "db"))) as connection:
        with connection:
            connection.execute("CREATE VIRTUAL TABLE documents USING fts5(id UNINDEXED, title, text)")
            connection.executemany("INSERT INTO documents VALUES (?, ?, ?)", corpus)
        with Fts5Index(path, "documents", id="id") as store:
            taken = interleaved({"new": store.snapshot}, args.rounds, before={"new": store.close})["new"]
            size = path.stat().st_size / 1e6
            report.table("A new snapshot", [{"documents": len(corpus), "file MB": size, "milliseconds": 1e3 * taken}])
            ours, builtin = (lexiplug.Engine(one, executor=args.executor) for one in (store, index))
            rows = [
                {"queries": name, "count": len(texts), **_micros(ours, builtin, connection, texts, args.rounds)}
                for name, texts in load_queries(args.folder, args.queries).items()
            ]
    report.table(f"A call a query: microseconds, k = 10, {args.executor}; bm25() on {_OWN_SAMPLE} queries, once", rows)


def _micros(
    ours: lexiplug.Engine, builtin: lexiplug.Engine, connection: sqlite3.Connection, texts: Sequence[str], rounds: int
) -> dict[str, float]:
    """A cold pass starts with nothing cached, so it reads each distinct term from SQLite once."""
    on_table, on_index = (partial(lambda engine: [*map(engine.search, texts)], engine) for engine in (ours, builtin))
    jobs: dict[str, Job] = {"cold": on_table, "warm": on_table, "built-in index": on_index}
    taken = interleaved(jobs, rounds, before=jobs | {"cold": ours.index.snapshot().cache.clear})
    sample = [" OR ".join(f'"{term}"' for term in ours.analyze(text)) or '""' for text in spread(texts, _OWN_SAMPLE)]
    sql = "SELECT id, rank FROM documents WHERE documents MATCH ? ORDER BY rank LIMIT 10"
    own = interleaved({"own": lambda: [connection.execute(sql, [match]).fetchall() for match in sample]}, 1)["own"]
    return {name: 1e6 * total / len(texts) for name, total in taken.items()} | {"bm25()": 1e6 * own / len(sample)}
