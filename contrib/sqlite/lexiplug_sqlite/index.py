"""The store: it watches the database, and takes a new snapshot when that has changed."""

import os
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Self

import lexiplug
from lexiplug_sqlite.analyzer import Fts5Analyzer
from lexiplug_sqlite.copying import copy_table
from lexiplug_sqlite.database import Database, quoted
from lexiplug_sqlite.snapshot import Fts5Snapshot


class Fts5Index(lexiplug.Store):
    """An existing SQLite FTS5 table, which is only ever read.

    Indexed columns are fields, of which `text` names the body. UNINDEXED columns are metadata, as are those that
    `metadata` names, which may be any of an external content table's. `id` names the column of ids, in place of the
    rowid. A search sees every commit that is older than `max_lag` seconds.
    """

    abilities: ClassVar[frozenset[str]] = frozenset({"positions", "fields"})
    exemptions: ClassVar[Mapping[str, str]] = {"bad-parameters": "none can be made without a database"}

    def __init__(
        self,
        path: str | os.PathLike[str],
        table: str,
        *,
        id: str | None = None,
        text: str | None = None,
        metadata: str | Sequence[str] = (),
        max_lag: float = 0.0,
        cache_bytes: int = 1 << 30,
    ) -> None:
        if not isinstance(path, str | os.PathLike):
            raise lexiplug.UsageError(f"expected the path of a database file, not a {type(path).__name__}")
        for option, value in ("max_lag", max_lag), ("cache_bytes", cache_bytes):
            if not (isinstance(value, int | float) and value >= 0):
                raise lexiplug.UsageError(f"{option} must be a number, at least 0; got {value!r}")
        self._path, self._table = Path(path).absolute(), table
        self._address, self._subject = f"{self._path.as_uri()}?mode=ro", f"cannot read the table {table!r} of {path}"
        self._columns = id, text, [metadata] if isinstance(metadata, str) else list(metadata)
        self._max_lag, self._cache_bytes = max_lag, cache_bytes
        self._lock = threading.Lock()
        self._analyzer = Fts5Analyzer()
        self._watcher: dict[tuple[int, int], Database] = {}
        self._version: tuple[Database, int] | None = None
        self._snapshot: Fts5Snapshot | None = None
        self._checked = 0.0
        self.snapshot()

    @classmethod
    def from_documents(cls, documents: Sequence[lexiplug.Document], folder: Path) -> Self:
        fields = sorted({name for document in documents for name in document.fields})
        keys = sorted({key for document in documents for key in document.metadata})
        columns = ["id UNINDEXED", *map(quoted, fields), "text", *(f"{quoted(key)} UNINDEXED" for key in keys)]
        database = Database(str(path := folder / "documents.db"), "cannot write the documents")
        database.run("PRAGMA synchronous = OFF")
        database.run("BEGIN")
        database.run(f"CREATE VIRTUAL TABLE documents USING fts5({', '.join(columns)})")
        for one in documents:
            row = one.id, *map(one.fields.get, fields), one.text, *map(one.metadata.get, keys)
            database.run(f"INSERT INTO documents VALUES ({', '.join('?' * len(row))})", *row)
        database.run("COMMIT")
        return cls(path, "documents", id="id")

    @property
    def analyzer(self) -> Fts5Analyzer:
        return self._analyzer

    def snapshot(self) -> Fts5Snapshot:
        with self._lock:
            if self._snapshot is None or time.monotonic() - self._checked >= self._max_lag:
                # Read before the copy is made, so that a commit in between is at worst copied twice.
                now, version = time.monotonic(), self._current_version()
                if self._snapshot is None or version != self._version:
                    if self._snapshot is not None:
                        self._snapshot.cache.clear()  # Hits keep their snapshot alive, and must not keep its weights.
                    self._snapshot, self._version = self._take_snapshot(), version
                self._checked = now
            return self._snapshot

    def _current_version(self) -> tuple[Database, int]:
        """SQLite counts changes for each connection, and a file that has been replaced needs a new one."""
        try:
            status = self._path.stat()
        except OSError as error:
            raise lexiplug.DataError(f"{self._subject}: {error.strerror}") from None
        file = status.st_dev, status.st_ino
        if file not in self._watcher:
            self._watcher = {file: Database(self._address, self._subject)}
        return self._watcher[file], self._watcher[file].run("PRAGMA data_version")[0][0]

    def _take_snapshot(self) -> Fts5Snapshot:
        copy = copy_table(self._address, self._subject, self._table, *self._columns)
        if copy.table.tokenize != self._analyzer.tokenize:
            self._analyzer = Fts5Analyzer(copy.table.tokenize)
        return Fts5Snapshot(copy, self._analyzer, self._cache_bytes)

    def close(self) -> None:
        """Let go of the file and the snapshot. Earlier hits stay readable, and a later search opens it again."""
        with self._lock:
            self._watcher, self._version, self._snapshot = {}, None, None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Fts5Index({str(self._path)!r}, {self._table!r})"
