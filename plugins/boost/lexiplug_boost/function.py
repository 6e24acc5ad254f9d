"""A boost by the caller's own function."""

import inspect
import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Literal, Self

import attrs

import lexiplug


@attrs.frozen
class Boost:
    """The score becomes score·multiply + add. A negative score is divided instead, and a factor of 0 drops the hit."""

    multiply: float = 1.0
    add: float = 0.0


@attrs.frozen
class FunctionBoost(lexiplug.Reranker):
    """Boosts by `function(hit)` or `function(hit, context)`, which returns a factor, a `Boost`, or None."""

    neutral: ClassVar[tuple[Mapping[str, object], ...]] = (
        {"function": lambda hit: None},
        {"function": lambda hit: 1},
        {"function": lambda hit, context: Boost()},
    )

    function: Callable[..., float | Boost | None] = attrs.field()
    require_payload: bool = lexiplug.parameter(False)
    _contextual: bool = attrs.field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "_contextual", _takes_context(self.function))

    @classmethod
    def examples(cls) -> Sequence[Self]:
        return (
            cls(lambda hit: (0.5, 1, 1.5, 0)[sum(hit.id.encode()) % 4]),
            cls(lambda hit, context: Boost(2, context.top_confidence) if hit.score < context.top_score else None),
        )

    @property
    def payload_use(self) -> Literal["ignored", "optional", "required"]:
        if self.require_payload:
            return "required"
        return "optional" if self._contextual else "ignored"

    def adjust(self, pool: lexiplug.Hits, context: lexiplug.Context) -> lexiplug.Adjustment:
        answers = map(self.function, pool, [context] * len(pool)) if self._contextual else map(self.function, pool)
        factors, addends = [1.0] * len(pool), [0.0] * len(pool)
        for row, answer in enumerate(answers):
            if type(answer) is float:
                factors[row] = answer
            elif isinstance(answer, Boost):
                factors[row], addends[row] = _number(answer.multiply, pool, row), _number(answer.add, pool, row)
            elif answer is not None:
                factors[row] = _number(answer, pool, row)
        return lexiplug.Adjustment(multiply=factors, add=addends if any(addends) else None)


def _number(answer: object, pool: lexiplug.Hits, row: int) -> float:
    # False as a factor would drop the hit, and True would not promote it: neither is what a predicate means.
    if isinstance(answer, int | float | numbers.Real) and not isinstance(answer, bool):
        return float(answer)
    raise lexiplug.UsageError(
        f"boost: the function must return a number, a Boost of numbers or None; got {answer!r} for {pool.ids[row]!r}"
    )


def _takes_context(function: object) -> bool:
    if not callable(function):
        raise lexiplug.UsageError("function must be a Python function; a spec can name boost-value, -number or -age")
    try:
        signature = inspect.signature(function)
    except ValueError:  # Some built-in functions have none.
        return False
    for arguments in (["hit"], ["hit", "context"]):
        try:
            signature.bind(*arguments)
        except TypeError:
            continue
        return len(arguments) == 2
    raise lexiplug.UsageError(f"function must take (hit) or (hit, context), not {signature}")
