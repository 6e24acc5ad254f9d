"""The tests of a distribution that is not installed are not collected: `run.py --all` installs them all."""

import importlib.util
import sys
from pathlib import Path

import pytest

collect_ignore = [
    package.parent.name
    for package in Path(__file__).parent.glob("*/lexiplug_*")
    if importlib.util.find_spec(package.name) is None
]


_LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}
_SENDS = {"socket.connect", "socket.sendto"}
_watches = []


def _refuse_strays(event, arguments):
    if _watches and (event in _LOOKUPS or (event in _SENDS and isinstance(arguments[1], tuple))):
        host = arguments[0] if event in _LOOKUPS else arguments[1][0]
        if host not in ("127.0.0.1", "::1", "localhost"):
            _watches[-1].append(host)
            raise ConnectionRefusedError(f"a test tried to reach {host!r}")


@pytest.fixture(scope="session")
def _socket_audit():
    sys.addaudithook(_refuse_strays)


@pytest.fixture
def offline(_socket_audit, monkeypatch):
    """Turns tracing off. A connection past the loopback address fails the test, even if a library hides the error."""
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    _watches.append(strays := [])
    yield
    _watches.pop()
    assert strays == []
