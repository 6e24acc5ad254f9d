"""Words by the rules of UAX #29, "Unicode Text Segmentation", with Lucene's choice of which segments to keep."""

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regex import Pattern

LONGEST_WORD = 255
"""Lucene looks no further ahead, so it cuts a longer word into pieces."""

# Skin tones joined the class Extend only after Unicode 9, which Lucene 8 follows.
_CLINGING = r"[[\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}]--\p{Emoji_Modifier}]"
_TAIL = f"{_CLINGING}*+"
_QUOTES = r"\p{WB=MidNumLet}\p{WB=Single_Quote}"


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    pattern, done = _pattern(), 0
    while done < len(text):
        # Searching a window at a time keeps the time linear on one endless word.
        found = pattern.search(text, done, done + 2 * LONGEST_WORD)
        if found is None or found.start() > done + LONGEST_WORD:
            done += LONGEST_WORD
        elif word := pattern.match(text, found.start(), found.start() + LONGEST_WORD):
            yield word.span()
            done = word.end()
        else:
            done = found.start() + 1


def _one(classes: str) -> str:
    """A character with the marks that cling to it (rule WB4)."""
    return f"(?:[{classes}]{_TAIL})"


def _word() -> str:
    """Rules WB5 to WB13b."""
    letter, hebrew = _one(r"\p{WB=ALetter}\p{WB=Hebrew_Letter}"), _one(r"\p{WB=Hebrew_Letter}")
    digit, katakana, joiner = _one(r"\p{WB=Numeric}"), _one(r"\p{WB=Katakana}"), _one(r"\p{WB=ExtendNumLet}")
    in_word, in_number = _one(rf"\p{{WB=MidLetter}}{_QUOTES}"), _one(rf"\p{{WB=MidNum}}{_QUOTES}")
    quoted = rf"""{hebrew}(?:'{_TAIL}|"{_TAIL}(?={hebrew}))"""
    run = rf"(?:{katakana}++|(?:{quoted}|{letter}(?:{in_word}(?={letter}))?|{digit}(?:{in_number}(?={digit}))?)++)"
    return rf"{joiner}*+{run}(?:{joiner}++{run})*+{joiner}*+"


def _emoji() -> str:
    """Flags, keycaps, and pictures with their modifiers, joined or alone."""
    tail = rf"[{_CLINGING}--[\ufe0e\ufe0f]]*+"
    toned = rf"(?:\p{{Emoji_Modifier_Base}}{tail})?\p{{Emoji_Modifier}}{tail}"
    picture = rf"(?:{toned}|\p{{Extended_Pictographic}}{tail}\ufe0f?)"
    flag = _one(r"\p{Regional_Indicator}") + "{2}"
    return rf"{flag}|[#*]\ufe0f?\u20e3{tail}|(?:\u200d++(?!{toned}))?{picture}(?:(?:\u200d|(?<=\u200d)){picture})*+"


@functools.cache
def _pattern() -> "Pattern[str]":
    import regex  # Slow to import.

    # Lucene keeps a run of Thai, Lao, Khmer or Myanmar whole, and gives Chinese and hiragana one character at a time.
    unspaced, single = _one(r"\p{Line_Break=SA}"), _one(r"\p{sc=Han}\p{sc=Hiragana}")
    return regex.compile(rf"{_word()}|{_emoji()}|{unspaced}++|{single}", regex.V1)
