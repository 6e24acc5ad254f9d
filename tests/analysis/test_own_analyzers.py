"""Functions as analyzers, ready-made tokens, and analyzers that break their contract."""

import re

import attrs
import numpy as np
import pytest

import lexiplug

TEXTS = ["C++ and C#", "plain C  code", "c++ code code"]


def ranking(documents, query, analyzer="standard"):
    index = lexiplug.Index(analyzer=analyzer)
    index.add(documents)
    hits = lexiplug.Engine(index).search(query)
    return list(zip(hits.ids, hits.scores, strict=True))


def test_a_function_analyzes_documents_and_queries():
    assert [name for name, _ in ranking(TEXTS, "C++", str.split)] == ["0"]


def test_tokens_rank_as_the_text_that_they_came_from():
    tokens = [text.split() for text in TEXTS]
    assert ranking(tokens, ["C++", "code"]) == ranking(TEXTS, "C++ code", str.split)
    assert len(ranking(tokens, ["C++", "code"])) == 3


def test_tokens_and_text_mix_in_one_index():
    assert ranking(["plum jam", ["plum", "tart"], "fig"], "plum") == ranking(["plum jam", "plum tart", "fig"], "plum")


@pytest.mark.parametrize(
    "function",
    [lambda text: text.split(" "), lambda text: iter(text.split()), lambda text: np.array(text.split())],
    ids=["empty terms", "an iterator", "an array"],
)
def test_a_function_may_return_any_run_of_strings(function):
    terms = lexiplug.FunctionAnalyzer(function).terms("a  b")
    assert terms == ["a", "b"]
    assert {type(term) for term in terms} == {str}


@pytest.mark.parametrize(
    ("junk", "named"),
    [("text", "str"), (None, "NoneType"), ({"a"}, "set"), ({"a": 1}, "dict"), ([7], "7"), ([["a"]], "['a']")],
)
def test_junk_from_a_function_is_refused_and_changes_nothing(junk, named):
    def tokenize(text):
        return junk if text == "bad" else text.split()

    index = lexiplug.Index(tokenize)
    with pytest.raises(lexiplug.UsageError, match=f"tokenize must return a list of strings.*'bad'.*{re.escape(named)}"):
        index.add(["good", "bad"])
    assert len(index) == 0


@pytest.mark.parametrize(
    ("text", "terms", "spans"),
    [
        ("İİ Kedi kedi", ["kedi", "kedi"], [(3, 7), (8, 12)]),
        ("the he", ["he"], [(4, 6)]),
        ("mice ate", ["mouse", "ate"], [(0, 0), (5, 8)]),
        ("的绿茶好", ["绿茶", "好"], [(1, 3), (3, 4)]),
        ("unhappy", ["un", "happy"], [(0, 2), (2, 7)]),
    ],
)
def test_a_functions_terms_are_found_in_the_text(text, terms, spans):
    assert [token[2:] for token in lexiplug.FunctionAnalyzer(lambda _: terms).tokens(text)] == spans


def test_offsets_recover_after_a_long_stretch_that_the_function_dropped():
    text = "." * 2000 + " ".join(f"w{number}" for number in range(30))
    last = lexiplug.FunctionAnalyzer(re.compile(r"\w+").findall).tokens(text)[-1]
    assert text[last.start : last.end] == "w29"


@pytest.mark.parametrize("positions", [(1, 0), (-1, 0)])
def test_impossible_positions_are_refused(positions):
    @attrs.frozen
    class Broken(lexiplug.Analyzer):
        def tokens(self, text):
            return [lexiplug.Token(text, position, 0, 1) for position in positions]

    with pytest.raises(lexiplug.PluginError, match=r"Broken\.tokens gave positions"):
        lexiplug.Index(Broken()).add("a")


def test_a_scan_that_skips_texts_is_refused():
    @attrs.frozen
    class Lazy(lexiplug.StandardAnalyzer):
        def scan(self, texts, vocabulary):
            return super().scan(texts[:-1], vocabulary)

    with pytest.raises(lexiplug.PluginError, match="fewer texts"):
        lexiplug.Index(Lazy()).add(["a", "b"])
