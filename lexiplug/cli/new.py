"""`lexiplug new`: a scorer project that installs and passes the conformance kit as it is."""

import re
from importlib import metadata, resources
from pathlib import Path
from string import Template

import click

from lexiplug.errors import UsageError
from lexiplug.plugging.installing import install_command
from lexiplug.plugging.registry import default_registry

_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
_LONGEST_NAME = 64
_FILES = {
    "pyproject.toml": "pyproject.toml.in",
    "README.md": "README.md.in",
    "lexiplug_$module/__init__.py": "scorer.py.in",
    "tests/test_$module.py": "test.py.in",
}


@click.command("new")
@click.argument("name")
def command(name: str) -> None:
    """Start a scorer plugin, in the new folder lexiplug-NAME.

    NAME is what specs will call the scorer: lower-case letters, digits and hyphens, such as my-scorer.
    """
    _check_name(name)
    folder, values = Path(f"lexiplug-{name}"), _values(name)
    if folder.exists():
        raise UsageError(f"{folder} already exists; choose another name, or move it away")
    for path, template in _FILES.items():
        text = resources.files(__package__).joinpath("template", template).read_text("utf-8")
        file = folder / Template(path).substitute(values)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(Template(text).substitute(values), "utf-8")
    formula, install = (
        folder / f"lexiplug_{values['module']}" / "__init__.py",
        install_command("-e", f"./{folder}[test]"),
    )
    click.echo(f"Made {folder}, with its formula in {formula}. Next:\n\n  {install}\n  lexiplug check {name}")


def _check_name(name: str) -> None:
    if len(name) > _LONGEST_NAME or not _NAME.fullmatch(name):
        rule = f"lower-case letters, digits and single hyphens, {_LONGEST_NAME} at most and a letter first"
        raise UsageError(f"a name is made of {rule}, such as my-scorer; got {name[: 2 * _LONGEST_NAME]!r}")
    for plugin in default_registry().plugins:
        if name == plugin.name or name in plugin.provides.get("scorer", ()):
            raise UsageError(f"the name {name!r} is taken by {plugin.distribution}; choose another")


def _values(name: str) -> dict[str, str]:
    major, minor = map(int, metadata.version("lexiplug").split(".")[:2])
    words = name.title().replace("-", "")
    return {
        "name": name,
        "module": name.replace("-", "_"),
        # The suffix keeps the class from being a keyword, or a name that its module imports.
        "cls": words.removesuffix("Scorer") + "Scorer",
        "core": f"lexiplug>={major}.{minor},<{major}.{minor + 1}",
    }
