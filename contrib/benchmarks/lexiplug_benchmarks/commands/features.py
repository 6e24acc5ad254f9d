"""What surrounds a search: documents, snippets, explanations, filters, readers, saving and evaluation."""

import argparse
import csv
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
    by_query: list[Figure] = []
    by_corpus: list[Figure] = []
    for folder in args.folders:
        corpus = load_corpus(folder)
        index = lexiplug.Index()
        index.add(map(_document, range(len(corpus)), corpus))
        engine = lexiplug.Engine(index, executor=args.executor)
        # The largest set stands for the folder.
        cases = _cases(engine, max(load_queries(folder).values(), key=len), [record.id for record in corpus])
        size = f"{len(corpus):,} documents"
        by_query += _query_figures(engine, cases, size, args.rounds)
        with tempfile.TemporaryDirectory() as scratch:
            by_corpus += _reader_figures(corpus, Path(scratch), size, args.rounds)
            by_corpus += _storage_figures(index, cases[0].text, Path(scratch, "index"), size, args.rounds)
    report.table("Microseconds a query, with warm weights: on first use, and repeated", _rows(by_query))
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


def _query_features(engine: lexiplug.Engine) -> dict[str, Callable[[_Case], object]]:
    size = len(engine.index)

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
    }


def _query_figures(engine: lexiplug.Engine, cases: list[_Case], size: str, rounds: int) -> Iterator[Figure]:
    def each(feature: Callable[[_Case], object]) -> list[object]:
        return list(map(feature, cases))

    jobs: dict[str, Job] = {name: partial(each, feature) for name, feature in _query_features(engine).items()}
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

    sources = _write_sources(corpus, folder)
    jobs = {"bare `json.loads` of each line, for scale": partial(parse, sources["JSON Lines"])}
    jobs |= {f"read {name}": partial(read, path) for name, path in sources.items()}
    return ((name, size, 1e3 * taken) for name, taken in interleaved(jobs, rounds).items())


def _write_sources(corpus: list[Record], folder: Path) -> dict[str, Path]:
    lines, array, table, files = (folder / name for name in ("a.jsonl", "a.json", "a.csv", "files"))
    objects = [json.dumps(record._asdict()) for record in corpus]
    lines.write_text("\n".join(objects), "utf-8")
    array.write_text(f"[{','.join(objects)}]", "utf-8")
    with table.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([Record._fields, *corpus])
    files.mkdir()
    for start in range(0, len(corpus), _DOCUMENTS_A_FILE):
        texts = (record.full_text for record in corpus[start : start + _DOCUMENTS_A_FILE])
        (files / f"{start}.txt").write_text("\n\n".join(texts), "utf-8")
    return {"JSON Lines": lines, "JSON": array, "CSV": table, f"text files of {_DOCUMENTS_A_FILE} documents": files}


def _storage_figures(index: lexiplug.Index, query: str, folder: Path, size: str, rounds: int) -> Iterator[Figure]:
    empty = {"save": partial(shutil.rmtree, folder, ignore_errors=True)}
    taken = interleaved({"save": partial(index.save, folder)}, rounds, empty)
    reopen = partial(lexiplug.Index.open, folder)
    jobs: dict[str, Job] = {
        "open": reopen,
        "open and search once": lambda: lexiplug.Engine(reopen(), executor="numpy").search(query),
    }
    return ((name, size, 1e3 * value) for name, value in (taken | interleaved(jobs, rounds)).items())
