"""Rewrites text so that every side's own analyzer finds the same terms in it."""

import re
import unicodedata
from collections.abc import Sequence

import Stemmer

ANALYSES = ("kept", "stemmed")
WORD = re.compile("[A-Za-z0-9]+")
# Lucene's English list, which all the sides have built in.
STOP_WORDS = frozenset(
    re.findall(
        WORD,
        "a an and are as at be but by for if in into is it no not of on or such that the their "
        "then there these they this to was will with",
    )
)

_ACCENT = re.compile("[\u0300-\u036f]")
# PISA's tokenizer joins words across an apostrophe, and across the dots of "e.g.".
_DISPUTED_CHARACTER = re.compile(r"[^ -~]|'|\.(?=[A-Za-z])")


def common_text(texts: Sequence[str], analysis: str) -> list[str]:
    """The texts without what analyzers dispute. Case, stop words and most punctuation stay."""
    plain = [_DISPUTED_CHARACTER.sub(" ", _unaccented(text)) for text in texts]
    if analysis == "kept":
        return plain
    disputed = _disputed_words({word for text in plain for word in WORD.findall(text.lower())})
    return [
        text
        if disputed.isdisjoint(WORD.findall(text.lower()))
        else WORD.sub(lambda word: "" if word[0].lower() in disputed else word[0], text)
        for text in plain
    ]


def words(text: str, analysis: str) -> list[str]:
    """The words of a common text that become terms, not yet stemmed."""
    found: list[str] = WORD.findall(text.lower())
    return found if analysis == "kept" else [word for word in found if word not in STOP_WORDS]


def stems(found: Sequence[str], analysis: str) -> list[str]:
    return list(found if analysis == "kept" else Stemmer.Stemmer("english", 0).stemWords(found))


def _unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def _disputed_words(vocabulary: set[str]) -> set[str]:
    """The sides carry different releases of Snowball, and PISA drops stop words after stemming."""
    from lexiplug_benchmarks.sides import pisa_side, tantivy_side

    found = sorted(vocabulary - STOP_WORDS)
    by_side = (stems(found, "stemmed"), tantivy_side.stems(found), pisa_side.stems(found))
    return {
        word
        for word, snowball, rust, pisa in zip(found, *by_side, strict=True)
        if not snowball == rust == pisa or snowball in STOP_WORDS
    }
