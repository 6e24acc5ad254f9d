"""The standard analyzer: Unicode words, folded, with no stemming and no stop words."""

import functools
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import attrs

from lexiplug.analysis.analyzer import Token
from lexiplug.analysis.words import WordAnalyzer, byte_table
from lexiplug.plugging.parameters import parameter

if TYPE_CHECKING:
    from regex import Pattern

_SEPARATORS = "".join(character for character in map(chr, range(128)) if not character.isalnum())
_TABLE = byte_table(_SEPARATORS)


class _Patterns(NamedTuple):
    run: "Pattern[str]"
    word: "Pattern[str]"
    selectors: "Pattern[str]"
    accents: "Pattern[str]"
    unspaced: "Pattern[str]"


@functools.cache
def _patterns() -> _Patterns:
    import regex  # Slow to import, and ASCII text never needs it.

    scripts = "".join(rf"\p{{sc={name}}}" for name in ("Han", "Hira", "Kana", "Thai", "Laoo", "Khmr", "Mymr"))
    # The Japanese length and closing marks belong to no one script; the half-width voicing marks count as letters.
    unspaced = rf"[[{scripts}\u30fc\uff70\u3006]&&[\p{{L}}\p{{Nl}}]]"
    spaced = rf"[[\p{{L}}\p{{N}}]--{unspaced}]"
    sources = (
        rf"{spaced}[{spaced}\p{{M}}]*|({unspaced}[\p{{M}}\uff9e\uff9f]*)+",
        r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*",
        r"\p{Variation_Selector}",
        r"(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+",
        unspaced,
    )
    return _Patterns(*(regex.compile(source, regex.V1) for source in sources))


def _without_accents(word: str) -> str:
    return unicodedata.normalize("NFC", _patterns().accents.sub("", unicodedata.normalize("NFD", word)))


@functools.lru_cache(maxsize=1 << 14)
def _fold(word: str, keeps_accents: bool) -> tuple[str, ...]:
    folded = unicodedata.normalize("NFKC", word).casefold()
    folded = unicodedata.normalize("NFKC", _patterns().selectors.sub("", folded))
    # Folding can uncover separators: "½" becomes "1⁄2".
    return tuple(_patterns().word.findall(folded if keeps_accents else _without_accents(folded)))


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

    @staticmethod
    def without_accents(word: str) -> str:
        """The word with no marks on its Latin and Greek letters."""
        return word if word.isascii() else _without_accents(word)

    def _folded(self, word: str) -> Sequence[str]:
        if word.isascii():
            return (word.lower(),)
        return (_fold if len(word) < 40 else _fold.__wrapped__)(word, self.keeps_accents)

    def split(self, text: str) -> Iterator[Token]:
        position = 0
        for match in _patterns().run.finditer(text):
            if match.lastindex is None:
                for word in self._folded(match[0]):
                    yield Token(word, position, *match.span())
                    position += 1
                continue
            characters, spans = ["".join(self._folded(one)) for one in match.captures(1)], match.spans(1)
            for row, (start, end) in enumerate(spans):
                yield Token(characters[row], position, start, end)
                if row + 1 < len(spans):
                    yield Token(characters[row] + characters[row + 1], position, start, spans[row + 1][1])
                position += 1

    def refine(self, words: list[str]) -> Sequence[str | None]:
        shortest = self.min_length
        if shortest == 1:
            return words
        return [word if len(word) >= shortest or _is_unspaced(word) else None for word in words]

    def terms(self, text: str) -> list[str]:
        text = self.prepare(text)
        words = text.encode("utf-8", "surrogatepass").translate(_TABLE).decode("utf-8", "surrogatepass")
        if words.isascii():
            chunks = words.split()
        else:
            chunks = []
            for chunk in words.split():
                chunks += (chunk,) if chunk.isascii() else [token.term for token in self.split(chunk)]
        terms = self.refine(chunks)
        return chunks if terms is chunks else list(filter(None, terms))


def _is_unspaced(word: str) -> bool:
    return not word.isascii() and _patterns().unspaced.match(word) is not None
