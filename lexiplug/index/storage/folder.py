"""The file operations of a save, each of which survives a crash."""

import contextlib
import mmap
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from lexiplug.arrays import Ints
from lexiplug.errors import DataError
from lexiplug.index.storage.files import DataFile, write_arrays
from lexiplug.index.storage.manifest import NAME, OWN_FILE, Entry, Manifest, read_manifest

LOCK = "lexiplug.lock"
LOCK_SECONDS = 30.0


def random_name() -> str:
    return os.urandom(16).hex()


@contextlib.contextmanager
def reporting(action: str, folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(f"cannot {action} the index in {folder}: {error}") from error


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, and be its one writer. The system frees the lock if the process dies."""
    import filelock  # Slow to import, and readers take no lock.

    for missing in [path for path in (folder, *folder.parents) if not path.exists()][::-1]:
        missing.mkdir(exist_ok=True)
        _sync_folder(missing.parent)
    try:
        with filelock.FileLock(folder / LOCK, timeout=LOCK_SECONDS):
            yield
    except filelock.Timeout:
        raise DataError(f"another writer has been saving to {folder} for over {LOCK_SECONDS:g} seconds") from None


@contextlib.contextmanager
def _new_file(folder: Path, suffix: str) -> Iterator[tuple[Path, BinaryIO]]:
    """A file that ends up whole and on disk, or else is removed."""
    path = folder / f"lexiplug-{random_name()}.{suffix}"
    try:
        with path.open("xb") as stream:
            yield path, stream
            stream.flush()
            os.fsync(stream.fileno())
    except BaseException:
        remove(folder, [path.name])
        raise


def write_file(folder: Path, suffix: str, arrays: Iterable[tuple[str, Ints]]) -> Entry:
    with _new_file(folder, suffix) as (path, stream):
        return Entry(path.name, write_arrays(stream, arrays))


def map_file(folder: Path, entry: Entry) -> DataFile:
    """The mapping outlives the file's name, so a reader is not disturbed by later saves."""
    path = folder / entry.name
    with path.open("rb") as stream:
        empty = not os.fstat(stream.fileno()).st_size
        return DataFile(str(path), b"" if empty else mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ), entry.seal)


def holds(folder: Path, entry: Entry) -> bool:
    path = folder / entry.name
    return path.is_file() and path.stat().st_size == entry.seal.size


def commit(folder: Path, manifest: Manifest) -> None:
    """The rename is the moment at which the old index becomes the new. All that it names is on disk by then."""
    with _new_file(folder, "pending") as (path, stream):
        stream.write(manifest.encode())
    _sync_folder(folder)
    path.replace(folder / NAME)
    _sync_folder(folder)


def own_files(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir() if OWN_FILE.fullmatch(path.name)}


def remove_uncommitted(folder: Path, names: Iterable[str]) -> None:
    """After a failure. Only the manifest on disk can say whether it came before the rename or after."""
    with contextlib.suppress(OSError, DataError):
        manifest = read_manifest(folder)
        remove(folder, set(names) - (manifest.files if manifest else set()))


def remove(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        with contextlib.suppress(OSError):  # Windows keeps a file that a reader has mapped; a later save removes it.
            (folder / name).unlink()


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
