"""PyStemmer, made safe for threads and for any word, and a bounded memory of its answers."""

import threading
from collections.abc import Callable, Sequence

import Stemmer

LONGEST_WORD = 100
"""A longer word is left whole: it is no word of any language, and some stemmers would take quadratic time on it."""
MEMO_WORDS = 1 << 16


class _Stemmers(threading.local):
    """A stemmer holds the word that it is working on, so each thread has its own."""

    def __init__(self) -> None:
        self.by_language: dict[str, Stemmer.Stemmer] = {}


_stemmers = _Stemmers()


def stem(language: str, words: list[str]) -> list[str]:
    """The stem of each word, or an empty string where there is none."""
    stemmers = _stemmers.by_language
    if language not in stemmers:
        stemmers[language] = Stemmer.Stemmer(language, 0)
    stems: list[str] = stemmers[language].stemWords([word if len(word) <= LONGEST_WORD else "" for word in words])
    return stems


class Memo(dict[str, str | None]):
    """The term for each word seen lately. A plain lookup, because a query's words are nearly all known."""

    def __init__(self, refine: Callable[[list[str]], Sequence[str | None]]) -> None:
        self._refine = refine

    def __missing__(self, word: str) -> str | None:
        (term,) = self._refine([word])
        if len(self) >= MEMO_WORDS:
            self.clear()
        if len(word) <= LONGEST_WORD:
            self[word] = term
        return term
