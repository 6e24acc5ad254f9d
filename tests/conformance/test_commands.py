"""`lexiplug check` and `lexiplug new`."""

import runpy
import sys
import tomllib

import pytest
from click.testing import CliRunner
from conformance.broken import scorers
from conformance.registries import registry_of

from lexiplug import conformance
from lexiplug.cli import main
from lexiplug.plugging import registry


def lexiplug(*arguments):
    return CliRunner().invoke(main, arguments)


@pytest.fixture
def install(monkeypatch):
    return lambda *classes: monkeypatch.setattr(registry, "_default", registry_of(*classes))


def test_check_prints_a_row_for_each_law(install):
    install()
    result = lexiplug("check", "bm25", "--examples", "2")
    rows = [line.split()[:3] for line in result.output.splitlines() if line.startswith("scorer/")]
    assert result.exit_code == 0
    assert rows == [["scorer/bm25", check.law.name, "passed"] for check in conformance.checks("bm25")]


def test_a_failed_check_exits_1_and_its_rerun_fails_alike(install):
    install(scorers.NaNAtBOfOne)
    result = lexiplug("check", "--law", "finite-scores", "--examples", "5")
    account = result.output.split("\n\n")[1]
    again = lexiplug(*account.splitlines()[-1].split()[2:])
    assert result.exit_code == again.exit_code == 1
    assert "b=1.0" in account
    assert account in again.output
    assert "1 passed, 1 failed, 0 exempt" in result.output


def test_check_prints_the_reason_for_an_exemption_as_text(install):
    class Prior(scorers.PriorThatDoesNotOptOut):
        exemptions = {"term-overlap": "no \x1b[2J terms"}  # noqa: RUF012

    install(Prior)
    for names in ["Prior"], []:
        result = lexiplug("check", *names, "--law", "term-overlap", "--examples", "1")
        assert result.exit_code == 0
        assert r"exempt: no \x1b[2J terms" in result.output


@pytest.mark.parametrize("names", [[], ["torn"]])
def test_a_plugin_that_does_not_load_fails_the_check(install, names):
    install()
    registry.default_registry()._plugins.append(registry.Plugin("torn", "lexiplug-torn 1.0", error="ImportError: x"))
    result = lexiplug("check", *names, "--law", "declarations")
    assert result.exit_code == 1
    assert "'torn' (lexiplug-torn 1.0) cannot be checked, as it is broken: ImportError: x" in result.output


@pytest.mark.parametrize("arguments", [["bm52"], ["bm25", "--law", "none"], ["--examples", "0"]])
def test_bad_usage_of_check_exits_2(install, arguments):
    install()
    assert lexiplug("check", *arguments).exit_code == 2


def test_parametrize_says_how_to_install_a_missing_pytest(monkeypatch):
    monkeypatch.setitem(sys.modules, "pytest", None)
    with pytest.raises(ModuleNotFoundError, match=r"needs pytest; install it with: .*pip install .*hypothesis pytest$"):
        conformance.parametrize("bm25")


@pytest.mark.parametrize("name", ["my-scorer", "none"])
def test_new_makes_a_scorer_that_passes_the_kit(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert lexiplug("new", name).exit_code == 0
    folder = tmp_path / f"lexiplug-{name}"
    project = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
    plugin = runpy.run_path(folder / project["entry-points"]["lexiplug"][name] / "__init__.py")
    cls = plugin["lexiplug_scorers"]()[name]
    assert conformance.run(cls, registry=registry_of(cls), examples=5)


@pytest.mark.parametrize(
    "name", ["", "My", "a_b", "../up", "a/b", "9lives", "a--b", "a\n", "x" * 65, "bm25", "builtin"]
)
def test_new_refuses_a_bad_or_taken_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    result = lexiplug("new", name)
    assert result.exit_code == 2
    assert "name" in result.output
    assert not list(tmp_path.iterdir())


def test_new_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lexiplug("new", "mine")
    readme = tmp_path / "lexiplug-mine" / "README.md"
    readme.write_text("my work")
    assert lexiplug("new", "mine").exit_code == 2
    assert readme.read_text() == "my work"
