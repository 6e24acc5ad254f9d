"""Stores of a corpus, and what a snapshot of them should say."""

import contextlib
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs
from hypothesis.strategies import SearchStrategy

from lexiplug.analysis.analyzer import Analyzer, Token
from lexiplug.conformance import strategies
from lexiplug.conformance.corpora import ABSENT, EDGES, WORDS, Corpus
from lexiplug.conformance.laws import Case, Target
from lexiplug.documents import BODY, Document
from lexiplug.index.store import Store

_PROSE = Corpus.of([("Plum, PLUM; the plum's café.", "Żółw"), ('"fig" OR oat* -- 100% \'; 绿茶', "猫 🐈")])


def corpora(target: Target) -> Mapping[str, SearchStrategy[Any]]:
    return {"corpus": strategies.corpora()}


def edge_corpora(target: Target) -> Iterator[Case]:
    return ({"corpus": corpus} for corpus in (Corpus([]), *EDGES, _PROSE))


def fitted(target: Target, corpus: Corpus) -> list[Document]:
    """Without the titles, for a store that keeps no fields."""
    keeps_fields = "fields" in target.cls.abilities
    return [document if keeps_fields else attrs.evolve(document, fields={}) for document in corpus.documents]


@contextlib.contextmanager
def store_of(target: Target, documents: Sequence[Document]) -> Iterator[Store]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        store = target.cls.from_documents(documents, Path(folder))
        with store if isinstance(store, contextlib.AbstractContextManager) else contextlib.nullcontext():
            yield store


class Truth:
    """The tokens of each document, by id and then by field."""

    def __init__(self, documents: Sequence[Document], analyzer: Analyzer) -> None:
        self.tokens: dict[str, dict[str, list[Token]]] = {
            str(document.id): {
                field: analyzer.tokens(str(text)) for field, text in {BODY: document.text, **document.fields}.items()
            }
            for document in documents
        }
        found = {token.term for fields in self.tokens.values() for tokens in fields.values() for token in tokens}
        self.terms = sorted({*found, *WORDS, ABSENT})
        """Those that the documents hold, and some that they do not."""

    def counts(self, term: str | None = None, field: str | None = None) -> dict[str, int]:
        """Each document's occurrences of one term or of any, in one field or in all."""
        return {
            name: sum(term in (None, token.term) for key in fields if field in (None, key) for token in fields[key])
            for name, fields in self.tokens.items()
        }

    def holders(self, term: str | None = None, field: str | None = None) -> dict[str, int]:
        """`counts` without the zeros."""
        return {name: count for name, count in self.counts(term, field).items() if count}
