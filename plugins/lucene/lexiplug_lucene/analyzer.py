"""Lucene's `EnglishAnalyzer`."""

import functools
import string
from collections.abc import Iterator, Sequence
from typing import ClassVar

import attrs

import lexiplug
from lexiplug_lucene.porter import stem
from lexiplug_lucene.words import word_spans

STOP_WORDS = frozenset(
    "a an and are as at be but by for if in into is it no not of on or such that the their then there these they "  # noqa: SIM905
    "this to was will with".split()
)
_POSSESSIVES = ("'s", "’s", "＇s")


@attrs.frozen
class LuceneEnglish(lexiplug.WordAnalyzer):
    """Unicode words without possessives, in lower case, less 33 stop words, stemmed by Porter's rules."""

    separators: ClassVar[str] = "".join(mark for mark in string.punctuation if mark not in "_.,:;'\"#*")

    def split(self, text: str) -> Iterator[lexiplug.Token]:
        for position, (start, end) in enumerate(word_spans(text)):
            yield lexiplug.Token(_lowered(text[start:end]), position, start, end)

    def refine(self, words: list[str]) -> Sequence[str | None]:
        return list(map(_term, words))


def _lowered(word: str) -> str:
    """Java lowers one character at a time, so İ stays one letter and Σ has no final form."""
    return word.replace("İ", "i").replace("Σ", "σ").lower()


@functools.lru_cache(maxsize=1 << 16)
def _term(word: str) -> str | None:
    if word.endswith(_POSSESSIVES):
        word = word[:-2]
    return None if word in STOP_WORDS else stem(word)
