"""A history's file: versioned JSON, written atomically and checked in full before it is used."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

import lexiplug
from lexiplug_feedback.choices import Entry

FORMAT = "lexiplug-feedback"
VERSION = 1


def write(path: str | os.PathLike[str], analyzer: lexiplug.Analyzer, entries: Iterable[Entry]) -> None:
    queries = [{"terms": sorted(key), "choices": counts} for key, counts in entries]
    content = {"format": FORMAT, "version": VERSION, "analyzer": _spec_of(analyzer), "queries": queries}
    try:
        _replace(Path(path).resolve(), json.dumps(content) + "\n")
    except OSError as error:
        raise lexiplug.DataError(f"cannot write the history {os.fspath(path)!r}: {error.strerror}") from error


def _spec_of(analyzer: lexiplug.Analyzer) -> str | None:
    try:
        return lexiplug.spec_of(analyzer)
    except lexiplug.UsageError:  # The caller's own has no name, and they give it again.
        return None


def _replace(target: Path, text: str) -> None:
    # A new file is readable by its owner alone, for it holds what people searched for.
    descriptor, name = tempfile.mkstemp(".partial", f".{target.name}.", target.parent)
    partial = Path(name)
    try:
        with os.fdopen(descriptor, "w", encoding="ascii") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def read(path: str | os.PathLike[str]) -> tuple[lexiplug.Analyzer | None, list[Entry]]:
    try:
        return _parse(json.loads(Path(path).read_bytes()))
    except (OSError, ValueError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise lexiplug.DataError(f"cannot restore a history from {os.fspath(path)!r}: {cause}") from error


def _parse(content: object) -> tuple[lexiplug.Analyzer | None, list[Entry]]:
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError(f'it is not a JSON object with "format": "{FORMAT}"')
    match content:
        case {"version": version} if version != VERSION:
            raise ValueError(f"it has version {version!r}, and this lexiplug-feedback reads version {VERSION}")
        case {"version": _, "analyzer": str() | None as spec, "queries": list(queries)}:
            entries = [_entry(query, number) for number, query in enumerate(queries, 1)]
            return None if spec is None else lexiplug.analyzer(spec), entries
    raise ValueError('it needs "version", "analyzer" and a list of "queries"')


def _entry(query: object, number: int) -> Entry:
    match query:
        case {"terms": list(terms), "choices": dict(counts)} if (
            terms
            and all(isinstance(term, str) for term in terms)
            and all(name and type(count) is int and count > 0 for name, count in counts.items())
        ):
            return frozenset(terms), counts
    raise ValueError(f'query {number} needs a list of "terms", and "choices" that give each id a count of at least 1')
