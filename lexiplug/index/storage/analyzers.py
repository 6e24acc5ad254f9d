"""What a manifest holds of the analyzer: its spec, if it has one, and samples of what it made of the documents."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from lexiplug.analysis.analyzer import Analyzer
from lexiplug.errors import DataError, LexiplugError, UsageError
from lexiplug.index.store import Snapshot
from lexiplug.plugging.registry import Registry

SAMPLED_DOCUMENTS = 16
SAMPLE_CHARACTERS = 300
FUNCTION_SAMPLE_CHARACTERS = 20_000
"""A function may be meant for whole documents only, so its samples are seldom cut."""


def describe(snapshot: Snapshot, registry: Registry) -> dict[str, Any]:
    """Samples are taken anew at each save, so that a deleted document's text does not live on in them."""
    spec = _spec(snapshot.analyzer, registry)
    texts = _sample_texts(snapshot, SAMPLE_CHARACTERS if spec else FUNCTION_SAMPLE_CHARACTERS)
    return {"spec": spec, "samples": [[text, snapshot.analyzer.terms(text)] for text in texts]}


def _spec(analyzer: Analyzer, registry: Registry) -> str | None:
    try:
        return registry.spec_of(analyzer)
    except UsageError:
        return None


def _sample_texts(snapshot: Snapshot, longest: int) -> Iterator[str]:
    docs = np.flatnonzero(snapshot.lengths if snapshot.live is None else snapshot.lengths * snapshot.live)
    for number in docs[:: len(docs) // SAMPLED_DOCUMENTS + 1].tolist():
        document = snapshot.document(number)
        texts = [text for text in (document.text, *document.fields.values()) if text and isinstance(text, str)]
        for text in texts[:2]:
            yield text if len(text) <= longest else text[:longest].rsplit(" ", 1)[0]


def restore(saved: dict[str, Any], given: Analyzer | None, registry: Registry, folder: Path) -> Analyzer:
    """The analyzer to search with, once it has shown that it makes the terms that the index holds."""
    spec = saved["spec"]
    analyzer = _create(spec, registry, folder) if given is None else given
    if given is not None and spec is not None and (other := _spec(given, registry)) not in (None, spec):
        raise UsageError(f"the index in {folder} was built with the analyzer {spec!r}, not {other!r}")
    for text, terms in saved["samples"]:
        if (now := list(analyzer.terms(text))) != terms:
            same = next((row for row, pair in enumerate(zip(terms, now, strict=False)) if pair[0] != pair[1]), None)
            start = min(len(terms), len(now)) if same is None else same
            raise DataError(
                f"the analyzer is not the one that built the index in {folder}: in {text[:40]!r} it gives "
                f"{now[start : start + 3]} where the index has {terms[start : start + 3]}; "
                "use the same analyzer and release, or index the documents again"
            )
    return analyzer


def _create(spec: str | None, registry: Registry, folder: Path) -> Analyzer:
    if spec is None:
        raise UsageError(
            f"the index in {folder} was built with a function or an analyzer that no plugin supplies; "
            "give it again: Index.open(folder, analyzer=...)"
        )
    try:
        analyzer: Analyzer = registry.create("analyzer", spec)
    except LexiplugError as error:
        raise type(error)(f"the index in {folder} needs the analyzer {spec!r}: {error}") from None
    return analyzer
