import types

import lexiplug
from lexiplug.plugging.hookspecs import HOOKS


def registry_of(*classes):
    """The core's components, bm25, and these classes under their own names."""
    registry = lexiplug.Registry(discover=False)
    for name, cls in {"bm25": type(lexiplug.scorer("bm25")), **{cls.__name__: cls for cls in classes}}.items():
        plugin = types.ModuleType(name)
        setattr(plugin, HOOKS[cls.kind], lexiplug.hookimpl(lambda name=name, cls=cls: {name: cls}))
        registry.register(plugin)
    return registry
