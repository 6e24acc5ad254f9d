"""The manifest: the one file that is ever replaced. It names the data files that make up the index."""

import json
import re
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from lexiplug.errors import DataError
from lexiplug.index.storage.files import Seal, damaged

NAME = "lexiplug.manifest"
VERSION = 1
OWN_FILE = re.compile(r"lexiplug-[0-9a-f]{32}\.(segment|deletions|pending)")
"""The names of the files that a save makes, and so the only ones that it may remove."""

_HEADER = re.compile(rb"lexiplug index, version ([1-9][0-9]{0,8})(.*)")


class Entry(NamedTuple):
    name: str
    seal: Seal


class Manifest(NamedTuple):
    commit: str
    """Random, so that a handle can tell whether the index is still the one that it read or wrote."""
    analyzer: dict[str, Any]
    fields: list[str]
    next_number: int
    parts: list[tuple[Entry, Entry | None]]
    """Each segment, with its deletions."""

    @property
    def files(self) -> set[str]:
        return {entry.name for part in self.parts for entry in part if entry}

    def encode(self) -> bytes:
        body = json.dumps(self._asdict(), ensure_ascii=False).encode("utf-8", "surrogatepass") + b"\n"
        return b"lexiplug index, version %d%b\n%b" % (VERSION, _checksum(body), body)


def _checksum(body: bytes) -> bytes:
    return b", crc32 %08x" % zlib.crc32(body)


def read_manifest(folder: Path) -> Manifest | None:
    """None if the folder holds no index."""
    path = folder / NAME
    try:
        first, _, body = path.read_bytes().partition(b"\n")
    except (FileNotFoundError, NotADirectoryError):
        return None
    header = _HEADER.fullmatch(first)
    if header is None:
        raise damaged(path, "it does not start as a manifest does")
    if (version := int(header[1])) > VERSION:
        raise DataError(f"{path} is in format version {version}; this release reads up to {VERSION}: upgrade lexiplug")
    if header[2] != _checksum(body):
        raise damaged(path, "it does not match its checksum")
    try:
        saved = json.loads(body.decode("utf-8", "surrogatepass"))
        parts = [(_entry(*segment), deletions and _entry(*deletions)) for segment, deletions in saved.pop("parts")]
        return Manifest(**saved, parts=parts)
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(path, repr(error)) from None


def _entry(name: str, seal: list[int]) -> Entry:
    if not OWN_FILE.fullmatch(name):
        raise ValueError(f"it names the file {name!r}")
    return Entry(name, Seal(*seal))
