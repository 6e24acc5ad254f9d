"""What searches derive from one snapshot: weights, postings and filter masks. Never results."""

import threading
import weakref
from collections import deque
from collections.abc import Hashable
from typing import Any

DEFAULT_BUDGET = 1 << 30
_ENTRY_OVERHEAD = 700
_NOTHING: dict[Any, Any] = {}


class Cache:
    """Tables of values within one budget of bytes. The oldest entry goes first, so a hit costs one dict lookup."""

    def __init__(self, budget: int = DEFAULT_BUDGET) -> None:
        self.budget = budget
        self.used = 0
        self.saw_wild_weights = False
        """Until a weight is huge or not finite, searches need not check their terms one by one."""
        self._tables: dict[Hashable, dict[Any, Any]] = {}
        self._views: dict[Hashable, Any] = {}
        self._queue: deque[tuple[Hashable, Hashable, int]] = deque()
        self._lock = threading.Lock()

    def table(self, owner: Hashable) -> dict[Any, Any]:
        """One owner's entries, to read. Any of them may vanish at any time."""
        return self._tables.get(owner, _NOTHING)

    def put(self, owner: Hashable, key: Hashable, value: object, size: int) -> None:
        with self._lock:
            table = self._tables.setdefault(owner, {})
            if key not in table:
                table[key] = value
                self._account(owner, key, size + _ENTRY_OVERHEAD)

    def charge(self, size: int) -> None:
        """Count bytes that were hung on an existing entry. That entry is older, so it goes before the charge does."""
        with self._lock:
            self._account(None, None, size)

    def view(self, owner: Hashable) -> Any:
        return self._views.get(owner)

    def keep_view(self, owner: Hashable, view: object) -> None:
        """Keep something that refers to entries, until any entry goes: it must not hold on to what was dropped."""
        self._views[owner] = view
        self.charge(_ENTRY_OVERHEAD)

    def section(self) -> "Cache":
        """Separate tables within the same budget, for a snapshot that is derived from this cache's."""
        return _Section(self)

    def clear(self) -> None:
        with self._lock:
            self._tables, self._views, self._queue, self.used = {}, {}, deque(), 0

    def _account(self, owner: Hashable, key: Hashable, size: int) -> None:
        self._queue.append((owner, key, size))
        self.used += size
        if self.used <= self.budget:
            return
        # Making room costs the views, so make enough to last.
        self._views = {}
        while self.used > self.budget - self.budget // 8 and self._queue:
            owner, key, size = self._queue.popleft()
            self.used -= size
            if owner is not None:
                table = self._tables[owner]
                del table[key]
                if not table:
                    del self._tables[owner]


class _Section(Cache):
    def __init__(self, whole: Cache) -> None:
        super().__init__(whole.budget)
        # Weakly, for the whole may hold the derived snapshot, and a cycle would keep every weight alive.
        self._whole: Cache = weakref.proxy(whole)
        self._name = object()

    def table(self, owner: Hashable) -> dict[Any, Any]:
        return self._whole.table((self._name, owner))

    def put(self, owner: Hashable, key: Hashable, value: object, size: int) -> None:
        self._whole.put((self._name, owner), key, value, size)

    def charge(self, size: int) -> None:
        self._whole.charge(size)

    def view(self, owner: Hashable) -> Any:
        return self._whole.view((self._name, owner))

    def keep_view(self, owner: Hashable, view: object) -> None:
        self._whole.keep_view((self._name, owner), view)
