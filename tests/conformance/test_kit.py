"""The kit's frame: what it finds, what it reports, and the three ways to run it."""

import subprocess
import sys
import types
from pathlib import Path

import attrs
import pytest
from conformance.broken import scorers, stores
from conformance.registries import registry_of

import lexiplug
from lexiplug import conformance
from lexiplug.conformance.suites import suite_of
from lexiplug.execution.pruning import Pruner
from lexiplug.plugging.hookspecs import HOOKS

DOCS = Path(__file__).parents[2] / "docs"


def run(cls, *laws, **options):
    return conformance.run(cls, laws=laws, registry=registry_of(cls), **options)


def laws_of(cls):
    return {check.law.name for check in conformance.checks(cls, registry=registry_of(cls))}


def test_a_failure_gives_the_law_the_smallest_case_both_values_and_a_rerun():
    (failure,) = run(scorers.ScoreForANonMatch, "term-overlap").failures
    heading, statement, *rows = failure.message.splitlines()
    told = {name.strip(): value.strip() for name, value in (row.split(":", 1) for row in rows)}
    assert heading == "The scorer ScoreForANonMatch breaks the law term-overlap."
    assert statement.startswith("A document that shares no term with the query is no match")
    assert sum(word in told["corpus"] for word in ("plum", "fig")) == len(told["query"].split()) == 1
    assert (told["expected"], told["actual"]) == ("no match and 0", "a match that scores 1.0")
    assert not eval(told["rerun"], {"lexiplug": lexiplug, **vars(scorers)})


def test_a_failure_is_the_same_every_time():
    assert str(run(scorers.ScaledByTheMaximum, "independence")) == str(run(scorers.ScaledByTheMaximum, "independence"))


def test_the_cases_do_not_depend_on_which_modules_are_loaded(tmp_path, monkeypatch):
    def cases():
        seen = []
        for check in conformance.checks("builtin", "bm25", laws=["offsets", "term-overlap"], registry=registry_of()):
            attrs.evolve(check, law=attrs.evolve(check.law, test=lambda _, **case: seen.append(repr(case)))).run()
        return seen

    before = cases()
    module = types.ModuleType("literals")
    module.__file__ = str(tmp_path / "literals.py")
    Path(module.__file__).write_text(repr([(b"x" * size, "x" * size, 100 + size) for size in range(1, 20)]))
    monkeypatch.setitem(sys.modules, "literals", module)
    assert cases() == before


def test_an_error_in_a_plugin_is_a_failure_that_names_its_place():
    class WritesToItsPostings(scorers.Sound):
        def weigh(self, postings, corpus):
            postings.tf[:] = 1

    (failure,) = run(WritesToItsPostings, "inputs-unchanged").failures
    assert "ValueError: assignment destination is read-only (test_kit.py, line" in failure.message


def test_calling_a_check_raises_an_assertion_error():
    (check,) = conformance.checks(scorers.PeaksInTf, laws=["monotone"])
    with pytest.raises(AssertionError, match="breaks the law monotone"):
        check()


def test_a_store_that_takes_arguments_needs_only_from_documents():
    @attrs.frozen
    class Paged(stores.ReadOnly):
        current: stores.ListSnapshot
        page_size: int = lexiplug.parameter(4096, low=1)

        @classmethod
        def from_documents(cls, documents, folder):
            return cls(stores.ListSnapshot(documents))

    assert laws_of(Paged) == laws_of(stores.ReadOnly)
    assert run(Paged, "declarations", "read-only")


def test_declarations_add_checks():
    default = laws_of(scorers.Sound)
    assert {"explanation-sums", "term-overlap", "plan-parity"} <= default
    assert laws_of(scorers.DeltaThatStays) - default == {"reduction", "reference-bm25"}
    assert laws_of(scorers.PeaksInTf) - default == {"monotone"}
    assert laws_of(scorers.BoundTooLow) - default == {"upper-bound"}


class Prior(scorers.PriorThatDoesNotOptOut):
    exemptions = {"term-overlap": "it reads no query term"}  # noqa: RUF012


def test_an_exemption_is_reported_with_its_reason():
    report = run(Prior, "term-overlap")
    assert report
    assert str(report) == "scorer/Prior/term-overlap exempt: it reads no query term\n\n0 passed, 0 failed, 1 exempt"


def test_an_exemption_may_depend_on_the_parameters():
    @attrs.frozen
    class Optional(scorers.General):
        match_all: bool = lexiplug.parameter(False)

        def matches(self, query, docs):
            return query.holds_any(docs) | self.match_all

        def exemption(self, law):
            return "it was asked to" if self.match_all else None

    (outcome,) = run(Optional, "term-overlap").outcomes
    assert (outcome.status, outcome.remark) == ("passed", "exempt in part: it was asked to")


def test_parametrize_names_each_check_and_skips_the_exempt():
    cases = conformance.parametrize(Prior, registry=registry_of(Prior)).args[1]
    skips = {case.id: mark.args for case in cases for mark in case.marks}
    assert skips == {"scorer/Prior/term-overlap": ("it reads no query term",)}
    assert len(cases) == len(laws_of(Prior))


def test_a_name_is_a_component_a_kind_and_name_or_a_plugin():
    def labels(*names):
        return {check.target.label for check in conformance.checks(*names, registry=registry_of())}

    assert labels("bm25") == labels("scorer/bm25") == {"scorer/bm25"}
    assert labels("index/builtin") == {"index/builtin"}
    assert labels("builtin") | labels("bm25") == labels() > {"executor/numpy", "analyzer/standard"}


def test_more_examples_can_be_asked_for(monkeypatch):
    def cases(**options):
        return run(scorers.Sound, "term-overlap", **options).outcomes[0].cases

    few = cases(examples=5)
    monkeypatch.setenv("LEXIPLUG_EXAMPLES", "25")
    assert (cases(), cases(examples=5)) == (few + 20, few)


@pytest.mark.parametrize(
    ("wanted", "options", "message"),
    [
        ("bm52", {}, "no component or plugin is named 'bm52'; did you mean 'bm25'"),
        ("analyzer/bm25", {}, "unknown analyzer 'bm25'"),
        ("bm25", {"laws": ["term_overlap"]}, "did you mean 'term-overlap'"),
        ("bm25", {"examples": 0}, "examples must be a whole number, at least 1"),
        (scorers.Sound(), {}, "a name or a component's class"),
        (scorers.Sound, {}, "does not supply Sound"),
    ],
)
def test_bad_usage_is_refused(wanted, options, message):
    with pytest.raises(lexiplug.UsageError, match=message):
        conformance.checks(wanted, registry=registry_of(), **options)


def test_a_run_over_everything_fails_on_a_clash():
    registry, twin = registry_of(), types.ModuleType("twin")
    twin.lexiplug_scorers = lexiplug.hookimpl(lambda: {"bm25": scorers.Sound})
    registry.register(twin)
    report = conformance.run(laws=["declarations"], registry=registry)
    assert not report
    assert "supplied by both bm25 and twin" in str(report)


def test_the_large_corpus_reaches_the_numpy_executors_pruning(monkeypatch):
    survivors = Pruner.survivors

    def lossy(pruner):
        found = survivors(pruner)
        return found and (found[0][1:], found[1][1:])

    monkeypatch.setattr(Pruner, "survivors", lossy)
    report = conformance.run("bm25", "numpy", laws=["plan-parity", "exact-pruning"], examples=1, registry=registry_of())
    assert len(report.failures) == 2


def test_the_kit_leaves_nothing_in_the_working_directory(tmp_path):
    script = "from lexiplug import conformance; assert conformance.run('standard', laws=['offsets'])"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", HOOKS)
def test_the_manual_lists_every_law(kind):
    page = (DOCS / "conformance.md").read_text("utf-8")
    assert [law.name for law in suite_of(kind) if f"| `{law.name}` |" not in page] == []


@pytest.mark.parametrize("file", ["lexiplug_pivoted.py", "pyproject.toml"])
def test_the_tutorial_shows_its_projects_files(file):
    assert (DOCS / "pivoted" / file).read_text("utf-8") in (DOCS / "tutorial.md").read_text("utf-8")
