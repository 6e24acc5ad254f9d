"""Porter's stemmer.

Porter, "An algorithm for suffix stripping", 1980. Lucene follows Porter's later programs, which differ from the paper
in three ways: a word of one or two letters is left alone, -bli (not only -abli) becomes -ble, and -logi becomes -log.
"""

from collections.abc import Mapping

_STEP_2 = {
    "ational": "ate",
    "tional": "tion",
    "enci": "ence",
    "anci": "ance",
    "izer": "ize",
    "bli": "ble",
    "alli": "al",
    "entli": "ent",
    "eli": "e",
    "ousli": "ous",
    "ization": "ize",
    "ation": "ate",
    "ator": "ate",
    "alism": "al",
    "iveness": "ive",
    "fulness": "ful",
    "ousness": "ous",
    "aliti": "al",
    "iviti": "ive",
    "biliti": "ble",
    "logi": "log",
}
_STEP_3 = {"icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ful": "", "ness": ""}
_STEP_4 = dict.fromkeys("al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize".split(), "")  # noqa: SIM905
_LONGEST_SUFFIX = 7


def stem(word: str) -> str:
    """The stem of a word in lower case."""
    if len(word) <= 2:
        return word
    word = _without_participle(_singular(word))
    if word.endswith("y") and "v" in _shape(word[:-1]):
        word = word[:-1] + "i"
    word = _replace_suffix(_replace_suffix(word, _STEP_2, 1), _STEP_3, 1)
    if not word.endswith("ion") or word.endswith(("sion", "tion")):
        word = _replace_suffix(word, _STEP_4, 2)
    return _tidy_ending(word)


def _shape(word: str) -> str:
    """A "v" for each vowel and a "c" for all else. A y is a vowel after a consonant."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape.endswith("c")) else "c"
    return shape


def _measure(word: str) -> int:
    """The paper's m: how often a consonant follows a vowel."""
    return _shape(word).count("vc")


def _ends_short(word: str) -> bool:
    """The paper's *o."""
    return _shape(word).endswith("cvc") and word[-1] not in "wxy"


def _singular(word: str) -> str:
    if word.endswith(("sses", "ies")):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def _without_participle(word: str) -> str:
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    root = word.removesuffix("ed" if word.endswith("ed") else "ing")
    if root == word or "v" not in _shape(root):
        return word
    if root.endswith(root[-1] * 2) and _shape(root).endswith("c"):
        return root if root[-1] in "lsz" else root[:-1]
    return root + "e" if root.endswith(("at", "bl", "iz")) or (_measure(root) == 1 and _ends_short(root)) else root


def _replace_suffix(word: str, rules: Mapping[str, str], least_measure: int) -> str:
    """Only the longest suffix that fits is tried."""
    for cut in range(max(0, len(word) - _LONGEST_SUFFIX), len(word) - 1):
        if (suffix := word[cut:]) in rules:
            return word[:cut] + rules[suffix] if _measure(word[:cut]) >= least_measure else word
    return word


def _tidy_ending(word: str) -> str:
    if word.endswith("e") and _measure(word[:-1]) >= (2 if _ends_short(word[:-1]) else 1):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word
