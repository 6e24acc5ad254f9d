import gc
import math
import weakref

import attrs
import numpy as np
import pytest
from lexiplug_composite import Composite

import lexiplug
from lexiplug import conformance


@conformance.parametrize("composite")
def test_conformance(check):
    check()


def index_of(*documents):
    index = lexiplug.Index()
    index.add(documents)
    return index


@attrs.frozen
class ByLength(lexiplug.Scorer):
    """A prior that is no sum. It gives `odd` to documents of one word."""

    prior = True
    odd: float = 1.0

    def matches(self, query, docs):
        return np.zeros(len(docs), bool)

    def score(self, query, docs):
        return np.where(query.lengths(docs) == 1, self.odd, query.lengths(docs))


@attrs.frozen
class Untouchable(lexiplug.Scorer):
    needs = frozenset({"telepathy"})

    def score(self, *arguments):
        raise AssertionError("called")

    check = candidates = matches = as_sum = bound = score


@attrs.frozen
class Rounded(lexiplug.TermScorer):
    def weigh(self, postings, corpus):
        return postings.tf / 3

    def finish(self, totals):
        return np.ceil(totals)


@pytest.fixture
def index():
    return index_of("plum", "plum jam plum", "fig roll with jam", "oat bar")


def scores(index, scorer, query="plum jam", k=10):
    hits = lexiplug.Engine(index, scorer).search(query, k)
    return dict(zip(hits.ids, hits.scores, strict=True))


@pytest.mark.parametrize("second", ["bm25:k1=0.5,b=0", Rounded()])
@pytest.mark.parametrize("weights", [(1, 1), (2, 0.5), (1, -3), (-1, -1)])
def test_the_score_is_the_weighted_sum_on_one_scale(index, second, weights):
    one, two = scores(index, "bm25"), scores(index, second)
    expected = {name: weights[0] * one[name] + weights[1] * two[name] for name in one}
    assert scores(index, Composite(("bm25", second), weights)) == pytest.approx(expected)


def test_a_lone_part_keeps_its_bits(index):
    assert scores(index, "composite:parts=bm25") == scores(index, "bm25")


def test_composites_nest(index):
    nested = "composite:parts=[(composite:parts=[bm25,(bm25:b=0)],weights=[2,1]),bm25],weights=[3,-1]"
    assert scores(index, nested) == pytest.approx(scores(index, "composite:parts=[bm25,(bm25:b=0)],weights=[5,3]"))


def test_a_part_of_weight_0_is_never_called(index):
    composite = Composite(("bm25", Untouchable()), (1, 0))
    assert scores(index, composite) == scores(index, "bm25")
    assert [part.label for part in lexiplug.Engine(index, composite).explain("0", "plum").parts] == ["bm25"]


@pytest.mark.parametrize("match_all", [False, True])
def test_all_weights_0_match_nothing(index, match_all):
    assert scores(index, Composite(("bm25", ByLength()), (0, 0), match_all)) == {}


def test_a_prior_scores_every_document_but_makes_no_match(index):
    plain = scores(index, "bm25", "plum")
    expected = {"0": plain["0"] + 1, "1": plain["1"] + 3}
    assert scores(index, Composite(("bm25", ByLength())), "plum") == pytest.approx(expected)
    assert scores(index, Composite((ByLength(),)), "plum") == {}
    everything = scores(index, Composite(("bm25", ByLength()), match_all=True), "plum")
    assert everything == pytest.approx({**expected, "2": 4, "3": 2})


def test_a_prior_that_is_no_sum_is_still_pruned(index):
    bound = Composite(("bm25", ByLength()), (1, -2)).bound(lexiplug.Query(index.snapshot(), {"plum": 1}))
    assert bound.offset == pytest.approx(-2)


@pytest.mark.parametrize("odd", [math.nan, math.inf, -math.inf])
def test_a_document_with_a_part_that_is_not_finite_is_dropped_with_a_warning(index, odd):
    with pytest.warns(lexiplug.ScoreWarning, match="the scorer composite gave 1 document"):
        assert set(scores(index, Composite(("bm25", ByLength(odd))))) == {"1", "2"}


def test_the_explanation_shows_each_part_with_its_weight(index):
    explanation = lexiplug.Engine(index, Composite(("bm25", ByLength()), (2, -1))).explain("1", "plum")
    text, prior = explanation.parts
    assert (text.details["weight"], text.details["unweighted"]) == (2, scores(index, "bm25", "plum")["1"])
    assert text.parts[0].score == text.score == 2 * text.details["unweighted"]
    assert (prior.score, prior.matched) == (-3, False)


def test_cached_priors_do_not_keep_an_old_snapshot_alive(index):
    lexiplug.Engine(index, Composite(("bm25", ByLength())), executor="numpy").search("plum")
    old = weakref.ref(index.snapshot())
    gc.disable()
    try:
        index.add("fig")
        assert old() is None
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("parts=[]", "at least one scorer"),
        ("parts=[bm25,bm25],weights=[1]", r"1 weight\(s\) for 2 part\(s\)"),
        ("parts=bm25,weights=nan", "weights must be"),
        ("parts=bm25,weights=-inf", "weights must be"),
        ("parts=bm52", "unknown scorer 'bm52'"),
    ],
)
def test_bad_settings_are_refused(parameters, message):
    with pytest.raises(lexiplug.UsageError, match=message):
        lexiplug.scorer(f"composite:{parameters}")
