"""Rank an existing SQLite FTS5 table with any scorer."""

import lexiplug
from lexiplug_sqlite.analyzer import Fts5Analyzer
from lexiplug_sqlite.index import Fts5Index

__all__ = ["Fts5Analyzer", "Fts5Index"]


@lexiplug.hookimpl
def lexiplug_indexes() -> dict[str, type[lexiplug.Store]]:
    return {"fts5": Fts5Index}


@lexiplug.hookimpl
def lexiplug_analyzers() -> dict[str, type[lexiplug.Analyzer]]:
    return {"fts5": Fts5Analyzer}
