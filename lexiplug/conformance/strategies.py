"""Every Hypothesis strategy of the kit. Each shrinks towards what is easiest to read."""

import functools
from collections.abc import Sequence
from typing import Any

from hypothesis import strategies as st

from lexiplug.conformance.corpora import ABSENT, LARGE_WORDS, WORDS, Corpus
from lexiplug.conformance.laws import Target, expect
from lexiplug.conformance.variants import settings_of, varied


def instances(*targets: Target) -> st.SearchStrategy[Any]:
    """The classes' defaults, presets and examples, with any parameters moved within their declared ranges."""
    return st.one_of(*map(_instances, targets))


def _instances(target: Target) -> st.SearchStrategy[Any]:
    expect(target.instances, "it cannot be made without arguments", "some instances from `examples`", "none")
    settings = {name: settings_of(declared) for name, declared in target.parameters.items()}
    changes = st.fixed_dictionaries(
        {}, optional={name: st.sampled_from(some) for name, some in settings.items() if some}
    )
    return st.builds(functools.partial(varied, target), st.sampled_from(target.instances), changes)


def picks(values: Sequence[Any], fewest: int, most: int) -> st.SearchStrategy[list[Any]]:
    """A list of values in one draw, which is much faster than a draw for each.

    It is drawn as text in private-use characters. Into bytes, ordinary text and large integers Hypothesis mixes the
    literals of whatever modules are loaded, and a failure would then not repeat in another process.
    """
    by_letter = {chr(0xF0000 + place): value for place, value in enumerate(values)}
    return st.text("".join(by_letter), min_size=fewest, max_size=most).map(lambda text: [*map(by_letter.get, text)])


def phrases(longest: int, words: Sequence[str] = WORDS, shortest: int = 0) -> st.SearchStrategy[str]:
    return picks(words, shortest, longest).map(" ".join)


def corpora(most: int = 12) -> st.SearchStrategy[Corpus]:
    """A few short documents over five words, so that terms repeat and scores tie."""
    # The title is drawn first, so that shrinking empties it rather than the body.
    documents = st.tuples(phrases(2), phrases(16)).map(lambda pair: (pair[1], pair[0]))
    return st.lists(documents, min_size=1, max_size=most).map(Corpus.of)


def queries(words: Sequence[str] = WORDS, longest: int = 5) -> st.SearchStrategy[str | dict[str, float]]:
    """Text, with repeats and a word that no document holds, or words with weights of either sign."""
    every = (*words, ABSENT)
    weights = st.sampled_from([1.0, 2.0, 0.5, -1.0, 0.01, 30.0])
    return phrases(longest, every, 1) | st.dictionaries(st.sampled_from(every), weights, min_size=1, max_size=longest)


def large_queries() -> st.SearchStrategy[str | dict[str, float]]:
    """For the large corpus: frequent, middling and rare words together."""
    return queries([*LARGE_WORDS[:10], *LARGE_WORDS[10:100:10], *LARGE_WORDS[100::300]], 12)


def depths() -> st.SearchStrategy[int]:
    return st.sampled_from([1, 2, 3, 10, 100])


def strides() -> st.SearchStrategy[int]:
    """A filter, as the n of "one document in n is allowed"."""
    return st.sampled_from([1, 1, 2, 3, 500])


def one_of(values: Sequence[Any]) -> st.SearchStrategy[Any]:
    return st.sampled_from(values)


def batches(items: st.SearchStrategy[Any]) -> st.SearchStrategy[list[Any]]:
    return st.lists(items, max_size=4)


PIECES = (
    *("plum", " ", "Fig", "the", "walking", "boots", "a", "42", "3.14", "it's", "O’Neil", "e-mail", "x_y", "U.S.A."),
    *(".", ",", "?!", "\n", "\t", "\r\n", "\0", "\u00a0", "\u200d", "\u0301", "\ufe0f", "🐈"),
    *(
        "café",
        "cafe\u0301",
        "İİ",
        "Straße",
        "ﬁn",
        "½",
        "ΟΔΟΣ",
        "żółw",
        "Ёлки",
        "किताब",
        "كِتَاب",
        "绿茶",
        "ｶﾞｰ",
        "น้ำ",
        "한국",
    ),
)


def texts() -> st.SearchStrategy[str]:
    """Words and separators of many scripts, run together, with now and then any character at all."""
    pieces = picks(PIECES, 0, 24).map("".join)
    codes = st.builds(lambda high, low: 256 * high + low, *(picks(range(size), 1, 1).map(sum) for size in (768, 256)))
    character = codes.map(lambda code: "" if 0xD800 <= code <= 0xDFFF else chr(code))
    return pieces | st.tuples(pieces, character, pieces).map("".join)
