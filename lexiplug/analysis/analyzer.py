"""The analyzer contract."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Sequence, Sized
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np

from lexiplug.arrays import Ints
from lexiplug.errors import PluginError
from lexiplug.plugging.component import Component

BLOCK_CHARACTERS = 1 << 18
"""How much text is analyzed at a time: enough to hide numpy's call overhead, little enough to stay in cache."""


class Token(NamedTuple):
    term: str
    position: int
    start: int
    end: int
    """`text[start:end]` is what the term was made from."""


Match: TypeAlias = tuple[str, int, int]
"""A token's term, start and end."""


class Vocabulary(dict[str, int]):
    """Numbers terms in order of first sight."""

    def number(self, terms: Sequence[str]) -> Ints:
        sizes = map(len, itertools.repeat(self))
        return np.fromiter(map(self.setdefault, terms, sizes), np.int32, len(terms))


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

    def find(self, text: str, terms: Container[str]) -> list[Match]:
        """Where `tokens` has any of these terms, for a snippet."""
        return matches_among(self.tokens(text), terms)

    def scan(self, texts: Sequence[str], vocabulary: Vocabulary) -> Iterator[TokenBlock]:
        """The terms and positions of `tokens` for many texts, in order, for indexing."""
        for rows in in_blocks(lengths_of(texts)):
            analyzed = list(map(self.tokens, texts[rows]))
            tokens, counts = list(itertools.chain.from_iterable(analyzed)), lengths_of(analyzed)
            positions = np.array([token.position for token in tokens], np.int32)
            falls = (positions[1:] < positions[:-1]) & (count_up(counts)[1:] > 0)
            if falls.any() or (positions < 0).any():
                raise PluginError(f"{type(self).__name__}.tokens gave positions that fall or are negative")
            yield TokenBlock(vocabulary.number([token.term for token in tokens]), positions, counts)


def matches_among(tokens: Iterable[Token], terms: Container[str]) -> list[Match]:
    return [(term, start, end) for term, _, start, end in tokens if term in terms and end > start]


def given_block(texts: Sequence[Sequence[str]], vocabulary: Vocabulary) -> TokenBlock:
    """Ready-made terms, at positions 0, 1, 2 and so on."""
    counts = lengths_of(texts)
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


def lengths_of(items: Sequence[Sized]) -> Ints:
    return np.fromiter(map(len, items), np.int64, len(items))


def in_blocks(lengths: Ints) -> Iterator[slice]:
    """Consecutive texts, given their lengths: about `BLOCK_CHARACTERS` at a time, or one that is longer."""
    ends = (lengths + 1).cumsum()
    start = 0
    while start < len(ends):
        limit = (ends[start - 1] if start else 0) + BLOCK_CHARACTERS
        stop = max(start + 1, int(ends.searchsorted(limit)))
        yield slice(start, stop)
        start = stop
