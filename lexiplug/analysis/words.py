"""Analyzers that find words and then treat each word alone, which lets a corpus be analyzed in bulk."""

import functools
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

import numpy as np

from lexiplug.analysis.analyzer import Analyzer, Token, TokenBlock, Vocabulary, in_blocks
from lexiplug.analysis.chunks import ChunkNumberer, separator_table
from lexiplug.arrays import Ints, offsets_of, ranges

_PLAIN_LENGTH = 64
_DROPPED, _COMPOUND = -1, -2


class WordAnalyzer(Analyzer):
    """Three steps: `prepare` the text, `split` it into words, `refine` the words into terms.

    Text repeats, so indexing cuts it at `separators` and runs the last two steps once for each distinct chunk.
    That is sound if `split` ignores the case of ASCII letters, looks past no separator, and gives a short chunk of
    ASCII letters and digits as one lower-case word.
    """

    __slots__ = ()

    separators: ClassVar[str] = " \t\n\r\v\f"
    """ASCII characters that no word holds. White space and NUL always count."""

    def prepare(self, text: str) -> str:
        """Rewrite the text, keeping its length so that offsets hold."""
        return text

    @abstractmethod
    def split(self, text: str) -> Iterable[Token]:
        """The words of a text, at positions 0, 1, 2 and so on. Words may share a position."""

    def refine(self, words: list[str]) -> Sequence[str | None]:
        """The term for each word, or None to drop it. A dropped word keeps its position."""
        return words

    def tokens(self, text: str) -> list[Token]:
        words = list(self.split(self.prepare(text)))
        terms = self.refine([word.term for word in words])
        return [Token(term, *word[1:]) for term, word in zip(terms, words, strict=True) if term]

    def scan(self, texts: Sequence[str], vocabulary: Vocabulary) -> Iterator[TokenBlock]:
        numberer = ChunkNumberer(byte_table(self.separators), sum(map(len, texts)))
        chunks = _Chunks(self, vocabulary)
        prepares = type(self).prepare is not WordAnalyzer.prepare
        for block in in_blocks(texts):
            numbers, counts, fresh = numberer.number(list(map(self.prepare, block)) if prepares else block)
            chunks.analyze(fresh)
            yield chunks.expand(numbers, counts)


@functools.cache
def byte_table(separators: str) -> bytes:
    return separator_table(separators + WordAnalyzer.separators + "\0")


class _Growing:
    """An array that is appended to."""

    def __init__(self) -> None:
        self.values = np.empty(64, np.int32)
        self.size = 0

    def extend(self, more: Ints | list[int]) -> None:
        start, self.size = self.size, self.size + len(more)
        if self.size > len(self.values):
            self.values = np.concatenate([self.values[:start], np.empty(2 * self.size - start, np.int32)])
        self.values[start : self.size] = more


class _Chunks:
    """What each distinct chunk analyzes to.

    Most chunks are one word, and `codes` holds its term's number or `_DROPPED`. The i-th other chunk has the code
    `_COMPOUND - i`: it takes `spans[i]` positions, and its `sizes[i]` words start at `firsts[i]` of `terms`.
    """

    def __init__(self, analyzer: WordAnalyzer, vocabulary: Vocabulary) -> None:
        self.analyzer, self.vocabulary = analyzer, vocabulary
        self.codes, self.firsts, self.sizes, self.spans, self.terms, self.places = (_Growing() for _ in range(6))

    def analyze(self, chunks: list[str]) -> None:
        compounds: dict[int, list[Token]] = {}
        for row, chunk in enumerate(chunks):
            if not (chunk.isascii() and chunk.isalnum() and len(chunk) < _PLAIN_LENGTH):
                words = list(self.analyzer.split(chunk))
                if len(words) == 1:
                    chunks[row] = words[0].term
                else:
                    compounds[row] = words
        if not compounds:
            self.codes.extend(self._number(chunks))
            return
        codes = np.full(len(chunks), _COMPOUND, np.int32)
        codes[list(compounds)] -= np.arange(self.sizes.size, self.sizes.size + len(compounds), dtype=np.int32)
        single = [row for row in range(len(chunks)) if row not in compounds]
        codes[single] = self._number([chunks[row] for row in single])
        self.codes.extend(codes)
        sizes = np.array([len(words) for words in compounds.values()])
        self.sizes.extend(sizes)
        self.firsts.extend(offsets_of(sizes)[:-1] + self.terms.size)
        self.spans.extend([words[-1].position + 1 if words else 0 for words in compounds.values()])
        self.terms.extend(self._number([word.term for words in compounds.values() for word in words]))
        self.places.extend([word.position for words in compounds.values() for word in words])

    def _number(self, words: list[str]) -> list[int]:
        vocabulary = self.vocabulary
        number = vocabulary.setdefault
        return [number(term, len(vocabulary)) if term else _DROPPED for term in self.analyzer.refine(words)]

    def expand(self, numbers: Ints, counts: Ints) -> TokenBlock:
        terms: Ints = self.codes.values.take(numbers)
        bounds: Ints = offsets_of(counts)
        lowest = terms.min(initial=0)
        if lowest <= _COMPOUND:
            terms, positions, bounds = self._expand_compounds(terms, counts, bounds)
        else:
            positions = np.arange(len(terms), dtype=np.int32) - bounds[:-1].astype(np.int32).repeat(counts)
        if lowest < 0:
            kept = np.flatnonzero(terms >= 0)
            terms, positions, bounds = terms[kept], positions[kept], kept.searchsorted(bounds)
        return TokenBlock(terms, positions, bounds[1:] - bounds[:-1])

    def _expand_compounds(self, codes: Ints, counts: Ints, bounds: Ints) -> tuple[Ints, Ints, Ints]:
        rows = np.flatnonzero(codes <= _COMPOUND)
        compounds = _COMPOUND - codes[rows]
        sizes, spans = np.ones((2, len(codes)), np.int64)
        sizes[rows], spans[rows] = self.sizes.values[compounds], self.spans.values[compounds]
        firsts, places = offsets_of(sizes), offsets_of(spans)
        terms = codes.repeat(sizes)
        positions = (places[:-1] - places[bounds[:-1]].repeat(counts)).astype(np.int32).repeat(sizes)
        source, target = ranges(self.firsts.values[compounds], sizes[rows]), ranges(firsts[rows], sizes[rows])
        terms[target] = self.terms.values[source]
        positions[target] += self.places.values[source]
        return terms, positions, firsts[bounds]
