import enum
from datetime import datetime, timedelta, timezone
from pathlib import Path, PurePosixPath, PureWindowsPath
from zoneinfo import ZoneInfo

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiplug
from lexiplug.adapting import as_plain, open_engine, pack_metadata, save_engine, unpack_metadata

ZONES = st.builds(
    timezone, st.timedeltas(timedelta(hours=-14), timedelta(hours=14)).map(lambda x: x - x % timedelta(0, 1))
)
MOMENTS = st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1), timezones=ZONES)
LEAVES = st.one_of(
    *(st.none(), st.booleans(), st.integers(), st.floats(allow_nan=False), st.text(), st.binary(), st.uuids()),
    *(st.datetimes(), MOMENTS, st.dates(), st.timedeltas(), st.decimals(allow_nan=False)),
    st.times().map(lambda time: time.replace(fold=0)),
    st.sampled_from([Path("a/b"), PurePosixPath("/c"), PureWindowsPath("C:/d"), "_lexiplug_exact", "dict"]),
)
VALUES = st.recursive(
    LEAVES | st.sets(LEAVES, max_size=1) | st.frozensets(LEAVES, max_size=1),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(LEAVES, inner),
    max_leaves=6,
)


class Colour(enum.StrEnum):
    RED = "red"


class Shape(enum.Enum):
    ROUND = 1


@attrs.frozen
class Counts(lexiplug.TermScorer):
    def weigh(self, postings, corpus):
        return postings.tf


def through_an_index(metadata):
    index = lexiplug.Index()
    index.add(lexiplug.Document("a", metadata=pack_metadata(metadata)))
    return unpack_metadata(index["a"].metadata)


@given(st.dictionaries(LEAVES, VALUES, max_size=3))
def test_metadata_comes_back_with_its_values_types_and_order(metadata):
    assert repr(through_an_index(metadata)) == repr(metadata)


@given(MOMENTS, MOMENTS)
def test_moments_of_any_zone_sort_as_their_plain_forms(one, other):
    assert (one < other) == (as_plain(one) < as_plain(other))


def test_zones_arrays_and_subclasses():
    moment = datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Paris"))
    exact = {"at": moment, "vector": np.ones((2, 1), np.float32), "_lexiplug_exact": "mine"}
    exact |= {"words": np.array(["a", "bc"]), "objects": np.array([Path("a"), None])}
    back = through_an_index(exact | {"colour": Colour.RED, "count": np.int64(3)})
    assert repr(back) == repr(exact | {"colour": "red", "count": 3})


def test_what_cannot_come_back_equal_is_refused_by_its_key():
    cycle = []
    cycle += [cycle, cycle]
    for value, message in ([Shape.ROUND], "Shape"), (np.datetime64(1, "ns"), "datetime64"), (cycle, "nested"):
        with pytest.raises(lexiplug.DataError, match=f"metadata 'odd' .*{message}"):
            pack_metadata({"odd": value})


def test_an_engine_is_saved_with_its_scorer_and_settings(tmp_path):
    save_engine(lexiplug.Engine(lexiplug.Index(), "bm25:b=0.1", repeats="once"), tmp_path, "mine", {"tags": {"x"}})
    engine, settings = open_engine(tmp_path, "mine")
    assert (engine.scorer.b, engine.repeats, settings) == (0.1, "once", {"tags": {"x"}})
    with pytest.raises(lexiplug.LexiplugError, match="overwrite"):
        save_engine(lexiplug.Engine(lexiplug.Index()), tmp_path, "mine", {})
    assert open_engine(tmp_path, "mine")[1] == settings
    with pytest.raises(lexiplug.DataError, match=r"no other\.json"):
        open_engine(tmp_path, "other")
    (tmp_path / "mine.json").write_text("[")
    with pytest.raises(lexiplug.DataError, match=r"mine\.json"):
        open_engine(tmp_path, "mine")


def test_what_a_save_cannot_hold_is_never_dropped_in_silence(tmp_path):
    engine = lexiplug.Engine(lexiplug.Index(), Counts())
    save_engine(engine, tmp_path, "mine", {})
    with pytest.raises(lexiplug.UsageError, match="scorer="):
        open_engine(tmp_path, "mine")
    assert open_engine(tmp_path, "mine", Counts())[0].scorer == Counts()
    with pytest.raises(lexiplug.UsageError, match="decorators"):
        save_engine(engine.wrap("proximity-damp"), tmp_path, "mine", {})
