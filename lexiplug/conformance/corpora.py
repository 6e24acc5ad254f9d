"""The documents that laws are tested on. Each has a `title` field, and a `group` of 0, 1 or 2 in its metadata."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any, Self

import attrs
import numpy as np

from lexiplug.arrays import Mask
from lexiplug.documents import Document
from lexiplug.engine.queries import QueryLike
from lexiplug.execution.numpy_executor import SMALL_CORPUS
from lexiplug.index.index import Index
from lexiplug.index.store import Snapshot

WORDS = ("plum", "fig", "oat", "kiwi", "moss")
ABSENT = "zinc"
"""A word that no document holds."""
LARGE_WORDS = (*WORDS, *(f"w{rank}" for rank in range(len(WORDS), 2_000)))
"""The vocabulary of the large corpus, from the most frequent word to the least."""


@attrs.frozen(eq=False, repr=False)
class Corpus:
    documents: Sequence[Document]
    label: str = ""
    """What a failure prints in place of documents that are too many to read."""
    deleted: Sequence[Document] = ()
    """Added before the others and then deleted, which leaves holes in the numbering."""

    @classmethod
    def of(cls, texts: Iterable[str | tuple[str, str]], label: str = "") -> Self:
        """From bodies, or pairs of body and title. Ids do not follow the order of adding, so ties test something."""
        pairs = [(text, "") if isinstance(text, str) else text for text in texts]
        return cls(
            [
                Document(f"d{number ^ 1}", body, {"title": title}, {"group": number % 3})
                for number, (body, title) in enumerate(pairs)
            ],
            label,
        )

    @functools.cached_property
    def index(self) -> Index:
        """Shared between cases, so a law that writes takes a `new_index`."""
        return self.new_index()

    def new_index(self) -> Index:
        index = Index(cache_bytes=1 << 25)
        index.add([*self.deleted, *self.documents])
        if self.deleted:
            index.delete([str(document.id) for document in self.deleted])
        return index

    def __repr__(self) -> str:
        return self.label or "\n".join(map(_shown, self.documents)) or "no documents"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        # Hypothesis would otherwise write out every document of the large corpus.
        printer.text(repr(self))


def _shown(document: Document) -> str:
    fields = "".join(f", {name} {content!r}" for name, content in document.fields.items() if content)
    return f"{document.id} {document.text!r}{fields}"


def words_of(document: Document) -> list[str]:
    """The terms of one of the kit's documents, found without an analyzer."""
    return [word for content in (document.text, *document.fields.values()) for word in str(content).split()]


MIXED = Corpus.of(
    [
        ("plum fig plum oat kiwi plum moss moss fig", "plum oat"),
        "plum",
        "",
        ("", "fig"),
        ("oat kiwi", "moss"),
        "plum moss moss moss moss moss moss moss moss moss moss fig",
        "fig plum",
        "fig plum",
    ]
)
"""A little of everything: repeats, titles, a tie, an empty document, and some without the first words."""

EDGES = (
    MIXED,
    Corpus.of(["plum"]),
    Corpus.of(["", ""]),
    Corpus.of([("", "plum"), ("", "plum fig")]),
    Corpus.of(["plum " * 20_000, "plum", "fig"], "d1 'plum' 20,000 times\nd0 'plum'\nd3 'fig'"),
)


@functools.cache
def large_corpus() -> Corpus:
    """Large enough that every executor prunes, with Zipf's word frequencies, many ties and some deletions."""
    random = np.random.default_rng(0)
    size = SMALL_CORPUS + 4_000
    lengths = random.geometric(0.15, size) - 1
    shares = 1 / np.arange(1, len(LARGE_WORDS) + 1)
    words = np.array(LARGE_WORDS, object)[random.choice(len(shares), lengths.sum(), p=shares / shares.sum())].tolist()
    ends = lengths.cumsum().tolist()
    texts = (words[start:end] for start, end in zip([0, *ends], ends, strict=False))
    pairs = ((" ".join(text[len(text) // 5 :]), " ".join(text[: len(text) // 5])) for text in texts)
    documents = Corpus.of(pairs).documents
    label = f"the {size - 100:,} documents of lexiplug.conformance.corpora.large_corpus()"
    return Corpus(documents[100:], label, deleted=documents[:100])


LARGE_SEARCHES: tuple[tuple[QueryLike, int, int], ...] = (
    ("plum w40 w700", 1, 1),
    ("fig oat w12 w12 w90", 10, 1),
    ("plum fig kiwi w8 w25 w300 w1500", 10, 3),
    ({"w30": 2.0, "moss": 0.5, "plum": -1.0}, 100, 1),
)
"""A query, k and a stride for `allowing`."""


def allowing(snapshot: Snapshot, stride: int) -> Mask | None:
    """A filter that allows one document in `stride`."""
    return None if stride == 1 else np.arange(len(snapshot.lengths)) % stride == 0
