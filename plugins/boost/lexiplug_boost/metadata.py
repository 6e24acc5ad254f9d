"""Ready-made boosts that read one metadata key, so that a spec can name them."""

import functools
import math
import time
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, ClassVar, Self

import attrs

import lexiplug

_HOUR, _DAY = 3_600, 86_400


@attrs.frozen
class _MetadataBoost(lexiplug.Reranker):
    """A document that lacks the key, or holds None or "" there, is left alone."""

    key: str = lexiplug.parameter()

    @abstractmethod
    def factor_for(self, values: list[Any]) -> float: ...

    def adjust(self, pool: lexiplug.Hits, context: lexiplug.Context) -> lexiplug.Adjustment:
        factors = []
        for hit in pool:
            values = [value for value in hit.values(self.key) if value is not None and value != ""]
            try:
                factors.append(self.factor_for(values) if values else 1.0)
            except (TypeError, ValueError, OverflowError) as error:
                raise lexiplug.DataError(f"cannot boost {hit.id!r} by its metadata {self.key!r}: {error}") from None
        return lexiplug.Adjustment(multiply=factors)


def _as_text(value: object) -> str:
    """A spec holds only text, so 2020 and true are compared as "2020" and "true"."""
    return value if isinstance(value, str) else str(value).lower().removesuffix(".0")


@attrs.frozen
class ValueBoost(_MetadataBoost):
    """Multiplies by `factor` where the metadata `key` is `value`, or is a list that holds it."""

    neutral: ClassVar[tuple[Mapping[str, object], ...]] = ({"factor": 1},)

    value: str = attrs.field(converter=_as_text, kw_only=True)
    factor: float = lexiplug.parameter(2.0, low=0)

    @classmethod
    def examples(cls) -> Sequence[Self]:
        return cls("group", value=1), cls("group", value=1, factor=0)

    def factor_for(self, values: list[Any]) -> float:
        return self.factor if self.value in map(_as_text, values) else 1.0


@attrs.frozen
class NumberBoost(_MetadataBoost):
    """Multiplies by 1 + weight·ln(1 + x), for a count such as popularity. An x below 0 counts as 0."""

    drops: ClassVar[bool] = False
    neutral: ClassVar[tuple[Mapping[str, object], ...]] = ({"weight": 0},)

    weight: float = lexiplug.parameter(0.1, low=0)

    @classmethod
    def examples(cls) -> Sequence[Self]:
        return (cls("group"),)

    def factor_for(self, values: list[Any]) -> float:
        return 1 + self.weight * math.log1p(max(0.0, *map(_finite, values)))


@attrs.frozen
class AgeBoost(_MetadataBoost):
    """Multiplies by 1 + weight·2^(-age/half_life), in days, for an ISO 8601 date or a Unix time in seconds.

    Without `now`, ages are taken at the end of the current hour, so that scores hold still from page to page.
    """

    drops: ClassVar[bool] = False
    neutral: ClassVar[tuple[Mapping[str, object], ...]] = ({"weight": 0},)

    half_life: float = lexiplug.parameter(30.0, above=0)
    weight: float = lexiplug.parameter(1.0, low=0)
    now: str | None = lexiplug.parameter(None)

    def __attrs_post_init__(self) -> None:
        try:
            self._now()
        except ValueError:
            raise lexiplug.UsageError(f"now must be an ISO 8601 date, such as 2024-05-31; got {self.now!r}") from None

    @classmethod
    def examples(cls) -> Sequence[Self]:
        return (cls("group", half_life=1 / _DAY, now="1970-01-01T00:00:02"),)

    def factor_for(self, values: list[Any]) -> float:
        days = max(self._now() - max(map(_seconds, values)), 0.0) / _DAY
        return 1 + self.weight * math.exp2(-days / self.half_life)

    def _now(self) -> float:
        return (time.time() // _HOUR + 1) * _HOUR if self.now is None else _seconds(self.now)


def _seconds(date: Any) -> float:
    return _timestamp(date) if isinstance(date, str) else _finite(date)


@functools.lru_cache(maxsize=1 << 12)
def _timestamp(date: str) -> float:
    """A date with no zone is in UTC, so that the machine's zone changes no ranking."""
    moment = datetime.fromisoformat(date)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _finite(value: Any) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError(f"{value!r} is not finite")
    return number
