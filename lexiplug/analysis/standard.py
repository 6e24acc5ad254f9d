"""The standard analyzer: Unicode words, folded, with no stemming and no stop words."""

import operator
from collections.abc import Iterator, Sequence
from typing import ClassVar

import attrs

from lexiplug.analysis import ideographs, unicode
from lexiplug.analysis.analyzer import Analyzer, Token
from lexiplug.analysis.chunks import separator_table
from lexiplug.analysis.words import Spelled, WordAnalyzer
from lexiplug.plugging.parameters import parameter

_ASCII = bytes(range(128))
_SEPARATORS = "".join(character for character in _ASCII.decode() if not character.isalnum())
_BULK_CHARACTERS = 400
_TABLE = separator_table(_SEPARATORS)


@attrs.frozen
class StandardAnalyzer(WordAnalyzer):
    """Runs of letters, digits and marks, in NFKC, case folded, with Latin and Greek accents removed.

    Scripts written without spaces give each character and, at the same position, its pair with the next.
    Subclass it and extend `refine` to add stemming or stop words.
    """

    separators: ClassVar[str] = _SEPARATORS
    keeps_accents: ClassVar[bool] = False
    """Whether words reach `refine` with their accents, for a stemmer that reads them."""

    min_length: int = parameter(1, low=1)

    def __init_subclass__(cls) -> None:
        # The fast routes know only this class's words, so a subclass that finds its own goes through `tokens`.
        if not {"split", "tokens"}.isdisjoint(vars(cls)):
            for route in {"find", "scan", "terms"} - vars(cls).keys():
                setattr(cls, route, getattr(Analyzer, route))

    @staticmethod
    def without_accents(word: str) -> str:
        """The word with no marks on its Latin and Greek letters."""
        return word if word.isascii() else unicode.without_accents(word)

    def split(self, text: str) -> Iterator[Token]:
        position = 0
        for run in unicode.runs(text):
            start, end = run.span()
            if run.lastindex == 1:
                for word in unicode.fold(run[0], self.keeps_accents):
                    yield Token(word, position, start, end)
                    position += 1
                continue
            characters, folded = unicode.characters(run[0])
            for row, character in enumerate(characters):
                yield Token(folded[row], position, start, end := start + len(character))
                if row + 1 < len(characters):
                    yield Token(folded[row] + folded[row + 1], position, start, end + len(characters[row + 1]))
                position, start = position + 1, end

    def split_chunk(self, chunk: str) -> tuple[list[str], Sequence[int]]:
        words: list[str] = []
        steps = bytearray()
        for spaced, unspaced in unicode.patterns().run.findall(chunk):
            if spaced:
                words += (found := unicode.fold(spaced, self.keeps_accents))
                steps += b"\1" * len(found)
                continue
            _, folded = unicode.characters(unspaced)
            both = [""] * (2 * len(folded) - 1)
            both[::2], both[1::2] = folded, map(operator.add, folded, folded[1:])
            words += both
            steps += b"\1\0" * (len(folded) - 1) + b"\1"
        return words, steps

    def _spell_out(self, chunks: list[str]) -> Spelled | None:
        return ideographs.spell_out(chunks) if sum(map(len, chunks)) > _BULK_CHARACTERS else None

    def refine(self, words: list[str]) -> Sequence[str | None]:
        shortest = self.min_length
        if shortest == 1:
            return words
        return [word if len(word) >= shortest or unicode.is_unspaced(word) else None for word in words]

    def terms(self, text: str) -> list[str]:
        text = self.prepare(text)
        # Most text that is not ASCII only has typographic punctuation, which becomes "?" here.
        if text.isascii() or not unicode.joins_words(text.encode("utf-8", "ignore").translate(None, _ASCII).decode()):
            words = text.encode("ascii", "replace").translate(_TABLE).decode().split()
        else:
            words = []
            for chunk in text.encode("utf-8", "replace").translate(_TABLE).decode().split():
                words += (chunk,) if chunk.isascii() else self.split_chunk(chunk)[0]
        terms = self.refine(words)
        return words if terms is words else list(filter(None, terms))
