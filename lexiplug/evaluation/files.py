"""Judgments and queries from files: BEIR's, TREC's, and tables or JSON with the usual column names."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from lexiplug.errors import DataError, UsageError
from lexiplug.evaluation.judgments import Judgments
from lexiplug.plugging.registry import choices
from lexiplug.reading.columns import find_column
from lexiplug.reading.files import LineError, Record, lines_of, open_text
from lexiplug.reading.records import read_records

_QUERY_ID = ("query_id", "qid", "q_id", "topic_id", "topic")
_OWN_ID = (*_QUERY_ID, "id", "_id")
_QUERY_TEXT = ("text", "query", "query_text", "question", "title")
_DOC_ID = ("corpus_id", "doc_id", "document_id", "docno", "did", "pid", "passage_id", "doc", "document")
_GRADE = ("score", "relevance", "rel", "grade", "label", "judgment", "rating")
_BARE_QRELS = {3: ("qid", "did", "grade"), 4: ("qid", "iteration", "did", "grade")}
_BARE_QUERIES = {2: ("qid", "text")}


def read_judgments(
    path: str | PathLike[str],
    queries: str | PathLike[str] | None = None,
    *,
    split: str = "test",
    encoding: str = "utf-8",
) -> Judgments:
    """The judgments of a BEIR folder's split, or of a qrels file with its file of `queries`.

    A qrels file that has a `query` column of texts in place of query ids needs no other.
    """
    qrels = Path(path)
    if qrels.is_dir():
        qrels, queries = _split_file(qrels, split), queries or qrels / "queries.jsonl"
    grades = _read_grades(qrels, queries is not None, encoding)
    texts = None if queries is None else _read_queries(Path(queries), encoding)
    try:
        return Judgments(grades, texts)
    except DataError as error:
        raise DataError(f"{qrels}: {error}") from None


def _split_file(folder: Path, split: str) -> Path:
    splits = {file.stem: file for file in sorted(folder.glob("qrels/*.tsv"))}
    if not splits:
        raise DataError(f"{folder} has no qrels/{split}.tsv; name the judgments with --qrels and --queries")
    if split not in splits:
        raise UsageError(f"{folder} has no split {split!r}; {choices(split, splits)}")
    return splits[split]


def _read_grades(path: Path, by_id: bool, encoding: str) -> list[tuple[str, Mapping[str, Any]]]:
    grades: list[tuple[str, Mapping[str, Any]]] = []
    rows = _Rows(path, _DOC_ID, _BARE_QRELS, encoding)
    for record in rows:
        if all(isinstance(value, dict) for value in record.values()):
            grades += record.items()  # {query: {document: grade}}, as pytrec_eval takes it.
            continue
        if not by_id and not rows.column(_QUERY_TEXT):
            raise UsageError(f"{path} has no column of query texts; name the file of queries with --queries")
        query = rows.cell((*_QUERY_ID, "query") if by_id else _QUERY_TEXT, "query")
        grades.append((query, {rows.cell(_DOC_ID, "document id"): _grade(rows, record)}))
    return grades


def _grade(rows: "_Rows", record: Mapping[str, Any]) -> float:
    if len(record) == 2:
        return 1
    cell = rows.cell(_GRADE, "grade")
    try:
        if math.isfinite(grade := float(cell)):
            return int(grade) if grade.is_integer() else grade
    except ValueError:
        pass
    raise rows.error(f"a grade is a number, such as 0, 1 or 2, not {cell[:40]!r}")


def _read_queries(path: Path, encoding: str) -> dict[str, str]:
    texts: dict[str, str] = {}
    rows = _Rows(path, _QUERY_TEXT, _BARE_QUERIES, encoding)
    for _ in rows:
        name, text = rows.cell(_OWN_ID, "query id"), rows.cell(_QUERY_TEXT, "query", empty=True)
        if texts.setdefault(name, text) != text:
            raise rows.error(f"the id {name!r} is already that of another query")
    return texts


class _Rows:
    """A file's records, and the cells of the current one. Where no header names an `expected` column, the file is
    read as TREC's tools write it: `bare` names its columns, by how many there are."""

    def __init__(self, path: Path, expected: Sequence[str], bare: Mapping[int, Sequence[str]], encoding: str) -> None:
        self._path, self._expected, self._bare, self._encoding = path, expected, bare, encoding
        self._line, self._record = 0, dict[str, Any]()
        self._columns: dict[tuple[Sequence[str], ...], str | None] = {}

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for self._line, self._record in self._records():  # noqa: B020
            yield self._record

    def _records(self) -> Iterator[Record]:
        with open_text(self._path, self._encoding) as stream:
            lines = ((number, line.strip()) for number, line in enumerate(lines_of(stream), 1) if line.strip())
            top = list(itertools.islice(lines, 30))
            is_json = bool(top) and top[0][1].startswith(("{", "["))
            if not is_json and not any(self._is_header(line) for _, line in top):
                yield from self._bare_records(itertools.chain(top, lines))
                return
        format = "json" if is_json else "tsv"
        yield from read_records(self._path, expected=self._expected, format=format, encoding=self._encoding)

    def _is_header(self, line: str) -> bool:
        """One name is not enough, for a query or an id may be that very word."""
        cells = [cell.strip('" ') for cell in re.split("[\t,;|]", line)]
        expected = find_column(cells, self._expected)
        return bool(expected and find_column(set(cells) - {expected}, (*_OWN_ID, *_QUERY_TEXT, *_GRADE)))

    def _bare_records(self, lines: Iterator[tuple[int, str]]) -> Iterator[Record]:
        names = None
        for number, line in lines:
            if line.startswith("#"):
                continue
            cells = line.split("\t") if "\t" in line else line.split()
            names = names or self._bare.get(len(cells))
            if names is None or len(cells) != len(names):
                form = " ".join(names or self._bare[max(self._bare)])
                problem = f"expected a header that names {self._expected[0]}, or else rows of `{form}`"
                raise LineError(number, f"{problem}; got {line[:60]!r}")
            yield number, dict(zip(names, cells, strict=True))

    def column(self, names: Sequence[str]) -> str | None:
        key = names, tuple(self._record)
        if key not in self._columns:
            self._columns[key] = find_column(self._record, names)
        return self._columns[key]

    def cell(self, names: Sequence[str], what: str, *, empty: bool = False) -> str:
        if (column := self.column(names)) is None:
            raise self.error(f"there is no {what}: none of {[*self._record][:12]} is called {', '.join(names)}")
        value = self._record[column]
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if not isinstance(value, str | int | float) or not (empty or str(value).strip()):
            raise self.error(f"the {what} is {'empty' if value in ('', None) else repr(value)[:40]}")
        return str(value).strip()

    def error(self, problem: str) -> DataError:
        return DataError(f"{self._path}, line {self._line}: {problem}")
