"""The analyzer contract."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from lexiplug.arrays import Ints
from lexiplug.plugging.component import Component

BLOCK_CHARACTERS = 1 << 19
"""How much text is analyzed at a time: enough to hide numpy's call overhead, little enough to stay in cache."""


class Token(NamedTuple):
    term: str
    position: int
    start: int
    end: int
    """`text[start:end]` is what the term was made from."""


class Vocabulary(dict[str, int]):
    """Numbers terms in order of first sight."""

    def __missing__(self, term: str) -> int:
        self[term] = number = len(self)
        return number

    def number(self, terms: Sequence[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, terms), np.int32, len(terms))


class TokenBlock(NamedTuple):
    """The tokens of consecutive texts, end to end."""

    terms: Ints
    positions: Ints
    counts: Ints
    """How many tokens each text has."""


class Analyzer(Component, ABC):
    """Turns text into terms. Only `tokens` is required; the other methods are faster ways to the same terms.

    An analyzer is called from many threads at once, and must give the same tokens for as long as an index lives.
    """

    __slots__ = ()
    kind: ClassVar[str] = "analyzer"

    @abstractmethod
    def tokens(self, text: str) -> list[Token]:
        """The tokens of a text. Positions never fall; they skip a dropped word, and terms may share one."""

    def terms(self, text: str) -> list[str]:
        """The terms of `tokens`, for a query."""
        return [token.term for token in self.tokens(text)]

    def scan(self, texts: Sequence[str], vocabulary: Vocabulary) -> Iterator[TokenBlock]:
        """The terms and positions of `tokens` for many texts, in order, for indexing."""
        for block in in_blocks(texts):
            yield token_block(map(self.tokens, block), vocabulary)


def token_block(texts: Iterable[Sequence[Token]], vocabulary: Vocabulary) -> TokenBlock:
    analyzed = list(texts)
    tokens = list(itertools.chain.from_iterable(analyzed))
    return TokenBlock(
        vocabulary.number([token.term for token in tokens]),
        np.array([token.position for token in tokens], np.int32),
        np.array([len(text) for text in analyzed], np.int64),
    )


def given_block(texts: Sequence[Sequence[str]], vocabulary: Vocabulary) -> TokenBlock:
    """Ready-made terms, at positions 0, 1, 2 and so on."""
    counts = np.fromiter(map(len, texts), np.int64, len(texts))
    return TokenBlock(vocabulary.number(list(itertools.chain.from_iterable(texts))), count_up(counts), counts)


def count_up(counts: Ints) -> Ints:
    """0, 1, 2 and so on within each run."""
    ends = counts.cumsum(dtype=np.int32)
    places: Ints = (counts.astype(np.int32) - ends).repeat(counts)
    places += np.arange(len(places), dtype=np.int32)
    return places


def given_tokens(terms: Iterable[str]) -> list[Token]:
    """Ready-made terms as tokens, with offsets into the terms joined by spaces."""
    tokens, start = [], 0
    for position, term in enumerate(terms):
        tokens.append(Token(term, position, start, start + len(term)))
        start += len(term) + 1
    return tokens


def in_blocks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    ends = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum()
    start = 0
    while start < len(texts):
        limit = (ends[start - 1] if start else 0) + BLOCK_CHARACTERS
        stop = max(start + 1, int(ends.searchsorted(limit)))
        yield texts[start:stop]
        start = stop
