"""Copies a table's index and rows, as of one commit, into a private database.

A snapshot has to stay as it is for as long as its hits live. A read transaction held that long would lock writers
out, or in WAL mode make the log grow without end. The copy needs one only while it is made, and tokenizes nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

import lexiplug
from lexiplug_sqlite.database import Database, quoted
from lexiplug_sqlite.schema import Layout, Table


class Copy(NamedTuple):
    """`database` holds `words`, the fts5vocab of columns named c0, c1 and so on; `frozen_docsize`; and `rows`.

    A row is the rowid, the id, the text of each of `layout.fields`, and the values of `layout.metadata`.
    """

    database: Database
    table: Table
    layout: Layout


def copy_table(
    address: str, subject: str, name: str, id: str | None, text: str | None, metadata: Sequence[str]
) -> Copy:
    database = Database("", subject)
    database.run("PRAGMA journal_mode = OFF")
    database.run("ATTACH ? AS source", address)
    database.run("BEGIN")
    try:
        table = Table.read(database, name)
        if table.lack:
            raise lexiplug.UsageError(f"{subject}: {table.lack}; add its rows to a lexiplug.Index instead")
        content = table.option("content") or table.name
        available = [column for (column,) in database.run("SELECT name FROM pragma_table_info(?, 'source')", content)]
        layout = Layout.of(table, available, id, text, metadata)
        _copy_index(database, table)
        _copy_rows(database, content, table.option("content_rowid", "rowid"), layout)
        database.run("COMMIT")
    except BaseException:
        database.close()  # At once, for a traceback may keep it alive, and its lock with it.
        raise
    database.run("DETACH source")
    return Copy(database, table, layout)


def _copy_index(database: Database, table: Table) -> None:
    columns = ", ".join(f"c{place}" for place in range(len(table.columns)))
    database.run(f"CREATE VIRTUAL TABLE main.frozen USING fts5({columns}, content='')")
    database.run("DELETE FROM main.frozen_data")
    for part, values in ("data", "*"), ("idx", "*"), ("docsize", "id, sz"):
        database.run(f"INSERT INTO main.frozen_{part} SELECT {values} FROM source.{quoted(f'{table.name}_{part}')}")
    database.run("CREATE VIRTUAL TABLE main.words USING fts5vocab(frozen, instance)")


def _copy_rows(database: Database, content: str, rowid: str, layout: Layout) -> None:
    """One for each indexed rowid, whatever an external content table has gained or lost."""
    name = "indexed.id" if layout.id is None else f"stored.{quoted(layout.id)}"
    texts = [f"coalesce(CAST(stored.{quoted(column)} AS TEXT), '')" for column in layout.fields.values()]
    stored = [f"stored.{quoted(column)}" for column in layout.metadata]
    values = [*texts, *(f"CASE WHEN typeof({value}) != 'blob' THEN {value} END" for value in stored)]
    names = ", ".join(f"v{place}" for place in range(len(values)))
    database.run(f"CREATE TABLE main.rows (number INTEGER PRIMARY KEY, id, {names})")
    database.run(
        f"INSERT INTO main.rows SELECT indexed.id, CAST({name} AS TEXT), {', '.join(values)} "
        f"FROM main.frozen_docsize AS indexed LEFT JOIN source.{quoted(content)} AS stored "
        f"ON stored.{quoted(rowid)} = indexed.id"
    )
