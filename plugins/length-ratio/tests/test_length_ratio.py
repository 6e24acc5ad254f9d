import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("length-ratio")
def test_conformance(check):
    check()


def index_of(*documents):
    index = lexiplug.Index()
    index.add(documents)
    return index


def ratios(index, query):
    return lexiplug.Engine(index).score(list(index), query, scorer="length-ratio", background=True)


@pytest.mark.parametrize("query", ["plum", "zinc"])
def test_it_scores_every_document_by_its_length_and_matches_none(query):
    found = ratios(index_of("plum", "", {"text": "fig roll", "title": "plum jam tart"}), query)
    assert found.scores == [0.5, 0.0, 2.5]
    assert not any(found.matched)


def test_empty_documents_alone_score_0():
    assert ratios(index_of("", ""), "plum").scores == [0.0, 0.0]


def test_used_alone_it_is_refused():
    with pytest.raises(lexiplug.UsageError, match=r"length-ratio is a prior.*composite"):
        lexiplug.Engine(index_of("plum"), "length-ratio")
