import math
import time
from datetime import UTC, datetime

import pytest
from lexiplug_boost import Boost

import lexiplug
from lexiplug import conformance


@conformance.parametrize("boost")
def test_conformance(check):
    check()


def ranked(*scores, metadata=()):
    """An engine that gives these scores to the documents 0, 1, …, and notes its calls."""

    def search(query, k):
        engine.calls += 1
        return enumerate(scores)

    index = lexiplug.Index()
    index.add(lexiplug.Document(str(n), "plum", metadata=metadata[n] if metadata else {}) for n in range(len(scores)))
    engine = lexiplug.External(search, index)
    engine.calls = 0
    return engine


@pytest.mark.parametrize(
    ("answer", "scores"),
    [
        (2, [12, -3]),
        (0.5, [3, -12]),
        (Boost(add=1), [7, -5]),
        (Boost(multiply=3, add=-1), [17, -3]),
        (None, [6, -6]),
        (Boost(), [6, -6]),
        (0, []),
        (Boost(0, 5), []),
    ],
)
def test_both_forms_multiply_and_add_and_divide_a_negative_score(answer, scores):
    for function in (lambda hit: answer, lambda hit, context: answer, lambda hit, fixed=answer: fixed):
        assert ranked(6, -6).wrap("boost", function=function).search("plum").scores == scores


@pytest.mark.parametrize("answer", [-1, math.nan, math.inf, Boost(-0.1), Boost(add=math.nan), "2", False, Boost(None)])
def test_a_bad_answer_is_an_error_that_names_the_document(answer):
    engine = ranked(2, 1).wrap("boost", function=lambda hit: answer if hit.id == "1" else 1)
    with pytest.raises(lexiplug.UsageError, match=r"boost.*'1'"):
        engine.search("plum")


@pytest.mark.parametrize("function", ["text", lambda: 1, lambda hit, context, more: 1])
def test_a_bad_function_is_refused_at_once(function):
    with pytest.raises(lexiplug.UsageError, match="function must"):
        ranked(1).wrap("boost", function=function)


def context_of(*scores, **options):
    seen = []
    ranked(*scores).wrap("boost", function=lambda hit, context: seen.append(context) or 2).search("plum", **options)
    assert len(seen) == len(scores)
    (context,) = set(seen)
    return context


def test_a_search_has_one_context_with_the_ranking_before_boosting():
    context = context_of(*range(60, 0, -1), offset=50, payload=0)
    assert (context.query, context.top_score, context.hits.scores) == ("plum", 60, [*range(60, 10, -1)])
    assert (context.payload, context.payload_supplied, context_of(1).payload_supplied) == (0, True, False)


@pytest.mark.parametrize(
    ("scores", "confidences"),
    [((4, 3, 3), (0.25, 0, 0)), ((5,), (1,)), ((-1, -4), (0.75, 0)), ((1, -1), (1, 0)), ((0, 0), (0, 0))],
)
def test_confidence_is_the_lead_over_the_next_hit_and_is_computed_on_first_read(scores, confidences, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(lexiplug.Context, "confidences", property(lambda self: pytest.fail("computed too early")))
        context = context_of(*scores)
    assert (context.confidences, context.top_confidence) == (confidences, confidences[0])
    assert context.confidences is context.confidences


def test_an_engine_says_whether_any_layer_uses_a_payload():
    plain = ranked(1).wrap("boost", function=lambda hit: 1)
    contextual = plain.wrap("boost", function=lambda hit, context: context.payload)
    outer = contextual.wrap("boost", function=lambda hit: 1)
    assert [engine.uses_payload for engine in (plain, contextual, outer)] == [False, True, True]
    assert outer.search("plum", payload=3).scores == [3]


def test_a_required_payload_is_missed_after_the_empty_query_check_and_before_the_inner_engine():
    inner = ranked(1)
    engine = inner.wrap("boost", function=lambda hit, context: 2, require_payload=True)
    assert [engine.search("?!"), *engine.search_many(["", "?!"])] == [[], [], []]
    for call in (engine.search, lambda query: engine.search_many([query]), lambda query: engine.explain("0", query)):
        with pytest.raises(lexiplug.UsageError, match="boost requires a payload"):
            call("plum")
    assert inner.calls == 0
    assert engine.search("plum", payload="").scores == [2]


def factors(spec, *values):
    """The factor of a document with each value under "it", and last of one without the key."""
    engine = ranked(*[1] * (len(values) + 1), metadata=[*({"it": value} for value in values), {}])
    return [hit.score for hit in sorted(engine.wrap(spec).search("plum"), key=lambda hit: hit.id)]


@pytest.mark.parametrize(
    ("settings", "held", "other"),
    [
        ("key=it,value=en", "en", "EN"),
        ("key=it,value=en", ["fr", "en"], ["fr"]),
        ("key=it,value=2020", 2020.0, 20200),
        ("key=it,value=true", True, 1),
        ("key=it.lang,value=en", {"lang": "en"}, "en"),
    ],
)
def test_a_boost_by_value(settings, held, other):
    assert factors(f"boost-value:{settings},factor=3", held, other) == [3, 1, 1]


def test_a_boost_by_number_grows_with_its_logarithm():
    found = factors("boost-number:key=it,weight=0.5", 99, "99", [3, 99], -5, None, "")
    assert found == pytest.approx([1 + 0.5 * math.log(100)] * 3 + [1] * 4)


def test_a_boost_by_age_halves_with_each_half_life():
    stamp = datetime(2024, 5, 11, tzinfo=UTC).timestamp()
    dates = "2024-05-31", "2024-05-21T02:00+02:00", stamp, "2030-01-01"
    assert factors("boost-age:key=it,half_life=10,now=2024-05-31", *dates) == [2, 1.5, 1.25, 2, 1]


def test_ages_hold_still_within_the_hour(monkeypatch):
    for seconds in (86_400 - 3_600, 86_400 - 1):
        monkeypatch.setattr(time, "time", lambda seconds=seconds: seconds)
        assert factors("boost-age:key=it,half_life=1", 0) == [1.5, 1]


@pytest.mark.parametrize(("name", "value"), [("number", "many"), ("number", "inf"), ("number", {}), ("age", "May")])
def test_unreadable_metadata_is_an_error_that_names_the_document(name, value):
    with pytest.raises(lexiplug.DataError, match="'0' by its metadata 'it'"):
        factors(f"boost-{name}:key=it", value)


def test_a_bad_now_is_refused():
    with pytest.raises(lexiplug.UsageError, match="now must be"):
        factors("boost-age:key=it,now=today")
