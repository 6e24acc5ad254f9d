"""Analyzers that find words and then treat each word alone, which lets a corpus be analyzed in bulk."""

import functools
import itertools
from abc import abstractmethod
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from lexiplug.analysis.analyzer import (
    Analyzer,
    Match,
    Token,
    TokenBlock,
    Vocabulary,
    count_up,
    in_blocks,
    lengths_of,
    matches_among,
)
from lexiplug.analysis.chunks import ChunkNumberer, Growing, separator_table
from lexiplug.arrays import Ints, Mask, offsets_of, ranges

_PLAIN_LENGTH = 64
_DROPPED, _COMPOUND = -1, -2


class Spelled(NamedTuple):
    """What `split_chunk` gives for each of the `chosen` chunks, end to end, with the words as one spaced text."""

    chosen: Mask
    text: str
    steps: Ints
    counts: Ints


class WordAnalyzer(Analyzer):
    """Three steps: `prepare` the text, `split` it into words, `refine` the words into terms.

    Text repeats, so `scan` and `find` cut it at `separators` and run the last two steps once for each distinct chunk.
    That is sound if `split` ignores the case of ASCII letters, looks past no separator, and gives a short chunk of
    ASCII letters and digits as one lower-case word.
    """

    __slots__ = ()

    separators: ClassVar[str] = ""
    """ASCII characters that no word holds. White space and NUL always count."""

    def prepare(self, text: str) -> str:
        """Rewrite the text, keeping its length so that offsets hold."""
        return text

    @abstractmethod
    def split(self, text: str) -> Iterable[Token]:
        """The words of a text, at positions 0, 1, 2 and so on. Words may share a position."""

    def split_chunk(self, chunk: str) -> tuple[list[str], Sequence[int]]:
        """The words of `split`, and how far each one's position is past the last. It need find no offsets."""
        words = list(self.split(chunk))
        steps = itertools.pairwise([-1, *(word.position for word in words)])
        return [word.term for word in words], [after - before for before, after in steps]

    def _spell_out(self, chunks: list[str]) -> Spelled | None:
        return None

    def refine(self, words: list[str]) -> Sequence[str | None]:
        """The term for each word, or None to drop it. A dropped word keeps its position."""
        return words

    def tokens(self, text: str) -> list[Token]:
        return self._refined(list(self.split(self.prepare(text))))

    def chunk_terms(self, chunk: str) -> list[str]:
        """The terms of what stands between two separators of a prepared text, with its ASCII letters lowered."""
        return [*filter(None, self.refine(self.split_chunk(chunk)[0] if _odd_rows([chunk]) else [chunk]))]

    def _refined(self, words: list[Token]) -> list[Token]:
        terms = self.refine([word.term for word in words])
        pairs = zip(terms, words, strict=True)
        return [word if term is word.term else Token(term, *word[1:]) for term, word in pairs if term]

    def find(self, text: str, terms: Container[str]) -> list[Match]:
        blanked = self.prepare(text).encode("utf-8", "surrogatepass").translate(separator_table(self.separators))
        chunks = blanked.decode("utf-8", "surrogatepass").split(" ")
        found = self._find_in_each(list(dict.fromkeys(filter(None, chunks))), terms)
        before = list(itertools.accumulate(map(len, chunks), initial=0))
        return [
            (term, before[row] + row + start, before[row] + row + end)
            for row in itertools.compress(itertools.count(), map(found.get, chunks))
            for term, start, end in found[chunks[row]]
        ]

    def _find_in_each(self, chunks: list[str], terms: Container[str]) -> dict[str, list[Match]]:
        odd = [chunks[row] for row in _odd_rows(chunks)]
        found = {chunk: matches_among(self._refined(list(self.split(chunk))), terms) for chunk in odd}
        plain = list(itertools.filterfalse(found.__contains__, chunks)) if found else chunks
        pairs = zip(plain, self.refine(plain), strict=True)
        return found | {word: [(term, 0, len(word))] for word, term in pairs if term and term in terms}

    def scan(self, texts: Sequence[str], vocabulary: Vocabulary) -> Iterator[TokenBlock]:
        lengths = lengths_of(texts)
        characters = int(lengths.sum())
        numberer, chunks = ChunkNumberer(self.separators, characters), _Chunks(self, vocabulary, characters)
        prepares = type(self).prepare is not WordAnalyzer.prepare
        for rows in in_blocks(lengths):
            block, sizes = texts[rows], lengths[rows]
            if prepares:
                sizes = lengths_of(block := list(map(self.prepare, block)))
            numbers, bounds, fresh = numberer.number(block, sizes)
            if fresh:
                chunks.analyze(fresh)
            yield chunks.expand(numbers, bounds)


def _odd_rows(chunks: list[str]) -> list[int]:
    """The places of the chunks that need `split`. Each of the others is one word as it stands."""
    joined = "".join(chunks)
    if joined.isascii() and joined.encode().isalnum() and max(map(len, chunks)) < _PLAIN_LENGTH:
        return []
    return [
        row
        for row, chunk in enumerate(chunks)
        if not (chunk.isascii() and chunk.isalnum() and len(chunk) < _PLAIN_LENGTH)
    ]


class _Chunks:
    """What each distinct chunk analyzes to.

    Most chunks are one word, and `codes` holds its term's number or `_DROPPED`. The i-th other chunk has the code
    `_COMPOUND - i`, and its `sizes[i]` words start at `firsts[i]` of `terms` and `steps`.
    """

    def __init__(self, analyzer: WordAnalyzer, vocabulary: Vocabulary, characters: int) -> None:
        self.analyzer, self.vocabulary, self.characters = analyzer, vocabulary, characters
        self.codes, self.firsts, self.sizes, self.terms, self.steps, self.spelled_codes = (Growing() for _ in range(6))

    def analyze(self, chunks: list[str]) -> None:
        """Give codes to the next chunks. Each that is one word is replaced by it in the list, and any other by ""."""
        codes = np.zeros(len(chunks), np.int32)
        if odd := _odd_rows(chunks):
            self._split(chunks, self._split_in_bulk(chunks, odd, codes), codes)
            chunks = list(filter(None, chunks))
        codes[codes == 0] = self._number(chunks)
        self.codes.extend(codes)

    def _split_in_bulk(self, chunks: list[str], rows: list[int], codes: Ints) -> list[int]:
        """Returns the rows that are left."""
        spelled = self.analyzer._spell_out([chunks[row] for row in rows])
        if spelled is None or not spelled.text:
            return rows
        numbers, _, fresh = self._spelled_numberer.number([spelled.text], lengths_of([spelled.text]))
        self.spelled_codes.extend(self._number(fresh))
        done = list(itertools.compress(rows, spelled.chosen))
        codes[done] = self._add_compounds(spelled.counts, self.spelled_codes.values.take(numbers), spelled.steps)
        for row in done:
            chunks[row] = ""
        return list(itertools.compress(rows, ~spelled.chosen))

    @functools.cached_property
    def _spelled_numberer(self) -> ChunkNumberer:
        return ChunkNumberer("", self.characters)

    def _split(self, chunks: list[str], rows: list[int], codes: Ints) -> None:
        sizes: dict[int, int] = {}
        words: list[str] = []
        steps: list[int] = []
        for row in rows:
            its_words, its_steps = self.analyzer.split_chunk(chunks[row])
            if len(its_words) == 1 and its_words[0]:
                chunks[row] = its_words[0]
            else:
                chunks[row], sizes[row] = "", len(its_words)
                words += its_words
                steps += its_steps
        if sizes:
            codes[list(sizes)] = self._add_compounds(np.array([*sizes.values()]), self._number(words), np.array(steps))

    def _add_compounds(self, sizes: Ints, terms: Ints, steps: Ints) -> Ints:
        codes = _COMPOUND - np.arange(self.sizes.size, self.sizes.size + len(sizes))
        self.sizes.extend(sizes)
        self.firsts.extend(offsets_of(sizes)[:-1] + self.terms.size)
        self.terms.extend(terms)
        self.steps.extend(steps)
        return codes

    def _number(self, words: list[str]) -> Ints:
        terms = self.analyzer.refine(words)
        kept = list(filter(None, terms))
        if len(kept) == len(words):
            return self.vocabulary.number(kept)
        codes = np.full(len(words), _DROPPED, np.int32)
        codes[np.fromiter(terms, np.bool_, len(words))] = self.vocabulary.number(kept)
        return codes

    def expand(self, numbers: Ints, bounds: Ints) -> TokenBlock:
        """From the chunks of texts, where text i has those from `bounds[i]`."""
        terms: Ints = self.codes.values.take(numbers)
        lowest = terms.min(initial=0)
        if lowest <= _COMPOUND:
            terms, positions, bounds = self._expand_compounds(terms, bounds)
            lowest = terms.min(initial=0)
        else:
            positions = count_up(bounds[1:] - bounds[:-1])
        if lowest < 0:
            kept = (terms >= 0).nonzero()[0]
            terms, positions, bounds = terms.take(kept), positions.take(kept), kept.searchsorted(bounds)
        return TokenBlock(terms, positions, bounds[1:] - bounds[:-1])

    def _expand_compounds(self, codes: Ints, bounds: Ints) -> tuple[Ints, Ints, Ints]:
        rows = (codes <= _COMPOUND).nonzero()[0]
        compounds = _COMPOUND - codes[rows]
        sizes = self.sizes.values[compounds]
        growth = offsets_of(sizes - 1)
        source, target = ranges(self.firsts.values[compounds], sizes), ranges(rows + growth[:-1], sizes)
        bounds = bounds + growth[rows.searchsorted(bounds)]

        single = np.ones(bounds[-1], np.bool_)
        single[target] = False
        terms = np.empty(len(single), np.int32)
        terms[single], terms[target] = codes[codes > _COMPOUND], self.terms.values[source]
        # The running total of the steps, less the total at which each text starts.
        totals = np.ones(len(single) + 1, np.int32)
        totals[target] = self.steps.values[source]
        totals.cumsum(out=totals)
        firsts = totals[bounds[:-1]]
        return terms, totals[:-1] - firsts.repeat(bounds[1:] - bounds[:-1]), bounds
