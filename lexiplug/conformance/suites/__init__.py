"""A suite for each kind of component: the module named for the kind, with its laws in `LAWS`."""

import importlib
from importlib.util import find_spec

from lexiplug.conformance.laws import Law


def suite_of(kind: str) -> list[Law]:
    """The laws of one kind, and then those common to all."""
    modules = [f"{__name__}.{name}" for name in (kind, "common")]
    return [law for module in modules if find_spec(module) for law in importlib.import_module(module).LAWS]
