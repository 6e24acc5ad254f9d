"""Which document was chosen for which query, and how often."""

import numbers
import os
import threading
from collections.abc import Collection, Iterable

import lexiplug
from lexiplug_feedback import snapshots
from lexiplug_feedback.choices import Choices, Key

MIN_SIMILARITY = 0.3


class History:
    """Two queries are the same if they have the same set of terms. It may be used from many threads."""

    def __init__(self, analyzer: str | lexiplug.Analyzer = "standard") -> None:
        self.analyzer = lexiplug.analyzer(analyzer)
        self._choices = Choices()
        self._lock = threading.Lock()
        self._writing = threading.Lock()

    def __len__(self) -> int:
        """The number of distinct queries."""
        return len(self._choices)

    def learn(self, query: lexiplug.QueryLike, id: str) -> bool:
        """Count one choice. False if the query has no terms, and so nothing was recorded."""
        key, name = self._key(query), _checked_id(id)
        if key:
            with self._lock:
                self._choices.add(key, name, 1)
        return bool(key)

    def counts(self, query: lexiplug.QueryLike) -> dict[str, int]:
        """How often each document was chosen for this very query."""
        key = self._key(query)
        with self._lock:
            return dict(self._choices.counts(key))

    def exact(self, query: lexiplug.QueryLike) -> dict[str, float]:
        """Each document's strength: its count over the largest count under this query."""
        counts = self.counts(query)
        most = max(counts.values(), default=0)
        return {name: count / most for name, count in counts.items()}

    def fuzzy(
        self, query: lexiplug.QueryLike, min_similarity: float = MIN_SIMILARITY, *, among: Collection[str] | None = None
    ) -> dict[str, float]:
        """Each document's best strength · similarity, over the recorded queries that are similar enough.

        The similarity of two sets of terms is |A ∩ B| / max(|A|, |B|). `among` keeps only some ids, which is faster.
        """
        if not (isinstance(min_similarity, float | numbers.Real) and 0 < min_similarity <= 1):
            raise lexiplug.UsageError(f"min_similarity must be above 0 and at most 1; got {min_similarity!r}")
        key = self._key(query)
        with self._lock:
            return self._choices.strengths(key, min_similarity, None if among is None else _as_set(among))

    def forget(self, query: lexiplug.QueryLike | None = None, id: str | None = None) -> int:
        """Drop a query's choices, a document's, or with both that one pair. Returns how many choices they were."""
        if query is None and id is None:
            raise lexiplug.UsageError("forget takes a query, an id or both; to forget everything, use clear")
        key, name = None if query is None else self._key(query), None if id is None else _checked_id(id)
        with self._lock:
            return self._choices.remove(key, name)

    def clear(self) -> None:
        with self._lock:
            self._choices = Choices()

    def snapshot(self, path: str | os.PathLike[str]) -> None:
        """Write the counts to a JSON file, which at every moment is either the old one or the new, whole."""
        # Snapshots take turns, or an older one could land on top of a newer. Searches wait only for the copy.
        with self._writing:
            with self._lock:
                analyzer, entries = self.analyzer, self._choices.entries()
            snapshots.write(path, analyzer, entries)

    def restore(self, path: str | os.PathLike[str]) -> None:
        """Replace the counts and the analyzer by those of a snapshot. A bad file changes nothing."""
        analyzer, entries = snapshots.read(path)
        choices = Choices()
        for key, counts in entries:
            for name, count in counts.items():
                choices.add(key, name, count)
        with self._lock:
            self.analyzer, self._choices = analyzer or self.analyzer, choices

    def _key(self, query: lexiplug.QueryLike) -> Key:
        return frozenset(lexiplug.analyze_query(query, self.analyzer, "once"))

    def __repr__(self) -> str:
        return f"<History of {len(self):,} queries>"


def _as_set(ids: Iterable[str]) -> set[str]:
    return {ids} if isinstance(ids, str) else set(ids)


def _checked_id(id: object) -> str:
    """As in an index, an integer stands for its digits."""
    if not (isinstance(id, str | numbers.Integral) and not isinstance(id, bool) and id != ""):
        raise lexiplug.UsageError(f"a chosen document is named by its id, a non-empty string; got {id!r}")
    return str(id)
