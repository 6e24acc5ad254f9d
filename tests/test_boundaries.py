"""What may import what. The layers inside the core are held by import-linter."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import lexiplug

ROOT = Path(__file__).parent.parent
PACKAGES = sorted([*ROOT.glob("plugins/*/lexiplug_*"), *ROOT.glob("contrib/*/lexiplug_*")])
SUBMODULES = ("adapting", "arrays", "conformance", "formulas", "limits")
PUBLIC_MODULES = {"lexiplug", *(f"lexiplug.{name}" for name in SUBMODULES)}


def imported(package):
    for path in package.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module == "lexiplug":
                yield from (f"lexiplug.{alias.name}" for alias in node.names if alias.name not in lexiplug.__all__)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "lexiplug":
                yield "lexiplug" if node.attr in lexiplug.__all__ else f"lexiplug.{node.attr}"


@pytest.mark.parametrize(
    "package", [one for one in PACKAGES if one.name != "lexiplug_benchmarks"], ids=lambda p: p.name
)
def test_a_plugin_imports_only_public_names_and_no_other_plugin(package):
    ours = {name for name in imported(package) if name.startswith("lexiplug") and name.split(".")[0] != package.name}
    assert ours
    assert ours <= PUBLIC_MODULES


def test_the_core_imports_no_plugin():
    assert {name for name in imported(ROOT / "lexiplug") if name.startswith("lexiplug_")} == set()


def loaded_by(code):
    done = subprocess.run([sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], capture_output=True)
    assert (done.returncode, done.stderr, done.stdout.count(b"\n")) == (0, b"", 1)
    return {name.split(".")[0] for name in done.stdout.decode().split()}


def test_importing_the_core_loads_no_plugin_no_cli_library_and_no_compiler():
    loaded = loaded_by("import lexiplug")
    assert not {name for name in loaded if "lexiplug_" in name and "editable" not in name}
    assert not loaded & {"click", "rich", "numba", "llvmlite", "pytest", "hypothesis"}


def test_one_search_loads_no_compiler():
    code = "import lexiplug; i = lexiplug.Index(); i.add(['a b']); assert lexiplug.Engine(i).search('a')"
    assert not loaded_by(code) & {"numba", "llvmlite"}
