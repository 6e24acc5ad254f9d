"""A plugin framework for lexical ranking.

The public names are those listed in `__init__.pyi`, and those of `lexiplug.arrays`, `lexiplug.formulas`,
`lexiplug.limits`, `lexiplug.adapting` and `lexiplug.conformance`. Each is imported when it is first asked for, so a
process loads only what it uses.
"""

import ast as _ast
import importlib as _importlib
import pathlib as _pathlib

_MODULES = {
    alias.name: statement.module
    for statement in _ast.parse(_pathlib.Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(statement, _ast.ImportFrom)
    for alias in statement.names
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if _MODULES[name] == __name__:
        return _importlib.import_module(f"{__name__}.{name}")
    return globals().setdefault(name, getattr(_importlib.import_module(_MODULES[name]), name))


def __dir__() -> list[str]:
    return __all__
