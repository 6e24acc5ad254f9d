"""Runs a command in an environment that holds this clone and its official plugins, and makes it on first use.

    python3 contrib/run.py lexiplug search docs "write a scorer"
    python3 contrib/run.py pytest -n auto
    python3 contrib/run.py --all pytest contrib

`--all` adds the linters and the parts of contrib/ that need other libraries: the integrations and the benchmarks.
The environment is `.venv`, or the folder that LEXIPLUG_VENV names.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 - this is the one file that an older Python may be given.
    sys.exit("lexiplug needs Python 3.11 or later")

import tomllib

ROOT = Path(__file__).resolve().parent.parent
CORE_LIBRARIES = ("lexiplug", "attrs", "numpy")


def needs_only_the_core(folder: Path) -> bool:
    project = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
    return all(requirement.startswith(CORE_LIBRARIES) for requirement in project["dependencies"])


def projects_in(top: str) -> list[Path]:
    return sorted(path.parent for path in ROOT.glob(f"{top}/*/pyproject.toml"))


def distributions(everything: bool) -> list[Path]:
    contrib = [folder for folder in projects_in("contrib") if everything or needs_only_the_core(folder)]
    return [ROOT, *projects_in("plugins"), *contrib]


def prepare(home: Path, scripts: Path, everything: bool) -> None:
    folders = distributions(everything)
    described = b"".join(bytes(folder) + (folder / "pyproject.toml").read_bytes() for folder in folders)
    stamp = home / f"installed-{hashlib.sha256(described).hexdigest()[:16]}"
    if stamp.exists():
        return
    print(f"Installing into {home}; this happens once.", file=sys.stderr)
    if not shutil.which("pip", path=scripts):
        venv.create(home, with_pip=True, symlinks=os.name != "nt")
    pip = [str(scripts / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "hatchling", "editables", "setuptools", "wheel"], check=True, stdout=sys.stderr)
    # One command for all, so that pip takes the core from here and never asks a registry for it.
    extras = {ROOT: "test,lint" if everything else "test"}
    targets = [f"--editable={folder}[{extras.get(folder, 'test')}]" for folder in folders]
    subprocess.run([*pip, "--no-build-isolation", *targets], check=True, stdout=sys.stderr)
    stamp.touch()


def main(arguments: list[str]) -> int | str:
    everything = arguments[:1] == ["--all"]
    command = arguments[everything:]
    if not command or command[0].startswith("-"):
        return str(__doc__)
    home = Path(os.environ.get("LEXIPLUG_VENV", ROOT / ".venv")).resolve()
    scripts = home / ("Scripts" if os.name == "nt" else "bin")
    try:
        prepare(home, scripts, everything)
    except subprocess.CalledProcessError:
        return f"could not install into {home}; the reason is above"
    path = os.pathsep.join([str(scripts), os.environ.get("PATH", "")])
    program = shutil.which(command[0], path=path)
    if program is None:
        return f"there is no command {command[0]!r}"
    return subprocess.call([program, *command[1:]], env=os.environ | {"PATH": path, "VIRTUAL_ENV": str(home)})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
