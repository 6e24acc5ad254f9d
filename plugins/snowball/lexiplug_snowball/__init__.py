"""The standard analyzer followed by a Snowball stemmer: one analyzer for each language."""

import functools
import re
from collections.abc import Sequence
from typing import ClassVar

import attrs
import Stemmer

import lexiplug
from lexiplug_snowball.stemming import Memo, stem

ENGLISH_STOP_WORDS = (
    *("a", "an", "and", "are", "as", "at", "be", "but", "by", "for", "if", "in", "into", "is", "it", "no", "not"),
    *("of", "on", "or", "such", "that", "the", "their", "then", "there", "these", "they", "this", "to", "was"),
    *("will", "with"),
)
"""Lucene's list."""

# A pattern for each apostrophe, because one that starts with a literal is searched many times faster.
_POSSESSIVES = {mark: re.compile(rf"{mark}[sS](?<=\S..)(?![^\W_]|[\u0300-\u036f])") for mark in "'’＇"}
_BULK_WORDS = 1000


@attrs.frozen
class Snowball(lexiplug.StandardAnalyzer):
    """Drops `stop_words` and stems the rest. The stemmer sees a word's accents, which are then folded."""

    language: ClassVar[str]
    keeps_accents: ClassVar[bool] = True

    stop_words: tuple[str, ...] = lexiplug.parameter(())

    def refine(self, words: list[str]) -> Sequence[str | None]:
        # Many words that do not repeat are a corpus's vocabulary, which would only flush the memo.
        if len(words) > _BULK_WORDS and len(set(words[:_BULK_WORDS])) > 0.9 * _BULK_WORDS:
            return self._stemmed(words)
        return list(map(self._memo.__getitem__, words))

    def _stemmed(self, words: list[str]) -> list[str | None]:
        stop, plain = self._stop, self.without_accents
        pairs = zip(lexiplug.StandardAnalyzer.refine(self, words), stem(self.language, words), strict=True)
        return [None if not word or word in stop else plain(root or word) for word, root in pairs]

    @functools.cached_property
    def _stop(self) -> frozenset[str]:
        return frozenset(word.term for word in self.split(self.prepare(" ".join(self.stop_words))))

    @functools.cached_property
    def _memo(self) -> Memo:
        return Memo(self._stemmed)


@attrs.frozen
class English(Snowball):
    """English stems, without possessives and Lucene's 33 stop words."""

    language: ClassVar[str] = "english"
    keeps_accents: ClassVar[bool] = False

    stop_words: tuple[str, ...] = lexiplug.parameter(ENGLISH_STOP_WORDS)

    def prepare(self, text: str) -> str:
        for mark, possessive in _POSSESSIVES.items():
            if mark in text:
                text = possessive.sub("  ", text)
        return text


@attrs.frozen
class Turkish(Snowball):
    """Turkish stems, with I and İ lowered to ı and i."""

    language: ClassVar[str] = "turkish"

    def prepare(self, text: str) -> str:
        return text.replace("I\u0307", "i\u0307").replace("I", "ı").replace("İ", "i")


def _analyzer_for(language: str) -> type[Snowball]:
    name = language.title().replace("_", "")
    if name not in globals():  # A class is pickled by its name in this module.
        members = {"language": language, "__doc__": f"{name} stems.", "__module__": __name__, "__slots__": ()}
        globals()[name] = type(name, (Snowball,), members)
    found: type[Snowball] = globals()[name]
    return found


_ANALYZERS = {language.replace("_", "-"): _analyzer_for(language) for language in Stemmer.algorithms()}


@lexiplug.hookimpl
def lexiplug_analyzers() -> dict[str, type[Snowball]]:
    return _ANALYZERS
