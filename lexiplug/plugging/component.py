"""What every pluggable class has in common."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, Self, TypeVar

_T = TypeVar("_T")


class Component:
    """A class that a hook can supply. Its parameters are attrs fields, declared with `lexiplug.parameter`."""

    __slots__ = ()

    kind: ClassVar[str]
    """Which hook supplies it; each contract sets this."""

    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {}
    """Named sets of parameters, chosen with `preset=NAME`."""

    exemptions: ClassVar[Mapping[str, str]] = {}
    """Laws of the conformance kit that do not apply, by name, each with the reason that the report prints."""

    @classmethod
    def examples(cls) -> Sequence[Self]:
        """Instances for the conformance kit, beside the defaults. A class that has no defaults must give some."""
        return ()

    def exemption(self, law: str) -> str | None:
        """Why a law does not apply to this instance. Override it where that depends on the parameters."""
        return self.exemptions.get(law)


class FrozenMap(Mapping[str, _T]):
    """A hashable mapping, in key order: the value of a parameter that is annotated as a `Mapping`."""

    __slots__ = ("_entries",)

    def __init__(self, entries: Mapping[str, _T]) -> None:
        self._entries = {key: entries[key] for key in sorted(entries)}

    def __getitem__(self, key: str) -> _T:
        return self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __hash__(self) -> int:
        return hash(tuple(self._entries.items()))

    def __repr__(self) -> str:
        return repr(self._entries)
