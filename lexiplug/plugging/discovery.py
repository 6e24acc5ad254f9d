"""Reads the entry points, in a fixed order, without importing any plugin."""

import functools
import importlib
import re
from collections.abc import Callable, Iterator

import attrs

GROUP = "lexiplug"
FALLBACK_GROUP = "lexiplug.fallback"
_RELEASE = r"([0-9]+(?:\.[0-9]+)*)"


@attrs.frozen
class Source:
    """Where a plugin comes from, and how to import it."""

    name: str
    distribution: str
    load: Callable[[], object]
    fallback: bool = False
    """Whether it gives way to any plugin of the same name, and its components to those of the same name."""


def builtin_source() -> Source:
    return Source("builtin", "lexiplug", functools.partial(importlib.import_module, "lexiplug.builtin"))


def installed_sources() -> Iterator[Source]:
    from importlib import metadata  # Slow to import, and `import lexiplug` does not need it.

    def load(entry: metadata.EntryPoint, requirements: list[str]) -> object:
        _check_core(requirements, core_version)
        return entry.load()

    core_version = functools.cache(functools.partial(metadata.version, "lexiplug"))
    entries = metadata.entry_points()
    ordinary = entries.select(group=GROUP)
    spare = [entry for entry in entries.select(group=FALLBACK_GROUP) if entry.name not in ordinary.names]
    for entry in sorted([*ordinary, *spare], key=lambda entry: (entry.name, entry.value)):
        about = entry.dist.metadata if entry.dist else None
        distribution = f"{about['Name']} {about['Version']}" if about else entry.value
        requirements = about.get_all("Requires-Dist", []) if about else []
        yield Source(entry.name, distribution, functools.partial(load, entry, requirements), entry in spare)


def _check_core(requirements: list[str], core_version: Callable[[], str]) -> None:
    for line in requirements:
        if line.lower().startswith("lexiplug") and (needed := _unmet(line, core_version())):
            raise ImportError(f"it needs lexiplug{needed}, but {core_version()} is installed")


@functools.cache
def _unmet(line: str, version: str) -> str:
    if _plainly_met(line, version):
        return ""
    from packaging.requirements import Requirement  # Slow to import.

    requirement = Requirement(line)
    applies = requirement.name.lower() == "lexiplug" and (not requirement.marker or requirement.marker.evaluate())
    met = requirement.specifier.contains(version, prereleases=True)
    return str(requirement.specifier) if applies and not met else ""


def _plainly_met(line: str, version: str) -> bool:
    """The usual requirement, as build tools write it: `lexiplug<0.2,>=0.1`."""
    found = re.fullmatch(rf"lexiplug<{_RELEASE},>={_RELEASE} {_RELEASE}", f"{line} {version}")
    if found is None:
        return False
    high, low, installed = ([*map(int, re.sub(r"(\.0+)+$", "", text).split("."))] for text in found.groups())
    return low <= installed < high
