"""An analyzer's four routes, `tokens`, `terms`, `find` and `scan`, give the same terms on any text."""

import random
import re

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexiplug
from lexiplug.analysis import analyzer as analyzer_module

AWKWARD = "aB7 _-.'\0\t\x1c\x7f\x85\xa0é\u0301\u0323İßΣςﬁ½Ａ’—"
AWKWARD += "我喜茶⼈がか\u3099ｶﾞーน้ำ\u0e4dาि\u200d\ufe0f한\u1100\u1161\ud800🐈"
texts = st.one_of(st.text(st.sampled_from(AWKWARD), max_size=60), st.text("aB7 ，我喜茶がー"), st.text(st.characters()))


@attrs.frozen
class Picky(lexiplug.StandardAnalyzer):
    keeps_accents = True

    def prepare(self, text):
        return text.replace("7", "ü")

    def refine(self, words):
        return [None if len(word) % 3 == 0 else word[:4] for word in words]


@attrs.frozen
class Spaces(lexiplug.WordAnalyzer):
    """Has none of the standard analyzer's short cuts, and drops what starts with a dash."""

    def split(self, text):
        lowered = text.encode("utf-8", "surrogatepass").lower().decode("utf-8", "surrogatepass")
        kept = [word for word in re.finditer(r"[^\s\0]+", lowered, re.ASCII) if not word[0].startswith("-")]
        return [lexiplug.Token(word[0], position, *word.span()) for position, word in enumerate(kept)]


@attrs.frozen
class Letters(lexiplug.Analyzer):
    def tokens(self, text):
        return [lexiplug.Token(letter, place // 2, place, place + 1) for place, letter in enumerate(text)]


@attrs.frozen
class Whole(lexiplug.StandardAnalyzer):
    def split(self, text):
        return [lexiplug.Token(text, 0, 0, len(text))]


STANDARD = lexiplug.StandardAnalyzer()
ANALYZERS = [
    STANDARD,
    lexiplug.StandardAnalyzer(2),
    Picky(),
    Spaces(),
    Letters(),
    Whole(),
    lexiplug.FunctionAnalyzer(str.split),
]


def assert_agree(analyzer, corpus):
    vocabulary, scanned = lexiplug.Vocabulary(), []
    for block in analyzer.scan(corpus, vocabulary):
        pairs = zip(block.terms.tolist(), block.positions.tolist(), strict=True)
        scanned += [[next(pairs) for _ in range(count)] for count in block.counts]
        assert next(pairs, None) is None
    terms = list(vocabulary)
    for text, found in zip(corpus, scanned, strict=True):
        tokens = analyzer.tokens(text)
        assert [(terms[term], position) for term, position in found] == [token[:2] for token in tokens]
        assert analyzer.terms(text) == [token.term for token in tokens]
        wanted = {token.term for token in tokens[::2]}
        matches = [(term, start, end) for term, _, start, end in tokens if term in wanted and start < end]
        assert analyzer.find(text, wanted) == matches
    assert set(vocabulary.values()) == {term for found in scanned for term, _ in found}


@pytest.mark.parametrize("analyzer", ANALYZERS, ids=repr)
@settings(max_examples=120)
@given(
    corpus=st.lists(texts, max_size=6),
    block=st.sampled_from([1, 40, 1000]),
    bulk=st.sampled_from([0, 400]),
    few=st.sampled_from([0, 3, 48]),
)
def test_on_any_text(analyzer, corpus, block, bulk, few):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(analyzer_module, "BLOCK_CHARACTERS", block)
        patch.setattr("lexiplug.analysis.standard._BULK_CHARACTERS", bulk)
        patch.setattr("lexiplug.analysis.chunks._FEW", few)
        assert_agree(analyzer, corpus)


@pytest.mark.parametrize("step", [23, pytest.param(1, marks=pytest.mark.slow)])
def test_on_every_character(step):
    characters = [chr(point) for point in range(0, 0x20000, step)]
    assert_agree(STANDARD, [f"{one} a{one}b 茶{one}{one}茶" for one in characters])


def test_on_words_that_differ_only_at_the_edges_of_a_key():
    words = [stem[:size] + end for stem in ("x" * 70, "é" * 70) for size in range(70) for end in ("", "y", "z")]
    assert_agree(STANDARD, [" ".join(words), " ".join(reversed(words))])


def test_when_words_crowd_the_hash_table(monkeypatch):
    monkeypatch.setattr(analyzer_module, "BLOCK_CHARACTERS", 500)
    monkeypatch.setattr("lexiplug.analysis.chunks.MOST_SLOT_BITS", 6)
    monkeypatch.setattr("lexiplug.analysis.chunks._FEW", 10)
    choose = random.Random(0)
    assert_agree(STANDARD, [" ".join(f"w{choose.randrange(500)}" for _ in range(50)) for _ in range(60)])
