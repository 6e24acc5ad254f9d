"""A connection that threads can share, and whose failures are lexiplug's errors."""

import threading
import weakref
from typing import Any

import lexiplug


def quoted(name: str) -> str:
    """As an identifier, or as the value of an FTS5 option."""
    return '"' + name.replace('"', '""') + '"'


class Database:
    """`subject` starts the message of every error. The address "" is a private file that vanishes with it."""

    def __init__(self, address: str, subject: str) -> None:
        import sqlite3  # Every search imports the installed plugins, and few need this.

        self.subject, self._failure = subject, sqlite3.Error
        self.lock = threading.RLock()
        try:
            self._connection = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
        except sqlite3.Error as error:
            raise lexiplug.DataError(f"{subject}: {error}") from None
        self.close = weakref.finalize(self, self._connection.close)
        self.close.atexit = False  # Another thread may still be searching.

    def run(self, sql: str, *parameters: object) -> list[Any]:
        with self.lock:
            try:
                return self._connection.execute(sql, parameters).fetchall()
            except (self._failure, UnicodeError) as error:
                raise lexiplug.DataError(f"{self.subject}: {error}") from None
