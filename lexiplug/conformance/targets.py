"""From what a caller names to the classes to test."""

import types
from collections.abc import Iterator

from lexiplug.conformance.laws import Target
from lexiplug.errors import PluginError, UsageError
from lexiplug.plugging.component import Component
from lexiplug.plugging.hookspecs import HOOKS, hookimpl
from lexiplug.plugging.registry import Plugin, Registry, choices, default_registry


def every_target(registry: Registry) -> list[Target]:
    """Leaves out broken plugins and names that clash, which `faults` reports."""
    installed = registry is default_registry()
    return [Target(name, cls, registry, installed) for kind in HOOKS for name, cls in registry.usable(kind).items()]


def faults(registry: Registry) -> Iterator[str]:
    """Why something that is installed cannot be checked."""
    yield from (_broken(plugin) for plugin in registry.plugins if plugin.error)
    for kind in HOOKS:
        for name in registry.names(kind):
            try:
                registry.get(kind, name)
            except PluginError as clash:
                yield str(clash)


def _broken(plugin: Plugin) -> str:
    return f"the plugin {plugin.name!r} ({plugin.distribution}) cannot be checked, as it is broken: {plugin.error}"


def targets_of(wanted: str | type[Component], registry: Registry) -> list[Target]:
    if isinstance(wanted, str):
        found = _named(wanted, registry)
        return [
            Target(name, registry.get(kind, name), registry, registry is default_registry()) for kind, name in found
        ]
    if not (isinstance(wanted, type) and issubclass(wanted, Component) and hasattr(wanted, "kind")):
        raise UsageError(f"the kit checks a name or a component's class, not {wanted!r}")
    return [target for target in every_target(registry) if target.cls is wanted] or [_uninstalled(wanted, registry)]


def _named(wanted: str, registry: Registry) -> list[tuple[str, str]]:
    """`KIND/NAME` is one component. A bare name is every component of that name, and all that such a plugin has."""
    kind, slash, name = wanted.partition("/")
    if slash and kind in HOOKS:
        return [(kind, name)]
    found = [(kind, wanted) for kind in HOOKS if wanted in registry.names(kind)]
    for plugin in registry.plugins:
        if plugin.name == wanted:
            if plugin.error:
                raise PluginError(_broken(plugin))
            found += [(kind, name) for kind, classes in plugin.provides.items() for name in classes]
    if found:
        return found
    known = {name for kind in HOOKS for name in registry.names(kind)} | {plugin.name for plugin in registry.plugins}
    raise UsageError(f"no component or plugin is named {wanted!r}; {choices(wanted, sorted(known), 'installed')}")


def _uninstalled(cls: type[Component], registry: Registry) -> Target:
    """The class in a registry of its own, beside the installed plugins."""
    if registry is not default_registry():
        raise UsageError(f"the registry that was given does not supply {cls.__name__}")
    plugin = types.ModuleType(cls.__name__)
    setattr(plugin, HOOKS[cls.kind], hookimpl(lambda: {cls.__name__: cls}))
    own = Registry()
    own.register(plugin)
    return Target(cls.__name__, cls, own, installed=False)
