"""Runs the examples of the manual: each page's Python blocks and `$ lexiplug` lines, in order, in one folder."""

import importlib.util
import re
import shlex
import shutil
import sys
import types
from pathlib import Path

import pytest

import lexiplug
from lexiplug.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("*/*/README.md"))]
PAGES = [page for page in PAGES if not page.relative_to(ROOT).parts[0].startswith(".")]
BLOCK = re.compile(r"^(?:<!-- (?P<note>[^\n]*) -->\n+)?```(?P<language>\w*)\n(?P<code>.*?)^```$", re.M | re.S)
NEEDS = re.compile(r"(?:from|import) (lexiplug_\w+)")


def examples(page):
    blocks = BLOCK.finditer(page.read_text("utf-8"))
    return [block for block in blocks if block["language"] in ("python", "console") and block["note"] != "fragment"]


def name(page):
    return page.relative_to(ROOT).as_posix()


def run_commands(code, monkeypatch):
    for line in code.replace("\\\n", " ").splitlines():
        if line.startswith("$ lexiplug "):
            monkeypatch.setattr(sys, "argv", shlex.split(line, comments=True)[1:])
            with pytest.raises(SystemExit) as stop:
                sys.exit(main())
            assert not stop.value.code, line


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=name)
def test_examples_run(page, tmp_path, monkeypatch):
    for package in NEEDS.findall("".join(block["code"] for block in examples(page))):
        if any(ROOT.glob(f"contrib/*/{package}")) and importlib.util.find_spec(package) is None:
            pytest.skip(f"{package} is not installed")
    for folder in ("docs", "contrib/sample"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    # What a page registers must not reach other tests.
    registry = lexiplug.default_registry()
    monkeypatch.setattr(registry, "_plugins", list(registry.plugins))
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    for block in examples(page):
        if block["language"] == "console":
            run_commands(block["code"], monkeypatch)
        else:
            lines_above = block.string.count("\n", 0, block.start("code"))
            exec(compile("\n" * lines_above + block["code"], str(page), "exec"), vars(module))


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
