"""Components that are broken on purpose. Each class with a `breaks` of its own names the law that must reject it."""

import importlib
import pkgutil


def broken_classes():
    modules = [importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    return [cls for module in modules for cls in vars(module).values() if _is_broken(cls, module)]


def _is_broken(cls, module):
    return isinstance(cls, type) and cls.__module__ == module.__name__ and "breaks" in vars(cls)
