"""The kit covers every component in the repository. Plugins run it in their own tests, and the core runs it here."""

import tomllib
from pathlib import Path

import pytest

import lexiplug
from lexiplug import conformance
from lexiplug.conformance.suites import common

ROOT = Path(__file__).parents[2]
PLUGINS = [
    name
    for file in sorted([*ROOT.glob("plugins/*/pyproject.toml"), *ROOT.glob("contrib/*/pyproject.toml")])
    for name in tomllib.loads(file.read_text("utf-8"))["project"].get("entry-points", {}).get("lexiplug", {})
]


@conformance.parametrize("builtin")
def test_the_cores_components_conform(check):
    check()


def test_discovery_finds_plugins():
    assert "bm25" in PLUGINS


@pytest.mark.parametrize("name", PLUGINS)
def test_a_check_of_everything_covers_each_component_of_a_plugin(name, covered):
    plugin = next((plugin for plugin in lexiplug.default_registry().plugins if plugin.name == name), None)
    if plugin is None:
        pytest.skip(f"the plugin {name} is not installed")
    assert plugin.error is None
    assert plugin.provides
    assert {cls for classes in plugin.provides.values() for cls in classes.values()} <= covered


@pytest.fixture(scope="module")
def covered():
    """The classes that `lexiplug check` puts to a law of their own kind."""
    return {check.target.cls for check in conformance.checks() if check.law not in common.LAWS and not check.exemption}
