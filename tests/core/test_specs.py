import types
from collections.abc import Mapping
from typing import Literal

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiplug


@attrs.frozen
class Everything(lexiplug.TermScorer):
    rate: float = lexiplug.parameter(0.5, above=0, high=1)
    count: int | None = lexiplug.parameter(None, low=1)
    flag: bool = lexiplug.parameter(False)
    label: str = lexiplug.parameter("")
    mode: Literal["all", "any"] = lexiplug.parameter("all")
    widths: tuple[int, ...] = lexiplug.parameter((), low=1)
    weights: Mapping[str, float] = lexiplug.parameter({})
    parts: tuple[lexiplug.Scorer, ...] = lexiplug.parameter(())

    def weigh(self, postings, corpus):
        return postings.tf


REGISTRY = lexiplug.Registry()
REGISTRY.register(types.SimpleNamespace(lexiplug_scorers=lexiplug.hookimpl(lambda: {"all": Everything})), "test")


def make(spec, **parameters):
    return REGISTRY.create("scorer", spec, **parameters)


def everythings(parts):
    return st.builds(
        Everything,
        st.floats(0, 1, exclude_min=True),
        st.none() | st.integers(1, 10**6),
        st.booleans(),
        st.text(),
        st.sampled_from(["all", "any"]),
        st.lists(st.integers(1, 99), max_size=3),
        st.dictionaries(st.text(), st.floats(allow_nan=False, allow_infinity=False), max_size=3),
        parts,
    )


@given(everythings(st.lists(everythings(st.just(())), max_size=2)))
def test_a_spec_round_trips(scorer):
    assert make(REGISTRY.spec_of(scorer)) == scorer


@given(st.text('al:=,.[]()"\\ 1e-ratewidthsparts', max_size=30))
def test_any_spec_is_read_or_refused_clearly(rest):
    try:
        made = make(f"all:{rest}")
    except lexiplug.UsageError:
        made = None
    assert made is None or make(REGISTRY.spec_of(made)) == made


def test_lists_mappings_and_nested_specs():
    made = make('all: widths=[2, 4], weights.title=2, label="a, b", parts=[(bm25:k1=1,b=0), bm25], flag=yes')
    parts = lexiplug.scorer("bm25", k1=1, b=0), lexiplug.scorer("bm25")
    assert made == Everything(widths=(2, 4), weights={"title": 2}, label="a, b", parts=parts, flag=True)


def test_a_preset_gives_way_to_a_parameter():
    assert attrs.astuple(make("bm25:aggressive,b=0.1")) == (2.0, 0.1)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("bm25:b=1.5", "b must be a finite number, at least 0 and at most 1; got 1.5"),
        ("bm25:k1=inf", "k1 must be a finite number"),
        ("bm25:k1=nan", "k1 must be a finite number"),
        ("bm25:k=1", "no parameter 'k'; did you mean 'k1'"),
        ("bm25:k1=1,k1=2", "k1 is given twice"),
        ("bm25:wild", "no preset 'wild'"),
        ("all:rate=0", "above 0"),
        ("all:count=1.5", "a whole number"),
        ("all:mode=some", "one of all, any"),
        ("all:widths=[1", "missing ]"),
        ("all:parts=[bm25:b=2]", "cannot read|b must be"),
        ("all:parts=" + "[" * 99, "limit"),
    ],
)
def test_a_bad_spec_names_the_cause(spec, message):
    with pytest.raises(lexiplug.UsageError, match=message):
        make(spec)
