"""Commands that install into the running environment, for messages to offer."""

import shlex
import sys
from importlib.util import find_spec


def install_command(*arguments: str) -> str:
    """With pip where the environment has it. One that uv made has none."""
    python = shlex.quote(sys.executable)
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return f"{installer} {shlex.join(arguments)}"
