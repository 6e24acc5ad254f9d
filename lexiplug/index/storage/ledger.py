"""Opens and saves for one `Index`, and remembers what of it is on disk already."""

import os
import weakref
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from lexiplug.arrays import Ints
from lexiplug.errors import DataError
from lexiplug.index.segment import Part, Segment
from lexiplug.index.storage import folder as disk
from lexiplug.index.storage.files import damaged
from lexiplug.index.storage.manifest import NAME, Entry, Manifest, read_manifest
from lexiplug.index.storage.segments import SavedSegment, deletion_arrays, read_live, read_segment, segment_arrays


class Ledger:
    def __init__(self) -> None:
        self.home: Path | None = None
        """The folder that the index was opened from or built in. Large additions go there to free their memory."""
        self._commits: set[str] = set()
        self._files: weakref.WeakKeyDictionary[Segment | Part, list[Entry]] = weakref.WeakKeyDictionary()
        """The files that hold each segment and each part's deletions, in any folder."""

    def open(self, folder: Path) -> tuple[Manifest, list[Part]]:
        with disk.reporting("open", folder):
            manifest = read_manifest(folder)
            while manifest is not None:
                try:
                    parts = [self._open_part(folder, *entries) for entries in manifest.parts]
                except FileNotFoundError as error:
                    # A save may have removed the file since the manifest was read.
                    before, manifest = manifest, read_manifest(folder)
                    if manifest == before:
                        raise damaged(error.filename, "it is missing") from None
                else:
                    self._commits.add(manifest.commit)
                    self.home = folder.absolute() if os.access(folder, os.W_OK) else None
                    return manifest, parts
        raise DataError(f"{folder} is not a saved index: there is no {folder / NAME}")

    def _open_part(self, folder: Path, entry: Entry, deletions: Entry | None) -> Part:
        segment = read_segment(disk.map_file(folder, entry))
        self._files[segment] = [entry]
        if deletions is None:
            return Part(segment)
        part = Part(segment, read_live(disk.map_file(folder, deletions), segment))
        self._files[part] = [deletions]
        return part

    def settle(self, folder: Path, overwrite: bool) -> None:
        """Make a folder the home of a new index, or say now that it could not be saved there."""
        with disk.reporting("save", folder), disk.locked(folder):
            self._replaceable(folder, overwrite)
        self.home = folder.absolute()

    def spill(self, part: Part, written: list[str]) -> Part:
        """The same part, read from a file in `home` that the next save will commit. Its name goes in `written`."""
        if self.home is None or isinstance(part.segment, SavedSegment):
            return part
        with disk.reporting("add to", self.home), disk.locked(self.home):
            entry = disk.write_file(self.home, "segment", segment_arrays(part.segment))
            written.append(entry.name)
            return Part(self._open_part(self.home, entry, None).segment, part.live)

    def discard(self, written: list[str]) -> None:
        if written and self.home is not None:
            disk.remove_uncommitted(self.home, written)

    def save(
        self,
        folder: Path,
        parts: Sequence[Part],
        *,
        analyzer: dict[str, Any],
        fields: list[str],
        next_number: int,
        overwrite: bool,
    ) -> None:
        with disk.reporting("save", folder), disk.locked(folder):
            current, before = self._replaceable(folder, overwrite), disk.own_files(folder)
            try:
                entries = [self._save_part(folder, part, overwrite) for part in parts]
                manifest = Manifest(disk.random_name(), analyzer, fields, next_number, entries)
                # A save that changes nothing must not make other handles stale.
                if current is None or current._replace(commit=manifest.commit) != manifest:
                    self._commits.add(manifest.commit)
                    disk.commit(folder, manifest)
            except BaseException:
                disk.remove_uncommitted(folder, disk.own_files(folder) - before)
                raise
            disk.remove(folder, before - manifest.files)

    def _replaceable(self, folder: Path, overwrite: bool) -> Manifest | None:
        current = None if overwrite else read_manifest(folder)
        if current is None or current.commit in self._commits:
            return current
        if self._commits:
            raise DataError(
                f"this handle is stale: {folder} holds a save that it has not seen; "
                "open the index again and repeat the changes, or overwrite that save"
            )
        raise DataError(f"{folder} already holds an index; open it to add to it, or overwrite it")

    def _save_part(self, folder: Path, part: Part, overwrite: bool) -> tuple[Entry, Entry | None]:
        def save(owner: Any, suffix: str, arrays: Callable[[Any], Iterable[tuple[str, Ints]]]) -> Entry:
            known = self._files.setdefault(owner, [])
            # Overwriting mends a damaged folder, so it trusts no file that it can write again from memory.
            trusted = known if not overwrite or isinstance(owner, SavedSegment) else []
            entry = next((entry for entry in reversed(trusted) if disk.holds(folder, entry)), None)
            if entry is None:
                known.append(entry := disk.write_file(folder, suffix, arrays(owner)))
            return entry

        segment = save(part.segment, "segment", segment_arrays)
        return segment, None if part.live is None else save(part, "deletions", deletion_arrays)
