"""The general scorer contract."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import attrs

from lexiplug.arrays import Docs, Floats, Mask
from lexiplug.index.statistics import CorpusStats
from lexiplug.plugging.component import Component
from lexiplug.scoring.query import Query
from lexiplug.scoring.sums import Sum, Top


@attrs.frozen
class Reduction:
    """A claim that a scorer with the parameters `at` is the scorer named `to`, which the conformance kit tests.

    The other scorer gets the parameters `given`, and for the rest this one's values of the same name.
    """

    to: str
    at: Mapping[str, object]
    given: Mapping[str, object] = attrs.Factory(dict)
    exact: bool = True
    """Bit for bit, or else to rounding."""


class Scorer(Component, ABC):
    """A ranking function: which documents match, and an array of scores for an array of documents.

    A scorer is an `@attrs.frozen` class, because equal scorers share cached weights. It is called from many threads,
    never once per document. A document's score may depend on the query, on that document and on corpus-wide
    statistics, but not on its number or on the other documents in the array. Most formulas are sums over terms,
    and subclass `TermScorer`.
    """

    __slots__ = ()
    kind: ClassVar[str] = "scorer"

    needs: ClassVar[frozenset[str]] = frozenset()
    """What it reads beyond frequencies and lengths: "fields", "positions". An index without them is refused."""

    prior: ClassVar[bool] = False
    """A prior reads no query term. It scores every document and matches none, so it serves only as a part."""

    reduces_to: ClassVar[tuple[Reduction, ...]] = ()

    monotone: ClassVar[frozenset[str]] = frozenset()
    """Claims for the kit to test: "tf" (a weight never falls as tf rises), "length" (nor rises as the length does).

    Pruning does not rely on them.
    """

    def check(self, corpus: CorpusStats) -> None:
        """Raise `UsageError` if the parameters do not fit this corpus. Called before every search."""

    def candidates(self, query: Query) -> Docs:
        """Ascending document numbers that include every match. By default, the holders of any term."""
        return query.holders()

    def matches(self, query: Query, docs: Docs) -> Mask:
        """Which of the documents match. By default, those that hold any term. A match may score 0 or less."""
        return query.holds_any(docs)

    @abstractmethod
    def score(self, query: Query, docs: Docs) -> Floats:
        """The float64 scores of live documents, given in any order.

        Inside a composite or a blend it is asked about documents that do not match, and gives its background score:
        0 for most formulas. The engine reports 0 for a non-match regardless.
        """

    def as_sum(self, query: Query) -> Sum | None:
        """The scorer as a `Sum` that has the same matches and the very same bits, if there is one."""
        return None

    def shortcut(self, query: Query, k: int, allowed: Mask | None, top: Top) -> tuple[Docs, Floats] | None:
        """For a scorer that is no sum, yet knows a way to its best k allowed matches that beats `bound`.

        It gives what scoring every candidate would: those documents, by score and then by `snapshot.id_order`, and
        the very same finite scores. `top` is the executor's, and ranks any tame sum that has no last step.
        """
        return None

    def bound(self, query: Query) -> Sum | None:
        """For a scorer that is no sum: a `Sum` that holds every match and is nowhere below `score`.

        The engine then scores only the documents whose bound reaches the top k. Use `Sum.padded` against rounding.
        With neither a sum nor a bound, every candidate is scored.
        """
        return None
