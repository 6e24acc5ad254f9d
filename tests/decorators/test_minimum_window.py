import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiplug


def brute_force(places, terms):
    """`places` are pairs of term and position."""
    ends = [position for _, position in places]
    windows = ((low, high) for low in ends for high in ends)
    holding = (w for w in windows if len({term for term, at in places if w[0] <= at <= w[1]}) == terms)
    return min((high - low + 1 for low, high in holding), default=math.inf)


@given(st.integers(1, 4), st.data())
def test_the_minimum_window_equals_brute_force(terms, data):
    position = st.integers(0, 12) | st.just(2**31 - 1)
    rows = data.draw(st.lists(st.sets(st.tuples(st.integers(0, terms - 1), position), max_size=10), max_size=4))
    table = sorted((term, row, at) for row, places in enumerate(rows) for term, at in places)
    term, row, at = np.array(table, np.int64).reshape(-1, 3).T
    widths = lexiplug.minimum_windows(lexiplug.Occurrences(row, term, at), terms, len(rows))
    assert widths.tolist() == [brute_force(places, terms) for places in rows]


@given(st.lists(st.text("abcd", max_size=14), min_size=1, max_size=5), st.sets(st.sampled_from("abcz"), min_size=2))
def test_tightness_from_an_index_equals_brute_force(texts, words):
    index = lexiplug.Index()
    ids = index.add([" ".join(text) for text in texts])
    found = lexiplug.Engine(index).score(ids[::-1], sorted(words), scorer=lexiplug.Tightness())
    widths = [brute_force([(w, at) for at, w in enumerate(text) if w in words], len(words)) for text in texts[::-1]]
    assert found.scores == [len(words) / width for width in widths]
    assert found.matched == [width < math.inf for width in widths]


@pytest.mark.parametrize(
    ("document", "query", "low", "high"),
    [({"text": "我喜欢绿茶"}, "绿茶", 1, 1), ({"text": "plum", "title": "jam"}, "plum jam", 1e-9, 0.5)],
    ids=["terms that share positions stay at 1", "the gap between fields is distance"],
)
def test_tightness_at_its_edges(document, query, low, high):
    index = lexiplug.Index()
    (hit,) = lexiplug.Engine(index).score(index.add(document), query, scorer=lexiplug.Tightness())
    assert low <= hit.score <= high
