"""`--where`: conditions typed as text, turned into the `where` of a search.

A command line has no types, and a file may hold 2020 as a number or as text, so a value stands for both.
"""

import operator
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from lexiplug.arrays import Mask
from lexiplug.engine.where import Where, parse_where
from lexiplug.errors import DataError, UsageError
from lexiplug.index.metadata import values_of
from lexiplug.index.store import Snapshot
from lexiplug.plugging.registry import choices
from lexiplug.plugging.specs import parse_spec
from lexiplug.reading.cells import MAYBE_THOUSANDS, cell_value
from lexiplug.reading.columns import find_column

_CONDITION = re.compile(r"([^<>=!]*[^<>=!\s])\s*(==?|!=|<=?|>=?)\s*(.*?)\s*", re.DOTALL)
_ENDS = {">": ("gt", operator.gt), ">=": ("gte", operator.ge), "<": ("lt", operator.lt), "<=": ("lte", operator.le)}
_NUMERAL = re.compile(r"\s*[-+]?([0-9]{1,100}|[0-9]*\.[0-9]+)([eE][-+]?[0-9]{1,2})?\s*")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}(?![0-9])")
_ANY_DATE = re.compile(r"[0-9]+([-/.])[0-9]+\1[0-9]{4}")
_ANY_TEXT = {"gte": ""}
_SAMPLE = 1000
"""How many documents are looked at for the names of keys, and for the way that dates are written."""


class Condition(NamedTuple):
    key: str
    sign: str
    values: list[str]

    @classmethod
    def parse(cls, text: str) -> "Condition":
        found = _CONDITION.fullmatch(text.strip())
        if not found or found[3].startswith(("<", ">", "=")):
            raise UsageError(
                f"--where takes KEY=VALUE, KEY!=VALUE, KEY=[ONE,OF] or a range such as KEY>=1; got {text!r}"
            )
        key, sign, value = found.groups()
        values = _listed(value) if value.startswith(("[", '"')) else [value]
        if sign in _ENDS and not (len(values) == 1 and values[0]):
            raise UsageError(f"--where {text}: {sign} takes one value")
        return cls(key, sign, values)


def _listed(value: str) -> list[str]:
    """Lists and quotes are written as in a spec."""
    try:
        (parsed,) = parse_spec(f"where:value={value}")[1].values()
    except ValueError:
        parsed = {}
    items = parsed if isinstance(parsed, list) else [parsed]
    texts = [item for item in items if isinstance(item, str)]
    if len(texts) < len(items):
        raise UsageError(f'--where cannot read {value!r}; write a list as [one,two,"a, b"]')
    return texts


def where_for(conditions: Iterable[Condition], snapshot: Snapshot) -> Where | None:
    """All of the conditions must hold."""
    if not snapshot.corpus.size:
        return None
    parts = [_where(one._replace(key=_known_key(one.key, snapshot)), snapshot) for one in conditions]
    return {"$and": parts} if parts else None


def _where(condition: Condition, snapshot: Snapshot) -> Where:
    key, sign, values = condition
    if sign not in _ENDS:
        equal = {key: [meaning for value in values for meaning in _meanings(value)]}
        return {"$not": equal} if sign == "!=" else equal
    bound = _number(values[0])
    return _text_range(key, sign, values[0], snapshot) if bound is None else _number_range(key, sign, bound, snapshot)


def _meanings(value: str) -> list[Any]:
    return [value, None] if value == "null" else [value, cell_value(value)]


def _number(text: str) -> float | None:
    if not _NUMERAL.fullmatch(text):
        return None
    return int(text) if text.strip().lstrip("+-").isdigit() else float(text)


def _number_range(key: str, sign: str, bound: float, snapshot: Snapshot) -> Where:
    """Numerals kept as text count as their numbers. Text with no digit, such as "n/a", is in no range."""
    end, holds = _ENDS[sign]
    inside = []
    for text in _texts(key, snapshot):
        if MAYBE_THOUSANDS.fullmatch(text):
            raise DataError(f"cannot compare {key} with {bound}: in {text!r}, the point may group thousands or not")
        if (number := _number(text)) is None and re.search(r"\d", text) and text != "#DIV/0!":
            hint = "; for dates, give the bound as one: 2020-01" if _ISO_DATE.match(text) else ", such as 1234.5"
            raise DataError(
                f"cannot compare {key} with {bound}: it holds {text[:60]!r}, which is no plain number{hint}"
            )
        if number is not None and holds(number, bound):
            inside.append(text)
    return {"$or": [{key: {end: bound}}, {key: inside}]}


def _text_range(key: str, sign: str, bound: str, snapshot: Snapshot) -> Where:
    texts = _texts(key, snapshot, _SAMPLE)
    if not texts:
        raise UsageError(f"cannot compare {key} with {bound!r}: it holds no text, and the bound is no plain number")
    if not (_ANY_DATE.fullmatch(bound) or any(map(_ISO_DATE.match, [bound, *texts]))):
        return {key: {_ENDS[sign][0]: bound}}
    for text in (bound, *texts):
        if text and not _ISO_DATE.match(text):
            fault = UsageError if text is bound else DataError
            raise fault(f"cannot compare {key} by date: {text[:60]!r} is not written as YYYY-MM-DD")
    # A day or a month includes every moment that begins with it.
    return {key: {"gt": ""} | {_ENDS[sign][0]: bound + "\uffff" if sign in (">", "<=") else bound}}


def _texts(key: str, snapshot: Snapshot, limit: int | None = None) -> list[str]:
    """The distinct strings under a key."""
    numbers = np.flatnonzero(_holders({key: _ANY_TEXT}, snapshot))[:limit].tolist()
    values = (value for number in numbers for value in values_of(snapshot.metadata(number), key))
    return list(dict.fromkeys(value for value in values if isinstance(value, str)))


def _holders(where: Where, snapshot: Snapshot) -> Mask:
    mask = parse_where(where).mask(snapshot)
    return mask if snapshot.live is None else mask & snapshot.live


def _known_key(key: str, snapshot: Snapshot) -> str:
    """The key as the documents spell it. One that no document has is a slip, and would silently match nothing."""
    anything = [{key: value} for value in (_ANY_TEXT, {"gte": -np.inf}, [None, False, True])]
    if _holders({"$or": anything}, snapshot).any():
        return key
    keys = sorted(
        {path for number in snapshot.all_docs[:_SAMPLE].tolist() for path in _paths(snapshot.metadata(number))}
    )
    if found := find_column(keys, [key]):
        return found
    raise UsageError(f"no document has the metadata key {key!r}; {choices(key, map(str.lower, keys[:40]), 'the keys')}")


def _paths(metadata: dict[str, Any]) -> Iterator[str]:
    for key, value in metadata.items():
        yield from (f"{key}.{path}" for path in _paths(value)) if isinstance(value, dict) else [key]
