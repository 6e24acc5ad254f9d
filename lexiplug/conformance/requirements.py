"""The kit's libraries are optional, so their absence gets a message with a command that installs them."""

from importlib.util import find_spec

from lexiplug.plugging.installing import install_command


def require(library: str) -> None:
    if find_spec(library) is None:
        command = install_command("hypothesis", "pytest")
        raise ModuleNotFoundError(f"the conformance kit needs {library}; install it with: {command}", name=library)
