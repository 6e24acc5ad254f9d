"""One search of a saved index as a whole process: `lexiplug search` beside the equivalent bm25s script."""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from functools import partial
from pathlib import Path

import attrs

import lexiplug
from lexiplug_benchmarks import K1, B, BenchmarkError, options
from lexiplug_benchmarks.collection import Record, load_corpus, load_queries
from lexiplug_benchmarks.report import Report, Row
from lexiplug_benchmarks.sides import OURS
from lexiplug_benchmarks.sides.bm25s_side import load_library
from lexiplug_benchmarks.timing import interleaved

_BM25S_SCRIPT = """
import bm25s

retriever = bm25s.BM25.load(sys.argv[1], mmap=True, load_corpus=True)
tokens = bm25s.tokenize(sys.argv[2], stopwords=None, return_ids=False, show_progress=False)
documents, scores = retriever.retrieve(tokens, k=min(10, retriever.scores["num_docs"]), show_progress=False)
for document, score in zip(documents[0], scores[0]):
    print(document["id"], score, document["text"][:200])
"""
# bm25s imports these wherever they are installed, though one search is faster without them.
_PRELUDES = {
    "bm25s": "import sys",
    "bm25s alone": "import sys; sys.modules.update(dict.fromkeys(['numba', 'scipy', 'jax', 'tqdm']))",
}


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_folder(parser)
    options.add_clock(parser)


def run(args: argparse.Namespace, report: Report) -> None:
    query = next(iter(load_queries(args.folder).values()))[0]
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = _save_indexes(load_corpus(args.folder), Path(scratch))
        commands = {OURS: [str(Path(sysconfig.get_path("scripts"), "lexiplug")), "search", ours, query]}
        for name, prelude in _PRELUDES.items():
            commands[name] = [sys.executable, "-c", prelude + _BM25S_SCRIPT, theirs, query]
        processes = {
            name: _Process(command, Path(scratch, str(number)))
            for number, (name, command) in enumerate(commands.items())
        }
        rows = [_row(processes, state, args.rounds) for state in _STATES]
    report.table("One search of a saved index, as a whole process: milliseconds", rows)


def _save_indexes(corpus: list[Record], folder: Path) -> tuple[str, str]:
    index = lexiplug.Index()
    index.add(lexiplug.Document(record.id, record.full_text) for record in corpus)
    index.save(folder / OURS)
    bm25s = load_library("bm25s")
    retriever = bm25s.BM25(k1=K1, b=B)
    retriever.index(bm25s.tokenize([record.full_text for record in corpus], stopwords=None))
    retriever.save(folder / "bm25s", corpus=[{"id": record.id, "text": record.full_text} for record in corpus])
    return str(folder / OURS), str(folder / "bm25s")


@attrs.frozen
class _Process:
    """A command with caches of its own, which can be emptied without touching the user's."""

    command: list[str]
    home: Path

    def run(self) -> None:
        environment = os.environ | {
            "NUMBA_CACHE_DIR": str(self.home / "cache" / "numba"),
            "XDG_CACHE_HOME": str(self.home / "cache"),
            "PYTHONPYCACHEPREFIX": str(self.home / "bytecode"),
            "PYTHONDONTWRITEBYTECODE": "",
        }
        done = subprocess.run(self.command, env=environment, capture_output=True, encoding="utf-8", check=False)
        if done.returncode or not done.stdout:
            raise BenchmarkError(f"{self.command[0]} printed no hits: {done.stderr}")

    def keep_caches(self) -> None:
        """As on any later run."""

    def forget_kernels(self) -> None:
        """As after pip, which compiles the bytecode of what it installs."""
        shutil.rmtree(self.home / "cache", ignore_errors=True)

    def forget_bytecode(self) -> None:
        """As after uv, which does not. The standard library comes compiled."""
        self.forget_kernels()
        mirror = self.home / "bytecode"
        standard = mirror / Path(sysconfig.get_path("stdlib")).relative_to("/")
        for file in mirror.rglob("*.pyc"):
            if "site-packages" in file.parts or not file.is_relative_to(standard):
                file.unlink()


_STATES = {
    "later run": _Process.keep_caches,
    "first run, empty numba cache": _Process.forget_kernels,
    "first run, no bytecode either": _Process.forget_bytecode,
}


def _row(processes: dict[str, _Process], state: str, rounds: int) -> Row:
    jobs = {name: process.run for name, process in processes.items()}
    interleaved(jobs, rounds=1)  # fills the caches
    before = {name: partial(_STATES[state], process) for name, process in processes.items()}
    millis = {name: 1e3 * taken for name, taken in interleaved(jobs, rounds, before).items()}
    return {"state": state, **millis, "ratio": min(millis[name] for name in _PRELUDES) / millis[OURS]}
