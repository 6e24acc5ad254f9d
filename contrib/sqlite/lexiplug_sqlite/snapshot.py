"""A snapshot that reads its postings through fts5vocab."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

import lexiplug
from lexiplug.arrays import Docs, Floats, Ints, locate, offsets_of, read_only
from lexiplug_sqlite.copying import Copy
from lexiplug_sqlite.schema import BODY


class Fts5Snapshot(lexiplug.Snapshot):
    """Documents are numbered in order of rowid, which is the order that fts5vocab lists them in."""

    def __init__(self, copy: Copy, analyzer: lexiplug.Analyzer, cache_bytes: int) -> None:
        super().__init__(analyzer, cache_bytes)
        self._database, table, self._layout = copy
        ((rowids, sizes),) = self._database.run(
            "SELECT group_concat(id), group_concat(hex(sz), '') FROM frozen_docsize"
        )
        self._rowids = _integers(rowids)
        self._consecutive = len(self._rowids) and int(self._rowids[-1]) - int(self._rowids[0]) == len(self._rowids) - 1
        places = [table.columns.index(column) for column in self._layout.fields.values()]
        self._sizes = _varints(bytes.fromhex(sizes or "")).reshape(-1, len(table.columns)).T[places]
        """A row of lengths for each field."""
        self._lengths: Floats = read_only(self._sizes.sum(0).astype(np.float64))
        self._field_sql = "CASE col " + "".join(f"WHEN 'c{at}' THEN {row} " for row, at in enumerate(places)) + "END"
        self._ids = self._read_ids()

    def _read_ids(self) -> NDArray[np.object_]:
        ids = [name for (name,) in self._database.run("SELECT id FROM rows ORDER BY number")]
        if self._layout.id is not None and not (all(ids) and len(set(ids)) == len(ids) == len(self._rowids)):
            ((name,),) = self._database.run(
                "SELECT id FROM rows GROUP BY id HAVING count(*) > 1 OR coalesce(id, '') = '' LIMIT 1"
            )
            fault = f"several rows have the id {name[:60]!r}" if name else "a row has no id"
            raise lexiplug.DataError(f"{self._database.subject}: {fault} in the column {self._layout.id!r}")
        return np.array(ids, object)

    @functools.cached_property
    def corpus(self) -> lexiplug.CorpusStats:
        fields = {
            name: lexiplug.FieldStats(int(np.count_nonzero(sizes)), int(sizes.sum()))
            for name, sizes in zip(self._layout.fields, self._sizes, strict=True)
        }
        nonempty = int(np.count_nonzero(self._lengths))
        return lexiplug.CorpusStats(len(self._rowids), int(self._sizes.sum()), nonempty, fields)

    @property
    def ids(self) -> NDArray[np.object_]:
        return self._ids

    @property
    def lengths(self) -> Floats:
        return self._lengths

    def field_lengths(self, field: str) -> Ints:
        lengths: Ints = self._sizes[[*self._layout.fields].index(field)]
        return lengths

    def _occurrences(self, term: str, *values: str) -> list[Ints]:
        """The document of each occurrence, and then each of the values.

        A list in one string is four times as fast as a Python row for each occurrence.
        """
        lists = ", ".join(f"group_concat({value})" for value in ("doc", *values))
        sql = f"SELECT {lists} FROM words WHERE term = CAST(? AS TEXT)"
        try:
            data = term.encode(errors="surrogateescape")
        except UnicodeEncodeError:
            data = None  # No term is spelt so, and none equals NULL.
        rowids, *others = map(_integers, self._database.run(sql, data)[0])
        if self._consecutive:
            docs = rowids - self._rowids[0]
            known = (docs >= 0) & (docs < len(self._rowids))
        else:
            docs, known = locate(self._rowids, rowids)
        # A row that was deleted with other text than it was indexed with leaves postings behind.
        return [docs, *others] if known.all() else [array[known] for array in (docs, *others)]

    def counts(self, term: str) -> lexiplug.TermCounts | None:
        """Cached, so that other parameters and other scorers need not ask SQLite again."""
        counts: lexiplug.TermCounts | None = self.cache.table("fts5 counts").get(term)
        if counts is None:
            (docs,) = self._occurrences(term)
            edges = np.flatnonzero(np.diff(docs, prepend=-1, append=-1))
            holders: Docs = read_only(docs[edges[:-1]].astype(np.int32))
            counts = lexiplug.TermCounts(holders, read_only(np.diff(edges).astype(np.int32)), len(holders), len(docs))
            self.cache.put("fts5 counts", term, counts, 2 * holders.nbytes + len(term))
        return counts if counts.df else None

    def field_counts(self, term: str) -> Mapping[str, Ints]:
        table: Ints | None = self.cache.table("fts5 fields").get(term)
        if table is None:
            docs, fields = self._occurrences(term, self._field_sql)
            rows, width = (np.diff(docs, prepend=-1) > 0).cumsum() - 1, len(self._sizes)
            cells = np.bincount(rows * width + fields, minlength=(rows.max(initial=-1) + 1) * width)
            table = read_only(cells.astype(np.int32).reshape(-1, width).T)
            self.cache.put("fts5 fields", term, table, table.nbytes + len(term))
        return dict(zip(self._layout.fields, table, strict=True))

    @functools.cached_property
    def _starts(self) -> Ints:
        """Where each field starts in each document, laid out as the built-in index does."""
        reach = np.where(self._sizes > 0, self._sizes + lexiplug.FIELD_GAP, 0)
        starts: Ints = reach.cumsum(0) - reach
        return starts

    @functools.cached_property
    def extents(self) -> Ints:
        extents: Ints = np.where(self._sizes > 0, self._starts + self._sizes, 0).max(0)
        return extents

    def positions(self, term: str) -> Ints:
        docs, places = self._occurrences(term, f"offset * {len(self._sizes)} + {self._field_sql}")
        offsets, fields = np.divmod(places, len(self._sizes))
        # The table's columns may be in another order than the fields.
        return np.sort(docs << 32 | self._starts[fields, docs] + offsets, kind="stable").astype(np.int32)

    def document(self, number: int) -> lexiplug.Document:
        ((_, name, *values),) = self._database.run("SELECT * FROM rows WHERE number = ?", self._rowids.item(number))
        fields = dict(zip(self._layout.fields, values, strict=False))
        metadata = zip(self._layout.metadata, values[len(fields) :], strict=True)
        present: dict[str, Any] = {key: value for key, value in metadata if value is not None}
        return lexiplug.Document(name, fields.pop(BODY), fields, present)

    def metadata_for(self, key: str) -> list[Mapping[str, Any]]:
        if key not in self._layout.metadata:
            return [{}] * len(self._rowids)
        place = len(self._layout.fields) + self._layout.metadata.index(key)
        values = self._database.run(f"SELECT v{place} FROM rows ORDER BY number")
        return [{} if value is None else {key: value} for (value,) in values]


def _integers(listed: str | None) -> NDArray[np.int64]:
    return np.fromstring(listed or "", np.int64, sep=",")


def _varints(data: bytes) -> Ints:
    """SQLite's: seven bits a byte, highest first, with the top bit set in all but the last."""
    groups = np.frombuffer(data, np.uint8)
    lasts = np.flatnonzero(groups < 128)
    widths = np.diff(lasts, prepend=-1)
    shifts = 7 * (lasts.repeat(widths) - np.arange(len(groups)))
    return np.add.reduceat((groups & 127).astype(np.int64) << shifts, offsets_of(widths)[:-1])
