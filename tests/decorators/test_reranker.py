"""The machinery under every reranker."""

import copy
import itertools
from collections.abc import Callable

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiplug
from lexiplug import Adjustment


@attrs.frozen
class By(lexiplug.Reranker):
    function: Callable

    def adjust(self, pool, context):
        return self.function(pool, context)


@attrs.frozen
class Keeping(By):
    drops = False


def ladder(size):
    """An engine that ranks 000, 001, … in that order for "plum"."""
    index = lexiplug.Index()
    index.add({"id": f"{n:03}", "text": "plum" + " fig" * n} for n in range(size))
    return lexiplug.Engine(index)


LADDER = ladder(30)


def by_factors(factors, size):
    return By(lambda pool, _: Adjustment(multiply=[factors[int(id)] for id in pool.ids]), max_candidates=size)


def modelled(ranking, factors, size):
    pools = (ranking[start : start + size] for start in range(0, len(ranking), size))
    adjusted = ([(id, score * factors[int(id)]) for id, score in pool if factors[int(id)]] for pool in pools)
    return [pair for pool in adjusted for pair in sorted(pool, key=lambda pair: (-pair[1], pair[0]))]


LAYER = st.tuples(st.lists(st.sampled_from([0, 0.5, 1, 4]), min_size=30, max_size=30), st.integers(1, 9))


@given(LAYER, LAYER, st.integers(1, 6), st.integers(0, 30))
def test_a_stack_cuts_its_pages_from_pools_of_pools(inner, outer, k, offset):
    ranking = [(hit.id, hit.score) for hit in LADDER.search("plum", 30)]
    ranking = modelled(modelled(ranking, inner[0], max(inner[1], outer[1], k)), outer[0], max(outer[1], k))
    hits = LADDER.wrap(by_factors(*inner)).wrap(by_factors(*outer)).search("plum", k, offset=offset)
    assert [(hit.id, hit.score) for hit in hits] == ranking[offset : offset + k]
    assert [hit.document.id for hit in hits] == hits.ids


def test_a_hit_rises_to_the_top_of_its_own_pool_and_no_further():
    engine = ladder(200).wrap(By(lambda pool, _: Adjustment(add=[100 * (id == "054") for id in pool.ids])))
    ids = [id for offset in range(0, 200, 10) for id in engine.search("plum", offset=offset).ids]
    assert sorted(ids) == [f"{n:03}" for n in range(200)]
    assert ids[50] == "054"
    assert engine.search("plum", 60).ids[0] == "054"


def test_min_score_applies_to_the_final_score_only():
    engine = LADDER.wrap(By(lambda pool, _: Adjustment(add=[{"000": -100, "029": 100}.get(id, 0) for id in pool.ids])))
    assert engine.search("plum", min_score=50).ids == ["029"]
    assert "000" not in engine.search("plum", 30, min_score=0).ids


@pytest.mark.parametrize(("cls", "pools"), [(By, ["000", "005", "010"]), (Keeping, ["010"])])
def test_only_the_pools_that_are_needed_are_adjusted(cls, pools):
    seen = []
    engine = LADDER.wrap(cls(lambda pool, _: seen.append(pool.ids[0]) or Adjustment(), max_candidates=5))
    assert engine.search("plum", 2, offset=12).ids == ["012", "013"]
    assert seen == pools


def test_reading_deeper_adjusts_no_pool_twice_and_keeps_the_context():
    seen = []

    def last_only(pool, context):
        seen.append((pool.ids[0], context))
        return Adjustment(multiply=[id == "029" for id in pool.ids])

    assert LADDER.wrap(By(last_only, max_candidates=2)).search("plum", 1).ids == ["029"]
    assert [first for first, _ in seen] == [f"{n:03}" for n in range(0, 30, 2)]
    assert len({id(context) for _, context in seen}) == 1


def test_a_write_between_two_pools_never_mixes_two_snapshots():
    plain, calls = ladder(12), itertools.count()

    def odd_only(pool, context):
        if not next(calls):
            plain.delete(["000", "001"])
        return Adjustment(multiply=[int(id) % 2 for id in pool.ids])

    engine = plain.wrap(By(odd_only, max_candidates=4))
    during = engine.search("plum", 4)
    assert during == engine.search("plum", 4)
    assert [hit.document.id for hit in during] == ["003", "005", "007", "009"]


def test_an_explanation_adjusts_the_document_in_its_own_pool():
    scaled = By(lambda pool, _: Adjustment(multiply=1 / pool.scores[0], details={"id": pool.ids}), max_candidates=4)
    explanation = LADDER.wrap(scaled).explain("020", "plum", k=2)
    assert explanation.score == pytest.approx(1)
    assert explanation.parts[0] == LADDER.explain("020", "plum")
    assert explanation.parts[1].details == {"id": "020", "multiply": 1 / explanation.parts[0].score}


@pytest.mark.parametrize(
    ("query", "options", "reason"),
    [("plum", {}, "drops"), ("zinc", {}, "not match"), ("plum", {"ids": ["001"]}, "filter")],
)
def test_an_explanation_says_why_a_document_is_no_hit(query, options, reason):
    explanation = LADDER.wrap(By(lambda *_: Adjustment(multiply=0))).explain("000", query, **options)
    assert (explanation.score, explanation.matched) == (0, False)
    assert reason in explanation.details["reason"]


@pytest.mark.parametrize(
    ("adjustment", "error", "message"),
    [
        (None, lexiplug.PluginError, "must return a lexiplug.Adjustment"),
        (Adjustment(add=[1, 2]), lexiplug.PluginError, "each of the 30 hits"),
        (Adjustment(matched=[True]), lexiplug.PluginError, "each of the 30 hits"),
        (Adjustment(multiply=["2"] * 30), lexiplug.PluginError, "a number"),
        (Adjustment(multiply=0), lexiplug.PluginError, "drops = False"),
        (Adjustment(scores=1e300, multiply=1e300), lexiplug.UsageError, "'000' must stay finite"),
    ],
)
def test_a_bad_adjustment_is_refused_by_name(adjustment, error, message):
    with pytest.raises(error, match=f"Keeping.*{message}"):
        LADDER.wrap(Keeping(lambda *_: adjustment)).search("plum")


def test_a_huge_k_or_offset_costs_no_more_than_the_ranking():
    engine = LADDER.wrap(Keeping(lambda *_: Adjustment())).wrap(By(lambda *_: Adjustment()))
    assert engine.search("plum", 10**15) == LADDER.search("plum", 30)
    assert not engine.search("plum", offset=10**15)


def test_the_inner_engine_shows_through():
    engine = copy.copy(LADDER.wrap(By(lambda *_: Adjustment(add=1))))
    assert (engine.index, engine.plain, engine.frequencies(["fig", "zinc"])) == (LADDER.index, LADDER, ([29, 0], 30))
    assert engine.score(["003"], "plum") == LADDER.score(["003"], "plum")
    assert not hasattr(engine, "learn")
