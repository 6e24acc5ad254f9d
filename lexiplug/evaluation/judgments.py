"""Queries, and the documents that are relevant to each."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from lexiplug.documents import checked_id, checked_ids
from lexiplug.engine.queries import QueryLike
from lexiplug.errors import DataError

Grades: TypeAlias = Mapping[str, float] | Iterable[str]
"""A grade for each judged document, or the ids of the relevant ones. A grade above 0 is relevant."""


class Judgments:
    """`Judgments({"plum jam": ["d1", "d7"]})`, or by query id: `Judgments({"q1": {"d1": 2}}, {"q1": "plum jam"})`.

    Only judged queries count. They are kept in order of id, so that no result depends on the order of a file.
    """

    def __init__(
        self,
        grades: Mapping[str, Grades] | Iterable[tuple[str, Grades]],
        queries: Mapping[str, QueryLike] | None = None,
    ) -> None:
        merged: dict[str, dict[str, float]] = {}
        for key, given in _pairs(grades):
            query = key if isinstance(key, str) else checked_id(key)
            _merge(merged.setdefault(query, {}), given, query)
        if not merged:
            raise DataError("there are no judgments")
        texts = {key: key for key in merged} if queries is None else {str(key): queries[key] for key in queries}

        self.grades: Mapping[str, Mapping[str, float]] = {key: merged[key] for key in sorted(merged) if key in texts}
        self.queries: Mapping[str, QueryLike] = {key: texts[key] for key in self.grades}
        self.unknown_queries = sorted(merged.keys() - texts.keys())
        """Ids that are judged but name no query. They are left out, and every evaluation says so."""
        if not self.grades:
            example = f"the queries have ids like {min(texts)!r}" if texts else "there are no queries"
            raise DataError(f"no judgment matches a query: they name ids like {min(merged)!r}, and {example}")

    def __len__(self) -> int:
        return len(self.queries)

    def __repr__(self) -> str:
        return f"<Judgments of {len(self):,} queries>"


JudgmentsLike: TypeAlias = Judgments | Mapping[str, Grades] | Iterable[tuple[str, Grades]]


def _pairs(grades: Any) -> list[tuple[Any, Any]]:
    if isinstance(grades, Mapping):
        return list(grades.items())
    pairs = list(grades) if isinstance(grades, Iterable) and not isinstance(grades, str) else [grades]
    for pair in pairs:
        if not (isinstance(pair, tuple | list) and len(pair) == 2):
            raise DataError(
                f"judgments are a dict of each query's relevant ids, or such pairs, not {repr(pair)[:60]}; "
                "lexiplug.read_judgments reads files"
            )
    return pairs


def _merge(known: dict[str, float], given: Grades, query: str) -> None:
    graded = given if isinstance(given, Mapping) else dict.fromkeys(checked_ids(given), 1)
    for key, grade in graded.items():
        doc = checked_id(key)
        if not isinstance(grade, int | float | np.number | np.bool_) or not -1e18 < grade < 1e18:
            raise DataError(f"the grade of {doc!r} for the query {query!r} must be a finite number; got {grade!r}")
        if known.setdefault(doc, int(grade) if grade == int(grade) else float(grade)) != grade:
            raise DataError(f"{doc!r} is graded both {known[doc]} and {grade} for the query {query!r}")
