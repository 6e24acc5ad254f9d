"""The kit's libraries are optional, so their absence gets a message with a command that installs them."""

import shlex
import sys
from importlib.util import find_spec


def require(library: str) -> None:
    if find_spec(library) is None:
        python = shlex.quote(sys.executable)
        install = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
        message = f"the conformance kit needs {library}; install it with: {install} hypothesis pytest"
        raise ModuleNotFoundError(message, name=library)
