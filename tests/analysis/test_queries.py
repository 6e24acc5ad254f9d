import pytest

import lexiplug
from lexiplug import limits

STANDARD = lexiplug.analyzer("standard")


@pytest.mark.parametrize(
    ("query", "repeats", "weights"),
    [
        ("Fig plum FIG", "count", {"fig": 2, "plum": 1}),
        ("Fig plum FIG", "once", {"fig": 1, "plum": 1}),
        ("plum " + "fig " * 99, "count", {"plum": 1, "fig": 99}),
        ("plum " + "fig " * 99, "once", {"plum": 1, "fig": 1}),
        ('+fig -"plum" OR a:b*', "count", {"fig": 1, "plum": 1, "or": 1, "a": 1, "b": 1}),
        ("?!", "count", {}),
        ({"Fig tart": 2, "FIG": 0.5, "oat": 0}, "count", {"fig": 2.5, "tart": 2}),
        (lexiplug.Terms({"Fig tart": -2}), "count", {"Fig tart": -2}),
        (["C++", "Fig", "C++"], "count", {"C++": 2, "Fig": 1}),
    ],
)
def test_terms_and_weights_in_order_of_first_appearance(query, repeats, weights):
    assert list(lexiplug.analyze_query(query, STANDARD, repeats).items()) == list(weights.items())


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (None, "not NoneType"),
        (b"fig", "not bytes"),
        (["fig", 3], "strings, not 3"),
        ({"fig": float("nan")}, "weight of 'fig'"),
        ({"fig": "2"}, "weight of 'fig'"),
        (lexiplug.Terms(["fig"]), "dict of weights"),
        pytest.param("x" * (limits.QUERY_CHARACTERS + 1), "past the limit", id="long text"),
        pytest.param(["x"] * limits.QUERY_CHARACTERS, "past the limit", id="many tokens"),
    ],
)
def test_a_bad_query_is_refused(query, message):
    with pytest.raises(lexiplug.UsageError, match=message):
        lexiplug.analyze_query(query, STANDARD)
