"""The tests of a distribution that is not installed are not collected: `run.py --all` installs them all."""

import importlib.util
from pathlib import Path

collect_ignore = [
    package.parent.name
    for package in Path(__file__).parent.glob("*/lexiplug_*")
    if importlib.util.find_spec(package.name) is None
]
