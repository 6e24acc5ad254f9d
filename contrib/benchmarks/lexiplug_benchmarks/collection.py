"""Reads a folder in BEIR's layout: corpus.jsonl, queries*.jsonl and, optionally, qrels/test.tsv."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lexiplug_benchmarks import BenchmarkError


class Record(NamedTuple):
    id: str
    title: str
    text: str

    @property
    def full_text(self) -> str:
        return f"{self.title} {self.text}"


def read_records(path: Path) -> list[Record]:
    records = []
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            try:
                row = json.loads(line)
                records.append(Record(str(row["_id"]), row.get("title") or "", row["text"] or ""))
            except (ValueError, KeyError, TypeError) as error:
                raise BenchmarkError(
                    f'{path}, line {number}: not a JSON object with "_id" and "text" ({error})'
                ) from None
    if not records:
        raise BenchmarkError(f"{path} is empty")
    return records


def load_corpus(folder: Path) -> list[Record]:
    return read_records(folder / "corpus.jsonl")


def load_queries(folder: Path, files: Sequence[Path] | None = None) -> dict[str, list[str]]:
    """The texts of each query set by its name, shortest queries first; without `files`, the folder's own sets."""
    paths = files or sorted(folder.glob("queries*.jsonl"))
    if not paths:
        raise BenchmarkError(f"{folder} holds no queries*.jsonl; name a file with --queries")
    qrels = folder / "qrels" / "test.tsv"
    sets: dict[str, list[str]] = {}
    for path in paths:
        queries = read_records(path)
        # Judgments name the ids of queries.jsonl; another file's ids match only by chance.
        if qrels.exists() and path.resolve() == (folder / "queries.jsonl").resolve():
            rows = map(str.split, qrels.read_text("utf-8-sig").splitlines())
            judged = {row[0] for row in rows if row}
            queries = [query for query in queries if query.id in judged]
            if not queries:
                raise BenchmarkError(f"{qrels} judges no query of {path}")
        name = path.stem.removeprefix("queries").lstrip("-_") or path.resolve().parent.name
        sets[str(path) if name in sets else name] = [query.text for query in queries]
    return dict(sorted(sets.items(), key=lambda named: sum(map(len, named[1])) / len(named[1])))
