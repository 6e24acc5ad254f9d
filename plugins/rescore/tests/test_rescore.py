import attrs
import pytest

import lexiplug
from lexiplug import conformance

SECOND = "bm25:b=0"


@conformance.parametrize("rescore")
def test_conformance(check):
    check()


@pytest.fixture
def plain():
    index = lexiplug.Index()
    texts = {"brief": "reed", "full": "reed reed reed" + " mud" * 30, "vast": "reed " * 5 + "mud " * 300}
    index.add([*({"id": id, "text": text} for id, text in texts.items()), *["fig"] * 30])
    return lexiplug.Engine(index)


def test_the_second_scorer_ranks_the_pool(plain):
    assert plain.search("reed").ids == ["brief", "full", "vast"]
    assert plain.wrap(f"rescore:scorer=({SECOND})").search("reed") == plain.with_scorer(SECOND).search("reed")


def test_what_lies_beyond_the_pool_does_not_enter_it(plain):
    assert plain.wrap("rescore", scorer=SECOND, max_candidates=2).search("reed", 1).ids == ["full"]


def test_a_blend_is_a_weighted_sum(plain):
    hits = plain.wrap("rescore", scorer=SECOND, weight=3, first_weight=0.5).search("reed")
    both = zip(plain.score(hits, "reed").scores, plain.score(hits, "reed", scorer=SECOND).scores, strict=True)
    assert hits.scores == [0.5 * first + 3 * second for first, second in both]


@attrs.frozen
class Repeated(lexiplug.TermScorer):
    def keeps(self, postings, corpus):
        return postings.tf > 1

    def weigh(self, postings, corpus):
        return -postings.tf


def test_what_the_second_scorer_does_not_match_goes_last_with_a_zero(plain):
    hits = plain.wrap("rescore", scorer=Repeated()).search("reed")
    assert (hits.ids, hits.scores, hits.matched) == (["full", "vast", "brief"], [-3, -5, 0], [True, True, False])


def test_the_explanation_holds_both_scorers(plain):
    nodes = list(plain.wrap("rescore", scorer=SECOND).explain("full", "reed").walk())
    assert plain.explain("full", "reed") in nodes
    assert plain.with_scorer(SECOND).explain("full", "reed") in nodes


@pytest.mark.parametrize(("spec", "message"), [("rescore", "scorer"), ("rescore:scorer=bm25,weight=0", "both be 0")])
def test_settings_that_rank_nothing_are_refused(plain, spec, message):
    with pytest.raises(lexiplug.UsageError, match=message):
        plain.wrap(spec)
