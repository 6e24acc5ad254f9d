"""What surrounds a search: documents, snippets, explanations, filters, readers, saving and evaluation."""

import argparse
import csv
import gzip
import itertools
import json
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import lexiplug
from lexiplug_benchmarks import BenchmarkError, options, terms
from lexiplug_benchmarks.collection import Record, load_corpus, load_queries
from lexiplug_benchmarks.report import Report
from lexiplug_benchmarks.timing import Job, interleaved, seconds, spread

_QUERIES = 100
_GROUPS = 100
_CHOSEN_IDS = 1000
_DOCUMENTS_A_FILE = 100
_LONG_WORDS = 10_000
_SOURCES = {
    "JSON Lines": "a.jsonl",
    "gzipped JSON Lines": "a.jsonl.gz",
    "JSON": "a.json",
    "CSV": "a.csv",
    "TSV": "a.tsv",
    "lines of text": "a.txt",
    f"text files of {_DOCUMENTS_A_FILE} documents": "files",
}

Figure = tuple[str, str, float]
"""A feature, a column and the value there."""


class _Case(NamedTuple):
    number: int
    text: str
    words: list[str]
    hits: lexiplug.Hits
    chosen: list[str]


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_folder(parser, rounds=3, several=True)
    options.add_clock(parser)
    parser.add_argument("--executor", default="numba", help="(default numba)")


def run(args: argparse.Namespace, report: Report) -> None:
    in_memory: list[Figure] = []
    opened: list[Figure] = []
    by_corpus: list[Figure] = []
    for folder in args.folders:
        corpus = load_corpus(folder)
        index = lexiplug.Index()
        index.add(map(_document, range(len(corpus)), corpus))
        # The largest set stands for the folder.
        texts, size = max(load_queries(folder).values(), key=len), f"{len(corpus):,} documents"
        in_memory += _query_figures(lexiplug.Engine(index, executor=args.executor), texts, corpus, size, args.rounds)
        with tempfile.TemporaryDirectory() as scratch:
            saved = Path(scratch, "index")
            by_corpus += _reader_figures(corpus, Path(scratch), size, args.rounds)
            by_corpus += _storage_figures(index, texts[0], saved, size, args.rounds)
            engine = lexiplug.Engine(lexiplug.Index.open(saved), executor=args.executor)
            opened += _query_figures(engine, texts, corpus, size, args.rounds)
    report.table("Microseconds a query in memory, with warm weights: on first use, and repeated", _rows(in_memory))
    report.table("The same on an opened index", _rows(opened))
    report.table("Milliseconds for the whole corpus", _rows(by_corpus))


def _rows(figures: Sequence[Figure]) -> list[dict[str, object]]:
    columns: dict[str, dict[str, float]] = defaultdict(dict)
    for feature, column, value in figures:
        columns[feature][column] = value
    return [{"feature": feature, **values} for feature, values in columns.items()]


def _document(row: int, record: Record) -> lexiplug.Document:
    return lexiplug.Document(record.id, record.text, {"title": record.title}, {"row": row, "group": row % _GROUPS})


def _cases(engine: lexiplug.Engine, texts: list[str], ids: list[str]) -> list[_Case]:
    """Each query comes with filter values of its own, so that a first pass finds no mask in the cache."""
    cases = []
    for number, text in enumerate(spread(texts, _QUERIES)):
        if (hits := engine.search(text)) and (words := terms.WORD.findall(text)):
            cases.append(_Case(number, text, words, hits, spread(ids[number:], _CHOSEN_IDS)))
    if not cases:
        raise BenchmarkError("no query finds anything")
    return cases


def _query_features(engine: lexiplug.Engine, corpus: list[Record]) -> dict[str, Callable[[_Case], object]]:
    size = len(engine.index)
    words = itertools.chain.from_iterable(record.text.split() for record in corpus)
    long = lexiplug.Document("long", " ".join(itertools.islice(words, _LONG_WORDS)))

    def long_snippet(case: _Case) -> lexiplug.Snippet:
        return lexiplug.Hits.of([long], [1.0], terms=case.hits.terms)[0].snippet()

    def search(**makers: Callable[[_Case], Any]) -> Callable[[_Case], object]:
        return lambda case: engine.search(case.text, **{option: make(case) for option, make in makers.items()})

    return {
        "search, top 10": search(),
        "search, tenth page": search(offset=lambda case: 90),
        "`min_score`": search(min_score=lambda case: case.hits.scores[0] / 2),
        "`where`, a value (1%)": search(where=lambda case: {"group": case.number}),
        "`where`, a list (10%)": search(where=lambda case: {"group": [(case.number + n) % _GROUPS for n in range(10)]}),
        "`where`, a range (50%)": search(where=lambda case: {"row": {"gte": size // 2 + case.number}}),
        "`where`, `$not` (99%)": search(where=lambda case: {"$not": {"group": case.number}}),
        f"`ids`, {_CHOSEN_IDS:,}": search(ids=lambda case: case.chosen),
        "`require`, a word": search(require=lambda case: case.words[0]),
        "`exclude`, a word": search(exclude=lambda case: case.words[0]),
        "`phrases`, two words": search(phrases=lambda case: " ".join(case.words[:2])),
        f"`score`, {_CHOSEN_IDS:,} ids": lambda case: engine.score(case.chosen, case.text),
        "`explain`, one hit": lambda case: engine.explain(case.hits.ids[0], case.text),
        "`hit.document`, 10 hits": lambda case: [hit.document for hit in case.hits],
        "`hit.snippet()`, 10 hits": lambda case: [hit.snippet() for hit in case.hits],
        f"`hit.snippet()`, one of {_LONG_WORDS:,} words": long_snippet,
    }


def _query_figures(
    engine: lexiplug.Engine, texts: list[str], corpus: list[Record], size: str, rounds: int
) -> Iterator[Figure]:
    cases = _cases(engine, texts, [record.id for record in corpus])

    def each(feature: Callable[[_Case], object]) -> list[object]:
        return list(map(feature, cases))

    jobs: dict[str, Job] = {name: partial(each, feature) for name, feature in _query_features(engine, corpus).items()}
    jobs["`evaluate`, default metrics"] = partial(lexiplug.evaluate, engine, {c.text: c.hits.ids[::3] for c in cases})
    for name, job in jobs.items():
        yield name, f"{size}: first", 1e6 * seconds(job) / len(cases)
    for name, taken in interleaved(jobs, rounds).items():
        yield name, f"{size}: repeated", 1e6 * taken / len(cases)


def _reader_figures(corpus: list[Record], folder: Path, size: str, rounds: int) -> Iterator[Figure]:
    def read(path: Path) -> int:
        return sum(1 for _ in lexiplug.read_documents(path))

    def parse(path: Path) -> int:
        with path.open(encoding="utf-8") as lines:
            return sum(1 for _ in map(json.loads, lines))

    _write_sources(corpus, folder)
    jobs = {"bare `json.loads` of each line, for scale": partial(parse, folder / _SOURCES["JSON Lines"])}
    jobs |= {f"read {name}": partial(read, folder / file) for name, file in _SOURCES.items()}
    return ((name, size, 1e3 * taken) for name, taken in interleaved(jobs, rounds).items())


def _write_sources(corpus: list[Record], folder: Path) -> None:
    objects = [json.dumps(record._asdict()) for record in corpus]
    lines = [" ".join(record.full_text.split()) for record in corpus]
    (folder / "a.jsonl").write_text("\n".join(objects), "utf-8")
    (folder / "a.jsonl.gz").write_bytes(gzip.compress((folder / "a.jsonl").read_bytes(), 1))
    (folder / "a.json").write_text(f"[{','.join(objects)}]", "utf-8")
    (folder / "a.txt").write_text("\n".join(lines), "utf-8")
    for name, delimiter in {"a.csv": ",", "a.tsv": "\t"}.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as out:
            csv.writer(out, delimiter=delimiter).writerows([Record._fields, *corpus])
    (folder / "files").mkdir()
    for start in range(0, len(corpus), _DOCUMENTS_A_FILE):
        (folder / "files" / f"{start}.txt").write_text("\n\n".join(lines[start : start + _DOCUMENTS_A_FILE]), "utf-8")


def _storage_figures(index: lexiplug.Index, query: str, folder: Path, size: str, rounds: int) -> Iterator[Figure]:
    empty = {"save": partial(shutil.rmtree, folder, ignore_errors=True)}
    taken = interleaved({"save": partial(index.save, folder)}, rounds, empty)
    reopen = partial(lexiplug.Index.open, folder)
    jobs: dict[str, Job] = {
        "open": reopen,
        "open and search once": lambda: lexiplug.Engine(reopen(), executor="numpy").search(query),
    }
    return ((name, size, 1e3 * value) for name, value in (taken | interleaved(jobs, rounds)).items())
