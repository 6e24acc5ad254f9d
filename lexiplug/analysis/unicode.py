"""The standard analyzer's Unicode rules: what makes a word, and how it is folded."""

import functools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from regex import Match, Pattern

_MOST_MARKS = 30
"""As in Unicode's stream-safe text. Normalizing a run of marks takes time quadratic in its length."""

_ASCII_RUN = re.compile("([A-Za-z0-9]+)")


class Patterns(NamedTuple):
    run: "Pattern[str]"
    """Group 1 is a word; group 2 is a stretch of a script written without spaces."""
    character: "Pattern[str]"
    unspaced: "Pattern[str]"
    word: "Pattern[str]"
    word_part: "Pattern[str]"
    selectors: "Pattern[str]"
    accents: "Pattern[str]"
    surplus_marks: "Pattern[str]"


@functools.cache
def patterns() -> Patterns:
    import regex  # Slow to import, and ASCII text never needs it.

    scripts = "".join(rf"\p{{sc={name}}}" for name in ("Han", "Hira", "Kana", "Thai", "Laoo", "Khmr", "Mymr"))
    # Symbols that fold to ideographs, and stand for them in much text taken from PDF files.
    radicals = r"\u2f00-\u2fd5"
    # The Japanese length and closing marks belong to no one script.
    unspaced = rf"[[{scripts}\u30fc\uff70\u3006]&&[\p{{L}}\p{{Nl}}{radicals}]]"
    spaced = rf"[[\p{{L}}\p{{N}}]--{unspaced}]"
    # With the letters that fold to marks: half-width voicing signs, and the Thai and Lao vowel AM.
    mark = r"[\p{M}\uff9e\uff9f\u0e33\u0eb3]"
    sources = (
        rf"({spaced}[{spaced}\p{{M}}]*)|({unspaced}[{unspaced}{mark}]*)",
        rf".(?:{mark}|(?<=[\u0e4d\u0ecd])[\u0e32\u0eb2])*",
        unspaced,
        r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*",
        rf"[\p{{L}}\p{{N}}\p{{M}}{radicals}]",
        r"\p{Variation_Selector}",
        r"(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+",
        rf"{mark}{{{_MOST_MARKS}}}\K{mark}+",
    )
    return Patterns(*(regex.compile(source, regex.V1) for source in sources))


def runs(text: str) -> "Iterator[re.Match[str] | Match[str]]":
    return (_ASCII_RUN if text.isascii() else patterns().run).finditer(text)


def joins_words(text: str) -> bool:
    """Whether any character can be part of a word."""
    return patterns().word_part.search(text) is not None


def is_unspaced(word: str) -> bool:
    return not word.isascii() and patterns().unspaced.match(word) is not None


def is_plain(run: str) -> bool:
    """Whether an unspaced run has no marks, and folds to itself."""
    return run.isalpha() and unicodedata.is_normalized("NFKC", run)


def characters(run: str) -> tuple[Sequence[str], Sequence[str]]:
    """The characters of an unspaced run, each with its marks: as they are written, and folded."""
    if is_plain(run):
        return run, list(run)
    found = patterns().character.findall(run)
    return found, ["".join(fold(character, False)) for character in found]


def fold(word: str, keeps_accents: bool) -> Sequence[str]:
    """Usually one word, but folding can uncover separators: "½" becomes "1⁄2"."""
    if word.isascii():
        return (word.lower(),)
    if len(word) <= _MOST_MARKS:
        return _fold(word, keeps_accents)
    return _fold.__wrapped__(patterns().surplus_marks.sub("", patterns().selectors.sub("", word)), keeps_accents)


@functools.lru_cache(maxsize=1 << 14)
def _fold(word: str, keeps_accents: bool) -> tuple[str, ...]:
    folded = unicodedata.normalize("NFKC", patterns().selectors.sub("", word)).casefold()
    folded = unicodedata.normalize("NFKC", folded)
    return tuple(patterns().word.findall(folded if keeps_accents else without_accents(folded)))


def without_accents(word: str) -> str:
    return unicodedata.normalize("NFC", patterns().accents.sub("", unicodedata.normalize("NFD", word)))
