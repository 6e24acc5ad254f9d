"""`lexiplug plugins`."""

import inspect
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import click
from rich.table import Table
from rich.text import Text

from lexiplug.cli.shared.options import json_option
from lexiplug.cli.shared.output import console, print_json, styled
from lexiplug.errors import UsageError
from lexiplug.plugging.hookspecs import HOOKS
from lexiplug.plugging.parameters import Parameter, parameters_of
from lexiplug.plugging.registry import Plugin, Registry, choices, default_registry

_Row = dict[str, Any]
_KINDS = list(dict.fromkeys(["scorer", "decorator", "analyzer", "tuner", *HOOKS]))
_FAMILY = 8


@click.command("plugins", short_help="List what is installed, with its parameters.")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@json_option
def command(names: tuple[str, ...], as_json: bool) -> None:
    """List the installed scorers, decorators, analyzers and the rest, and any plugin that is broken or clashes.

    A NAME is that of a kind, a component or a plugin; what it names is shown in full, with ranges and presets.
    """
    registry = default_registry()
    rows = _chosen([*_components(registry), *_broken(registry)], names)
    if as_json:
        for row in rows:
            print_json(row)
        return
    screen = console()
    for place, (kind, group) in enumerate(itertools.groupby(rows, lambda row: row["kind"])):
        heading = "Broken plugins" if kind == "broken" else "Indexes" if kind == "index" else f"{kind.title()}s"
        screen.print(*[Text()] * (place > 0), Text(heading, "bold underline"), sep="\n")
        screen.print((_in_full if names else _in_brief)(list(group)))


def _components(registry: Registry) -> Iterator[_Row]:
    for kind in _KINDS:
        for name in registry.names(kind):
            providers = registry.providers(kind, name)
            for plugin in providers:
                rivals = " and ".join(other.distribution for other in providers if other is not plugin)
                cls: Any = plugin.provides[kind][name]
                yield _row(kind, name, plugin, rivals and f"clashes with {rivals}; uninstall one") | {
                    "summary": " ".join(inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[0].split()),
                    "parameters": [*map(_parameter, parameters_of(cls).values())],
                    "presets": {preset: _text(dict(values)) for preset, values in cls.presets.items()},
                }


def _broken(registry: Registry) -> Iterator[_Row]:
    return (_row("broken", plugin.name, plugin, plugin.error) for plugin in registry.plugins if plugin.error)


def _row(kind: str, name: str, plugin: Plugin, error: str | None) -> _Row:
    origin = {"plugin": plugin.name, "distribution": plugin.distribution, "error": error or None}
    return {"kind": kind, "name": name, **origin, "summary": "", "parameters": [], "presets": {}}


def _parameter(declared: Parameter) -> _Row:
    default = None if declared.required else _text(declared.default)
    return {"name": declared.name, "default": default, "expects": declared.expects}


def _chosen(rows: list[_Row], names: tuple[str, ...]) -> list[_Row]:
    known = {*_KINDS, *(row[key] for row in rows for key in ("name", "plugin"))}
    for name in names:
        if name not in known:
            raise UsageError(f"nothing installed is named {name!r}; {choices(name, sorted(known))}")
    return [row for row in rows if not names or {row["kind"], row["name"], row["plugin"]} & {*names}]


def _text(value: Any) -> str:
    """A value as a spec would hold it."""
    if isinstance(value, Mapping):
        return ",".join(f"{key}={_text(item)}" for key, item in value.items()) or "{}"
    if isinstance(value, tuple | list):
        return f"[{','.join(map(_text, value))}]"
    return str(value).lower().removesuffix(".0") if value is None or isinstance(value, int | float) else str(value)


def _setting(parameter: _Row) -> str:
    default = parameter["default"]
    return parameter["name"] if default is None else f"{parameter['name']}={default}"


def _grid() -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True, min_width=20)
    table.add_column(overflow="fold")
    return table


def _about(row: _Row) -> Text:
    return styled(f"{row['distribution']}: {row['error']}", "red") if row["error"] else styled(row["summary"])


def _in_brief(rows: list[_Row]) -> Table:
    """A plugin's many components of one kind, such as a stemmer for each language, share a row."""
    table, sizes = _grid(), Counter(row["plugin"] for row in rows)
    families: dict[str, list[str]] = {}
    for row in rows:
        if sizes[row["plugin"]] > _FAMILY and not row["error"]:
            families.setdefault(row["plugin"], []).append(row["name"])
            continue
        lines = [_about(row), styled(", ".join(map(_setting, row["parameters"])), "dim")]
        table.add_row(styled(row["name"], "cyan"), Text("\n").join(filter(None, lines)))
    for plugin, names in families.items():
        table.add_row(styled(f"from {plugin}:", "dim"), styled(", ".join(names), "cyan"))
    return table


def _in_full(rows: list[_Row]) -> Table:
    table = _grid()
    for row in rows:
        table.add_row(styled(row["name"], "cyan"), _about(row))
        table.add_row(Text("  from", "dim"), styled(row["distribution"], "dim"))
        for parameter in row["parameters"]:
            default = "required" if parameter["default"] is None else f"default {parameter['default']}"
            table.add_row(styled(f"  {parameter['name']}"), styled(f"{parameter['expects']}; {default}"))
        for preset, values in row["presets"].items():
            table.add_row(styled(f"  :{preset}"), styled(f"preset {values}"))
    return table
