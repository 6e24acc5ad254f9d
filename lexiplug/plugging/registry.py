"""The registry: which plugins loaded, what they supply, and components made from specs."""

import contextvars
import difflib
import functools
import inspect
import threading
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs
import pluggy

from lexiplug.errors import PluginError, UsageError
from lexiplug.plugging import hookspecs
from lexiplug.plugging.component import Component
from lexiplug.plugging.discovery import Source, builtin_source, installed_sources
from lexiplug.plugging.specs import Nested, Value, format_spec, parse_spec


@attrs.frozen
class Plugin:
    """One plugin, loaded or broken."""

    name: str
    distribution: str
    provides: Mapping[str, Mapping[str, type[Any]]] = attrs.Factory(dict)
    """Its classes, by kind and then by name."""
    error: str | None = None
    fallback: bool = False


class Registry:
    """The built-in components and, unless `discover` is false, those of every installed plugin.

    Plugins load on first use. One that fails is kept with its error, which is raised only when it is asked for.
    """

    def __init__(self, *, discover: bool = True) -> None:
        self._discover = discover
        self._lock = threading.RLock()
        self._plugins: list[Plugin] | None = None
        self._loading = False
        self._names: dict[type, str | None] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process has its own installed plugins.
        return default_registry, ()

    @property
    def plugins(self) -> tuple[Plugin, ...]:
        with self._lock:
            if self._plugins is None:
                if self._loading:
                    raise PluginError("a plugin looked up a component while it was being imported; do so later")
                self._loading = True
                try:
                    sources = [builtin_source(), *(installed_sources() if self._discover else ())]
                    self._plugins = list(_load_each(sources))
                finally:
                    self._loading = False
            return tuple(self._plugins)

    def register(self, plugin: object, name: str | None = None) -> None:
        """Add a module or an object that has hook implementations, without installing it."""
        label = name or str(getattr(plugin, "__name__", type(plugin).__name__))
        (loaded,) = _load_each([Source(label, label, lambda: plugin)])
        if loaded.error:
            raise PluginError(_broken(loaded))
        with self._lock:
            self._plugins, self._names = [*self.plugins, loaded], {}

    def names(self, kind: str) -> list[str]:
        """The names of the components of one kind: "scorer", "analyzer", "decorator" and so on."""
        if kind not in hookspecs.HOOKS:
            raise UsageError(f"unknown kind of component {kind!r}; {choices(kind, hookspecs.HOOKS)}")
        return sorted({name for plugin in self.plugins for name in plugin.provides.get(kind, ())})

    def providers(self, kind: str, name: str) -> list[Plugin]:
        """The plugins that supply a name. More than one is a clash."""
        found = [plugin for plugin in self.plugins if name in plugin.provides.get(kind, ())]
        return [plugin for plugin in found if not plugin.fallback] or found

    def usable(self, kind: str) -> dict[str, type[Any]]:
        """The classes of one kind by name, leaving out names that clash."""
        return {name: self.get(kind, name) for name in self.names(kind) if len(self.providers(kind, name)) == 1}

    def get(self, kind: str, name: str) -> type[Any]:
        found = self.providers(kind, name)
        if len(found) == 1:
            return found[0].provides[kind][name]
        if found:
            both = " and ".join(plugin.distribution for plugin in found)
            raise PluginError(f"the {kind} {name!r} is supplied by both {both}; uninstall one")
        broken = [plugin for plugin in self.plugins if plugin.error]
        for plugin in broken:
            if plugin.name == name:
                raise PluginError(_broken(plugin))
        hints = "".join(f"; {_broken(plugin)}" for plugin in broken)
        raise UsageError(f"unknown {kind} {name!r}; {choices(name, self.names(kind), 'installed')}{hints}")

    def create(self, kind: str, spec: Any, /, **parameters: Any) -> Any:
        """A component from a spec and further parameters. A ready component comes back with them applied."""
        if isinstance(spec, Component) and spec.kind == kind:
            ready: type = type(spec)
            values = {name: getattr(spec, name) for name in _accepted(ready)} if parameters else {}
            return self._build(type(spec).__name__, type(spec), values | parameters) if parameters else spec
        if not isinstance(spec, str):
            hint = f": did you mean {spec.__name__}()?" if isinstance(spec, type) else ""
            raise UsageError(f"expected a spec or an instance as the {kind}, not {spec!r}{hint}")
        name, parsed = parse_spec(spec)
        if twice := sorted(parsed.keys() & parameters.keys()):
            raise UsageError(f"{name}: {twice[0]} is given both in the spec and as an argument")
        return self._build(name, self.get(kind, name), parsed | parameters)

    def _build(self, name: str, component: Any, values: dict[str, Any]) -> Any:
        if "preset" in values:
            preset = str(values.pop("preset"))
            if preset not in component.presets:
                hint = choices(preset, component.presets) if component.presets else "write parameters as key=value"
                raise UsageError(f"{name} has no preset {preset!r}; {hint}")
            values = {**component.presets[preset], **values}
        accepted = _accepted(component)
        for key in sorted(values.keys() - accepted.keys()):
            raise UsageError(f"{name} has no parameter {key!r}; {choices(key, accepted, 'it takes')}")
        for key, required in accepted.items():
            if required and key not in values:
                raise UsageError(f"{name} needs the parameter {key!r}")
        token = _creating.set(self)
        try:
            return component(**values)
        except UsageError as error:
            raise UsageError(f"{name}: {error}") from None
        finally:
            _creating.reset(token)

    def name_of(self, component: Component) -> str:
        """The name that a component's class is registered under, or else the name of the class."""
        return self._registered_name(component) or type(component).__name__

    def _registered_name(self, component: Component) -> str | None:
        names, wanted = self._names, type(component)
        if wanted not in names:
            provided = (plugin.provides.get(component.kind, {}) for plugin in self.plugins)
            names[wanted] = next((name for found in provided for name, cls in found.items() if cls is wanted), None)
        return names[wanted]

    def spec_of(self, component: Component) -> str:
        """The spec that makes an equal component. It spells out every parameter, so it outlives a change of default."""
        name = self._registered_name(component)
        if name is None:
            raise UsageError(f"no installed plugin supplies {type(component).__name__}, so it has no spec")
        cls: type = type(component)
        values = {key: getattr(component, key) for key in _accepted(cls)}
        defaults = inspect.signature(cls).parameters
        given = {key: value for key, value in values.items() if not (value is None and defaults[key].default is None)}
        return format_spec(name, {key: self._spec_value(key, value) for key, value in given.items()})

    def _spec_value(self, key: str, value: object) -> Value:
        if isinstance(value, Component):
            return Nested(self.spec_of(value))
        if isinstance(value, Mapping):
            return {entry: self._spec_value(key, item) for entry, item in value.items()}
        if isinstance(value, tuple | list):
            return [self._spec_value(key, item) for item in value]
        if value is None or isinstance(value, int | float):
            return str(value).lower().removesuffix(".0")
        if not isinstance(value, str):
            raise UsageError(f"{key} holds a {type(value).__name__}, which a spec cannot name")
        return value


_default = Registry()
_creating: contextvars.ContextVar[Registry] = contextvars.ContextVar("registry", default=_default)


def default_registry() -> Registry:
    """The registry of installed plugins, used wherever no other is given."""
    return _default


def current_registry() -> Registry:
    """The registry in which a spec inside a spec is looked up: the one that is making the outer component."""
    return _creating.get()


def choices(wrong: str, known: Iterable[str], lead: str = "choose from") -> str:
    """The end of a message about an unknown name: the nearest known one, then all of them."""
    names = list(known)
    nearest = difflib.get_close_matches(wrong.lower(), names, 1)
    return (f"did you mean {nearest[0]!r}? " if nearest else "") + f"{lead}: {', '.join(names) or 'none'}"


@functools.cache
def _accepted(component: type) -> dict[str, bool]:
    """The arguments of a class, and whether each is required."""
    found = inspect.signature(component).parameters.values()
    return {one.name: one.default is one.empty for one in found if one.name != "registry"}


def _broken(plugin: Plugin) -> str:
    return f"the plugin {plugin.name!r} ({plugin.distribution}) is broken: {plugin.error}"


def _load_each(sources: Iterable[Source]) -> Iterator[Plugin]:
    """The manager holds one plugin at a time, so that each answer and each failure is known to be that plugin's."""
    manager = pluggy.PluginManager("lexiplug")
    manager.add_hookspecs(hookspecs)
    for source in sources:
        yield _load(source, manager)
        manager.unregister(name=source.name)


def _load(source: Source, manager: pluggy.PluginManager) -> Plugin:
    try:
        manager.register(source.load(), source.name)
        manager.check_pending()
        provides = {kind: _supplied(manager, kind, hook) for kind, hook in hookspecs.HOOKS.items()}
        if not any(getattr(manager.hook, hook).get_hookimpls() for hook in hookspecs.HOOKS.values()):
            raise PluginError("it implements no hook; is @lexiplug.hookimpl missing?")
    except (Exception, SystemExit) as error:
        return Plugin(source.name, source.distribution, error=f"{type(error).__name__}: {error}")
    supplied = {kind: found for kind, found in provides.items() if found}
    return Plugin(source.name, source.distribution, supplied, fallback=source.fallback)


def _supplied(manager: pluggy.PluginManager, kind: str, hook: str) -> dict[str, type[Any]]:
    supplied = {}
    for result in getattr(manager.hook, hook)():
        if not isinstance(result, Mapping):
            raise PluginError(f"{hook} must return a dict of classes by name, not {result!r}")
        for name, cls in result.items():
            if not isinstance(name, str) or not name or name != name.strip() or set(name) & set(':,=()[]"'):
                raise PluginError(f"{hook} gave the name {name!r}, which a spec cannot hold")
            if not (isinstance(cls, type) and issubclass(cls, Component) and getattr(cls, "kind", None) == kind):
                raise PluginError(f"{hook} gave {cls!r} as {name!r}, which is no {kind} class")
            supplied[name] = cls
    return supplied
