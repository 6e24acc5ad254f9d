"""From what a caller passes as a query to analyzed terms with weights. Text is never read as syntax."""

import numbers
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias

import attrs

from lexiplug import limits
from lexiplug.analysis.analyzer import Analyzer
from lexiplug.errors import UsageError
from lexiplug.scoring.sums import TAME

Repeats: TypeAlias = Literal["count", "once"]

_SHORT = 64
"""Up to this many terms, a loop has counted them before a `Counter` is set up."""


@attrs.frozen
class Terms:
    """A query of terms that are already analyzed, with their weights."""

    weights: Mapping[str, float]


QueryLike: TypeAlias = str | Mapping[str, float] | Terms | Sequence[str]
"""Text; words with weights, analyzed like text; `Terms`; or a list of tokens, taken as they are."""


def analyze_query(query: QueryLike, analyzer: Analyzer, repeats: Repeats = "count") -> dict[str, float]:
    """Terms and weights in order of first appearance, which is the order of every sum. A weight of 0 drops a term."""
    if isinstance(query, str):
        if len(query) > limits.QUERY_CHARACTERS:
            raise _too_long(len(query))
        terms: Sequence[str] = analyzer.terms(query)
    elif isinstance(query, Terms):
        return _weighted(query.weights, None)
    elif isinstance(query, Mapping):
        return _weighted(query, analyzer)
    elif isinstance(query, list | tuple):
        terms = _checked_words(query)
    else:
        raise UsageError(f"a query is text, a dict of weights, Terms or a list of tokens, not {type(query).__name__}")
    if repeats == "once":
        return dict.fromkeys(terms, 1)
    if len(terms) > _SHORT:
        return Counter(terms)  # type: ignore[return-value]
    weights: dict[str, float] = {}
    for term in terms:
        weights[term] = weights[term] + 1 if term in weights else 1
    return weights


def _weighted(words: Mapping[str, float], analyzer: Analyzer | None) -> dict[str, float]:
    if not isinstance(words, Mapping):
        raise UsageError(f"Terms takes a dict of weights, not {type(words).__name__}; pass tokens as a plain list")
    weights: dict[str, float] = {}
    for word in _checked_words(words):
        weight = words[word]
        if not isinstance(weight, numbers.Real) or not abs(weight) < TAME / 1e6:
            raise UsageError(f"the weight of {word!r} must be a finite number below 1e94; got {weight!r}")
        for term in analyzer.terms(word) if analyzer else (word,):
            weights[term] = weights.get(term, 0.0) + float(weight)
    return {term: weight for term, weight in weights.items() if weight}


def _checked_words(words: Iterable[str]) -> list[str]:
    checked = list(words)
    for word in checked:
        if not isinstance(word, str):
            raise UsageError(f"the words of a query are strings, not {word!r}")
    if (size := sum(map(len, checked)) + len(checked) - 1) > limits.QUERY_CHARACTERS:
        raise _too_long(size)
    return checked


def _too_long(size: int) -> UsageError:
    return UsageError(f"a query of {size:,} characters is past the limit of {limits.QUERY_CHARACTERS:,}")
