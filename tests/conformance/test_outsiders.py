"""An outsider's plugin, in a folder and an environment of its own."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    """Runs a command in an empty folder, with a new environment that holds the core alone."""
    home, work = tmp_path_factory.mktemp("environment"), tmp_path_factory.mktemp("work")
    subprocess.run([sys.executable, "-m", "venv", home], check=True)

    def run(command, status=0):
        result = subprocess.run(
            f". {home}/bin/activate; {command}", shell=True, cwd=work, text=True, capture_output=True
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout + result.stderr

    run(f"pip install {ROOT}")
    run.folder = work
    return run


@pytest.fixture(scope="module")
def refusal(shell):
    """What `lexiplug check` said before the kit's libraries were installed, by the command that it offered."""
    message = shell("lexiplug check bm25", status=1)
    shell(message.split("install it with: ")[1])
    return message


def test_missing_libraries_get_one_line_with_a_command_that_works(shell, refusal):
    assert refusal.startswith("Error: the conformance kit needs hypothesis")
    assert len(refusal.splitlines()) == 1
    assert "0 failed" in shell("lexiplug check")


@pytest.mark.usefixtures("refusal")
def test_the_tutorials_scorer_is_listed_passes_and_explains_itself(shell):
    shutil.copytree(ROOT / "docs" / "pivoted", shell.folder / "pivoted")
    shell("pip install ./pivoted")
    assert "pivoted" in shell("lexiplug plugins")
    assert "0 failed, 0 exempt" in shell("lexiplug check pivoted")

    (shell.folder / "docs.jsonl").write_text('{"id": "a", "text": "plum plum jam"}\n{"id": "b", "text": "fig"}\n')
    hit = json.loads(shell("lexiplug search docs.jsonl 'plum jam' --scorer pivoted --json"))
    tree = json.loads(shell("lexiplug explain docs.jsonl 'plum jam' a --scorer pivoted --json"))
    assert (tree["label"], tree["score"]) == ("pivoted", hit["score"])
    assert [part["label"] for part in tree["parts"]] == ["plum", "jam"]


@pytest.mark.usefixtures("refusal")
def test_a_new_project_installs_and_passes_as_generated(shell):
    *_, install, check = shell("lexiplug new my-scorer").splitlines()
    shell(install)
    assert "0 failed, 0 exempt" in shell(check)
    readme = (shell.folder / "lexiplug-my-scorer" / "README.md").read_text("utf-8")
    shell("set -e; cd lexiplug-my-scorer" + readme.split("```sh")[1].split("```")[0])
    assert not list(shell.folder.rglob(".hypothesis"))
