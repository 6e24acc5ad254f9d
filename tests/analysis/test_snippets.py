import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiplug
from lexiplug.engine.snippets import make_snippet


def snippet(document, query, analyzer="standard", **options):
    index = lexiplug.Index(analyzer)
    index.add([document])
    return lexiplug.Engine(index).search(query)[0].snippet(**options)


@pytest.mark.parametrize(
    ("document", "query", "marked"),
    [
        ("İİİ kedi", "kedi", "İİİ **kedi**"),
        ("ﬁne Straße, cafe\u0301!", "strasse café", "ﬁne **Straße**, **cafe\u0301**!"),
        ("我喜欢绿茶。", "绿茶", "我喜欢**绿茶**。"),
        ("add ½ cup", "1/2", "add **½** cup"),
        (["C++", "rocks"], ["C++"], "**C++** rocks"),
    ],
)
def test_a_highlight_covers_exactly_the_original_word(document, query, marked):
    assert snippet(document, query).highlight() == marked


def test_a_functions_terms_are_highlighted_where_the_text_spells_them():
    def lemmas(text):
        return text.lower().replace("mice", "mouse").split()

    assert snippet("Mice like C++", "mouse c++", lemmas).highlight() == "Mice like **C++**"


def test_the_passage_with_the_most_distinct_terms_wins_and_cuts_no_word():
    text = "plum plum plum " + "filler " * 50 + "plum jam " + "filler " * 50
    found = snippet(text, "plum jam", width=40)
    assert found.highlight() == "filler **plum** **jam** filler filler filler"
    assert found.cut_after


def test_another_field_is_used_only_if_the_body_has_no_match():
    document = lexiplug.Document("d", "plum jam", {"title": "Fig jam"})
    assert snippet(document, "jam").field == "text"
    assert (snippet(document, "fig").field, str(snippet(document, "fig"))) == ("title", "Fig jam")


def test_escaping_applies_to_the_text_and_not_to_the_marks():
    assert snippet("<i>a & b", "b").highlight("<b>", "</b>", html.escape) == "&lt;i&gt;a &amp; <b>b</b>"


@pytest.mark.parametrize("width", [0, -1, 2.5, None])
def test_a_bad_width_is_refused(width):
    with pytest.raises(lexiplug.UsageError, match="width"):
        snippet("fig", "fig", width=width)


@given(st.text("ab İß½茶绿 .", max_size=80), st.text("ab İß½茶绿 ", max_size=5), st.integers(1, 50))
def test_a_snippet_is_a_piece_of_the_text_with_its_matches_in_order(text, query, width):
    analyzer = lexiplug.StandardAnalyzer()
    terms = set(analyzer.terms(query))
    found = make_snippet(lexiplug.Document("d", text), terms, analyzer, width)
    assert found.text == text[found.start : found.start + len(found.text)]
    assert found.cut_after == (found.start + len(found.text) < len(text))
    assert bool(found.matches) == (not terms.isdisjoint(analyzer.terms(text)))
    edges = [edge for match in found.matches for edge in match]
    assert edges == sorted(set(edges))
    assert all(terms & set(analyzer.terms(found.text[start:end])) for start, end in found.matches)
    assert len(found.text) <= max([width, *(end - start for start, end in found.matches)])
