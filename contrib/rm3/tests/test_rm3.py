import math

import attrs
import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("rm3")
def test_conformance(check):
    check()


def engine_of(*texts, scorer="bm25", analyzer="standard"):
    index = lexiplug.Index(analyzer=analyzer)
    index.add({"id": n, "text": text} for n, text in enumerate(texts))
    return lexiplug.Engine(index, scorer)


def expansion(engine, query, **options):
    return engine.explain("0", query, **options).details["expansion"]


def test_it_finds_a_document_that_shares_no_word_with_the_query():
    plain = engine_of("plum jam jam jam", "jam jar", "oat bar")
    engine = plain.wrap("rm3")
    weights = {"plum": 0.5 * 2 + 0.5 * 2 / 4, "jam": 0.5 * 2 * 3 / 4}
    assert engine.search("plum plum") == plain.search(weights)
    assert engine.search("plum").ids == ["0", "1"]
    assert expansion(engine, "plum") == {"jam": 0.75, "plum": 0.25}
    assert [node.label for node in engine.explain("1", "plum").walk()] == ["rm3", "bm25", "jam"]


@attrs.frozen
class Frequency(lexiplug.TermScorer):
    shift: float = 0

    def weigh(self, postings, corpus):
        return postings.tf + self.shift


@pytest.mark.parametrize(("shift", "odds"), [(0, 2), (-9, math.e)], ids=["scores", "log-probabilities"])
def test_documents_count_by_their_likelihood(shift, odds):
    found = expansion(engine_of("plum plum jam", "plum tart oat", scorer=Frequency(shift)).wrap("rm3"), "plum")
    assert found["jam"] / found["tart"] == pytest.approx(odds, rel=1e-2)


def test_only_the_best_uncommon_terms_are_added():
    engine = engine_of("plum the the the the jam jam jam tart tart", *["the oat"] * 20).wrap("rm3", terms=2)
    assert expansion(engine, "plum") == {"jam": 0.6, "tart": 0.4}


def test_an_excluded_document_lends_no_words():
    assert "secret" not in expansion(engine_of("plum jam", "plum secret").wrap("rm3"), "plum", ids=["0"])


def test_terms_are_not_analyzed_twice():
    clipping = lambda text: [word[:-1] for word in text.split()]  # noqa: E731
    assert engine_of("plums jams", "jams", analyzer=clipping).wrap("rm3").search("plums").ids == ["0", "1"]
