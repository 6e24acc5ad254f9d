import sys
import textwrap
import types

import attrs
import pytest

import lexiplug

SCORER = """
import attrs, lexiplug

@attrs.frozen
class Count(lexiplug.TermScorer):
    def weigh(self, postings, corpus):
        return postings.tf

@lexiplug.hookimpl
def {hook}():
    return {{"{name}": Count}}
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a distribution with one entry point on the path, and returns a new registry."""
    monkeypatch.syspath_prepend(tmp_path)

    def install(name, source, requires="lexiplug"):
        module = f"trial_{name}"
        (tmp_path / f"{module}.py").write_text(textwrap.dedent(source))
        info = tmp_path / f"{module}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: trial-{name}\nVersion: 1.0\nRequires-Dist: {requires}\n")
        (info / "entry_points.txt").write_text(f"[lexiplug]\n{name} = {module}\n")
        for finder in sys.meta_path:
            getattr(finder, "invalidate_caches", lambda: None)()
        return lexiplug.Registry()

    yield install
    for name in [name for name in sys.modules if name.startswith("trial_")]:
        del sys.modules[name]


def scorer_named(name, hook="lexiplug_scorers"):
    return SCORER.format(name=name, hook=hook)


def test_an_entry_point_supplies_a_scorer_to_that_registry_alone(install):
    registry = install("count", scorer_named("count"))
    index = lexiplug.Index()
    index.add(["plum", "plum plum"])
    assert lexiplug.Engine(index, "count", registry=registry).search("plum").scores == [2, 1]
    assert "count" not in lexiplug.Registry(discover=False).names("scorer")


@pytest.mark.parametrize(
    ("source", "requires", "cause"),
    [
        ("raise RuntimeError('no licence')", "lexiplug", "RuntimeError: no licence"),
        ("raise SystemExit(3)", "lexiplug", "SystemExit"),
        ("x = 1", "lexiplug", "implements no hook"),
        (scorer_named("bad", "lexiplug_scorer"), "lexiplug", "lexiplug_scorer"),
        (scorer_named("bad", "lexiplug_analyzers"), "lexiplug", "no analyzer class"),
        (scorer_named("a,b"), "lexiplug", "a spec cannot hold"),
        (scorer_named("bad"), "lexiplug>=99", "needs lexiplug>=99"),
    ],
)
def test_a_broken_plugin_is_kept_with_its_cause_and_the_rest_work(install, source, requires, cause):
    registry = install("bad", source, requires)
    assert cause in next(plugin.error for plugin in registry.plugins if plugin.name == "bad")
    with pytest.raises(lexiplug.PluginError, match=r"trial-bad 1\.0"):
        registry.get("scorer", "bad")
    assert registry.create("scorer", "bm25").k1 == 1.5


def test_a_clash_names_both_distributions(install):
    install("one", scorer_named("same"))
    with pytest.raises(lexiplug.PluginError, match=r"trial-one 1\.0 and trial-two 1\.0"):
        install("two", scorer_named("same")).get("scorer", "same")


def test_an_unknown_name_suggests_the_nearest_and_lists_the_rest():
    with pytest.raises(lexiplug.UsageError, match=r"did you mean 'bm25'\? installed: .*bm25"):
        lexiplug.scorer("bm52")


def test_a_module_can_be_registered_without_installing_it():
    @attrs.frozen
    class Flat(lexiplug.TermScorer):
        def weigh(self, postings, corpus):
            return 1.0

    registry = lexiplug.Registry(discover=False)
    registry.register(types.SimpleNamespace(lexiplug_scorers=lexiplug.hookimpl(lambda: {"flat": Flat})), "mine")
    assert registry.create("scorer", "flat") == Flat()
    assert registry.spec_of(Flat()) == "flat"
