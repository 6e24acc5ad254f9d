"""Copies a table's index and rows, as of one commit, into a private database.

A snapshot has to stay as it is for as long as its hits live. A read transaction held that long would lock writers
out, or in WAL mode make the log grow without end. The copy needs one only while it is made, and tokenizes nothing.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import lexiplug
from lexiplug_sqlite.database import Database, quoted
from lexiplug_sqlite.schema import Layout, Table


class Copy(NamedTuple):
    """`database` holds `words`, the fts5vocab of columns named c0, c1 and so on; `frozen_docsize`; and `rows`.

    A row is the rowid, the id, and as v0, v1 and so on the values of `layout.fields` and of `layout.metadata`.
    """

    database: Database
    table: Table
    layout: Layout


class _Content(NamedTuple):
    """Where a table's rows are kept, and what each column is called there."""

    table: str
    rowid: str
    columns: Mapping[str, str]


def copy_table(
    address: str, subject: str, name: str, id: str | None, text: str | None, metadata: Sequence[str]
) -> Copy:
    database = Database("", subject)
    database.run("PRAGMA page_size = 32768")
    database.run("PRAGMA journal_mode = OFF")
    database.run("ATTACH ? AS source", address)
    database.run("BEGIN")
    try:
        table = Table.read(database, name)
        if table.lack:
            raise lexiplug.UsageError(f"{subject}: {table.lack}; add its rows to a lexiplug.Index instead")
        content = _content_of(database, table)
        layout = Layout.of(table, [*content.columns], id, text, metadata)
        _copy_index(database, table)
        _copy_rows(database, content, layout)
        database.run("COMMIT")
    except BaseException:
        database.close()  # At once, for a traceback may keep it alive, and its lock with it.
        raise
    database.run("DETACH source")
    return Copy(database, table, layout)


def _content_of(database: Database, table: Table) -> _Content:
    if table.content is None:
        # Three times as fast as reading through the virtual table.
        return _Content(f"{table.name}_content", "id", {one: f"c{place}" for place, one in enumerate(table.columns)})
    name = table.content or table.name  # A contentless table gives NULL for what it does not keep.
    columns = [column for (column,) in database.run("SELECT name FROM pragma_table_xinfo(?, 'source')", name)]
    return _Content(name, table.content_rowid, {one: one for one in (*columns, *table.columns)})


def _copy_index(database: Database, table: Table) -> None:
    columns = ", ".join(f"c{place}" for place in range(len(table.columns)))
    database.run(f"CREATE VIRTUAL TABLE main.frozen USING fts5({columns}, content='')")
    database.run("DELETE FROM main.frozen_data")
    for part, values in ("data", "*"), ("idx", "*"), ("docsize", "id, sz"):
        database.run(f"INSERT INTO main.frozen_{part} SELECT {values} FROM source.{quoted(f'{table.name}_{part}')}")
    database.run("CREATE VIRTUAL TABLE main.words USING fts5vocab(frozen, instance)")


def _copy_rows(database: Database, content: _Content, layout: Layout) -> None:
    """One for each indexed rowid, whatever an external content table has gained or lost."""
    sql = {column: f"stored.{quoted(there)}" for column, there in content.columns.items()}
    name = "indexed.id" if layout.id is None else sql[layout.id]
    texts = [f"coalesce(CAST({sql[column]} AS TEXT), '')" for column in layout.fields.values()]
    values = [*texts, *(f"CASE WHEN typeof({sql[key]}) != 'blob' THEN {sql[key]} END" for key in layout.metadata)]
    names = ", ".join(f"v{place}" for place in range(len(values)))
    database.run(f"CREATE TABLE main.rows (number INTEGER PRIMARY KEY, id, {names})")
    database.run(
        f"INSERT INTO main.rows SELECT indexed.id, CAST({name} AS TEXT), {', '.join(values)} "
        f"FROM main.frozen_docsize AS indexed LEFT JOIN source.{quoted(content.table)} AS stored "
        f"ON stored.{quoted(content.rowid)} = indexed.id"
    )
