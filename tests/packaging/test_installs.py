"""Real installs into new environments, outside the checkout."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
PLUGINS = sorted(path.parent for path in ROOT.glob("plugins/*/pyproject.toml"))


class Environment:
    def __init__(self, folder):
        self.folder = folder
        self.uv("venv", "--python", sys.executable, folder / "venv")

    def uv(self, *arguments):
        subprocess.run([shutil.which("uv"), "--quiet", *arguments], cwd=self.folder, check=True)

    def pip(self, verb, *targets):
        self.uv("pip", verb, "--python", self.folder / "venv", *targets)

    def run(self, program, *arguments):
        command = [self.folder / "venv/bin" / program, *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture
def environment(tmp_path):
    return Environment(tmp_path)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([shutil.which("uv"), "--quiet", "build", "--out-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", ["clone", "git", "wheel"])
def test_a_bare_install_searches(environment, data, source, wheel):
    environment.pip("install", {"clone": ROOT, "git": f"git+{ROOT.as_uri()}", "wheel": wheel}[source])
    corpus = data / "scifact/corpus.jsonl"
    lines = environment.run("lexiplug", "search", corpus, "vitamin D and bone fractures", "--json").splitlines()
    assert len(lines) == 10
    assert json.loads(lines[0])["score"] > json.loads(lines[-1])["score"] > 0


def test_installing_and_removing_a_plugin_adds_and_removes_it(environment, wheel):
    environment.pip("install", wheel)
    assert "tfidf" not in environment.run("lexiplug", "plugins")
    environment.pip("install", f"git+{ROOT.as_uri()}#subdirectory=plugins/tfidf", ROOT / "plugins/bm25")
    assert "tfidf" in environment.run("lexiplug", "plugins")
    environment.pip("uninstall", "lexiplug-tfidf", "lexiplug-bm25")
    listed = environment.run("lexiplug", "plugins")
    assert "tfidf" not in listed
    assert "bm25" in listed


@pytest.mark.parametrize("plugin", PLUGINS, ids=lambda folder: folder.name)
def test_a_plugin_passes_its_tests_beside_the_core_alone(environment, wheel, plugin):
    environment.pip("install", wheel, f"{plugin}[test]")
    tests = shutil.copytree(plugin / "tests", environment.folder / "tests")
    assert " passed" in environment.run("pytest", "-q", "-m", "not slow", tests)
