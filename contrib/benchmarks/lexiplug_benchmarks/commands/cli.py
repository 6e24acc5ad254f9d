"""Each command, and each decorator that a spec can name, as a whole `lexiplug` process."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import lexiplug
from lexiplug_benchmarks import BenchmarkError, options
from lexiplug_benchmarks.collection import load_corpus, load_queries
from lexiplug_benchmarks.report import Report
from lexiplug_benchmarks.timing import interleaved, spread

_JUDGED = 200
_DECORATORS = (
    "boost-value:key=group,value=1",
    "boost-number:key=row",
    "boost-age:key=date",
    "feedback",
    "proximity-boost",
    "proximity-damp",
    "rescore:scorer=bm25f",
    "rm3",
)


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_folder(parser, rounds=3, several=True)
    options.add_clock(parser)


def run(args: argparse.Namespace, report: Report) -> None:
    rows: dict[str, dict[str, object]] = {}
    for folder in args.folders:
        with tempfile.TemporaryDirectory() as scratch:
            home = Path(scratch)
            size = _write_corpus(folder, home)
            build = partial(_lexiplug, home, ["index", "corpus.jsonl", "index"])
            empty = partial(shutil.rmtree, home / "index", ignore_errors=True)
            taken = interleaved({"index": build}, 1, {"index": empty})
            commands = _commands(*_write_judgments(folder, home))
            taken |= interleaved({name: partial(_lexiplug, home, line) for name, line in commands.items()}, args.rounds)
        for name, seconds in taken.items():
            rows.setdefault(name, {"command": f"`{name}`"})[f"{size:,} documents"] = 1e3 * seconds
    report.table(f"Milliseconds for a whole process; `eval` is of at most {_JUDGED} queries", list(rows.values()))


def _commands(query: str, id: str) -> dict[str, list[str]]:
    search, words = ["search", "index", query], lexiplug.StandardAnalyzer().terms(query)
    installed = lexiplug.default_registry().names("decorator")
    decorators = {name: spec for spec in _DECORATORS if (name := spec.partition(":")[0]) in installed}
    return {
        "search": search,
        "search -k 1000": [*search, "-k", "1000"],
        "search -k 1000 --json": [*search, "-k", "1000", "--json"],
        "search --where, a value": [*search, "--where", "group=1"],
        "search --where, a range": [*search, "--where", "row>=100"],
        "search --where, a date": [*search, "--where", "date>=2010-01"],
        "search --require": [*search, "--require", words[0]],
        "search --exclude": [*search, "--exclude", words[0]],
        "search --phrase": [*search, "--phrase", " ".join(words[:2])],
        **{f"search --with {name}": [*search, "--with", spec] for name, spec in decorators.items()},
        "explain": ["explain", "index", query, id],
        "eval": ["eval", "index", "--queries", "queries.jsonl", "--qrels", "qrels.jsonl"],
        "plugins": ["plugins"],
    }


def _lexiplug(home: Path, arguments: list[str]) -> None:
    done = subprocess.run([sys.executable, "-m", "lexiplug", *arguments], cwd=home, capture_output=True, check=False)
    if done.returncode:
        raise BenchmarkError(f"lexiplug {arguments[0]} failed: {done.stderr.decode()}")


def _write_corpus(folder: Path, home: Path) -> int:
    """With metadata for the filters and the boosts. Returns how many documents there are."""
    corpus = load_corpus(folder)
    extras = ({"row": row, "group": row % 100, "date": f"{2000 + row % 24}-01-01"} for row in range(len(corpus)))
    _write_lines(home / "corpus.jsonl", (one._asdict() | more for one, more in zip(corpus, extras, strict=True)))
    return len(corpus)


def _write_judgments(folder: Path, home: Path) -> tuple[str, str]:
    """Each query's third hit stands for a relevant document. Returns one query and its document."""
    engine = lexiplug.Engine(lexiplug.Index.open(home / "index"), executor="numpy")
    texts = spread(max(load_queries(folder).values(), key=len), _JUDGED)
    judged = [(text, hits.ids[-1]) for text in texts if (hits := engine.search(text, 3))]
    if not judged:
        raise BenchmarkError("no query finds anything")
    _write_lines(home / "queries.jsonl", ({"_id": str(row), "text": text} for row, (text, _) in enumerate(judged)))
    pairs = ({"query-id": str(row), "corpus-id": id, "score": 1} for row, (_, id) in enumerate(judged))
    _write_lines(home / "qrels.jsonl", pairs)
    return judged[0]


def _write_lines(path: Path, rows: Iterable[object]) -> None:
    path.write_text("\n".join(map(json.dumps, rows)), "utf-8")
