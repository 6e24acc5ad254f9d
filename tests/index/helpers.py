"""What the index's tests share: strategies, and plain-Python statements of the right answer."""

import operator
import os
import subprocess
import sys
from pathlib import Path

from hypothesis import strategies as st

import lexiplug

WORDS = ["plum", "jam", "fig", "oat", "猫"]
ENDS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}

words = st.sampled_from(WORDS)
texts = st.lists(words, max_size=6).map(" ".join)
phrases = st.lists(words, min_size=1, max_size=3).map(" ".join)
ids = st.sampled_from([*"abcdefghijkl", "a\0", "B", "é", "10", "9", "\U0001f408", "\uffff"])
numbers = st.sampled_from([-1, 0, 1, 1.0, 1.5, 2**53, 2**53 + 1, 10**30, float("inf")])
strings = st.sampled_from(["", "1", "en", "fr"])
scalars = st.one_of(st.none(), st.booleans(), numbers, strings)
flat = st.one_of(scalars, st.just(float("nan")), st.lists(scalars, max_size=3))
metadata = st.fixed_dictionaries({}, optional={"a": flat, "b": st.one_of(flat, st.fixed_dictionaries({"c": flat}))})
documents = st.builds(
    lexiplug.Document,
    ids,
    st.one_of(texts, st.lists(words, max_size=4)),
    st.dictionaries(st.sampled_from(["abstract", "title", "zone"]), texts, max_size=2),
    metadata,
)
ranges = st.one_of(
    *(st.dictionaries(st.sampled_from(list(ENDS)), ends, min_size=1, max_size=2) for ends in (numbers, strings))
)
wheres = st.recursive(
    st.dictionaries(
        st.sampled_from(["a", "b", "b.c"]), st.one_of(scalars, st.lists(scalars, max_size=4), ranges), max_size=2
    ),
    lambda inner: st.one_of(
        st.fixed_dictionaries({"$not": inner}),
        st.dictionaries(st.sampled_from(["$or", "$and"]), st.lists(inner, max_size=3), min_size=1, max_size=1),
    ),
    max_leaves=3,
)
_FILTERS = {
    "where": wheres,
    "ids": st.one_of(st.lists(ids, max_size=15), st.frozensets(ids, min_size=5)),
    "require": st.lists(words, max_size=2),
    "exclude": words,
    "phrases": st.lists(phrases, max_size=2),
}
filters = st.lists(st.sampled_from(list(_FILTERS)), max_size=2).flatmap(
    lambda names: st.fixed_dictionaries({name: _FILTERS[name] for name in names})
)


def allows(document, where=None, ids=None, require=(), exclude="", phrases=()):
    contents = [document.text, *document.fields.values()]
    spelt = [f" {content if isinstance(content, str) else ' '.join(content)} " for content in contents]

    def holds(text):
        return any(f" {text} " in field for field in spelt)

    return (
        _satisfies(document.metadata, where or {})
        and (ids is None or document.id in ids)
        and all(map(holds, [*require, *phrases]))
        and not any(map(holds, exclude.split()))
    )


def _satisfies(row, where):
    return all(_condition(row, key, wanted) for key, wanted in where.items())


def _condition(row, key, wanted):
    if key == "$not":
        return not _satisfies(row, wanted)
    if key in ("$and", "$or"):
        return (all if key == "$and" else any)(_satisfies(row, part) for part in wanted)
    held = row
    for step in key.split("."):
        if not isinstance(held, dict) or step not in held:
            return False
        held = held[step]
    return any(_fits(value, wanted) for value in (held if isinstance(held, list) else [held]))


def _fits(value, wanted):
    def kind(value):
        return float if type(value) is int else type(value)

    if isinstance(wanted, dict):
        return all(kind(value) is kind(end) and ENDS[name](value, end) for name, end in wanted.items())
    return any(kind(value) is kind(one) and value == one for one in (wanted if isinstance(wanted, list) else [wanted]))


def index_of(documents, analyzer="standard"):
    index = lexiplug.Index(analyzer)
    index.add(documents)
    return index


def contents(index):
    """Everything that an index holds, in a form that tells NaN, 1, 1.0 and True apart."""
    return {name: ascii(_with_sorted_fields(index[name])) for name in index}


def _with_sorted_fields(document):
    return document.id, document.text, sorted(document.fields.items()), document.metadata


def data_files(folder):
    return {path.name: path.stat().st_mtime_ns for path in Path(folder).glob("lexiplug-*")}


def python(script, *arguments, **environment):
    """What a script prints in a new process."""
    command = [sys.executable, "-c", script, *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
