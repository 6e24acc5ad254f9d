"""Ids for documents that come without one."""

from collections.abc import Sequence

from lexiplug.errors import DataError
from lexiplug.index.hashing import Wanted
from lexiplug.index.segment import Part


class Numbering:
    """Gives the next unused numbers within one `add`, so that no document replaces another by accident."""

    def __init__(self, first: int) -> None:
        self._first = self.next = first
        self._skipped: set[str] = set()

    def fill(self, ids: list[str | None], parts: Sequence[Part]) -> list[str]:
        if self.next > self._first and (clash := next(filter(self._was_given, filter(None, ids)), None)):
            raise DataError(f"the id {clash!r} was already given to an earlier document that had none")
        lacking = ids.count(None)
        fresh: list[str] = []
        taken = set(ids) if lacking else set()
        while len(fresh) < lacking:
            # Offers grow as numbers turn out to be taken, so a long run of those costs few rounds.
            offered = list(map(str, range(self.next, self.next + lacking - len(fresh) + len(self._skipped))))
            if parts:
                wanted = Wanted(offered)
                taken.update(*(wanted.strings[part.find(wanted)[0]] for part in parts))
            free = [name for name in offered if name not in taken][: lacking - len(fresh)]
            fresh += free
            used = int(free[-1]) + 1 - self.next if len(fresh) == lacking else len(offered)
            self._skipped.update(filter(taken.__contains__, offered[:used]))
            self.next += used
        supply = iter(fresh)
        return [name or next(supply) for name in ids]

    def _was_given(self, name: str) -> bool:
        plain = name.isdecimal() and len(name) < 20 and str(int(name)) == name
        return plain and self._first <= int(name) < self.next and name not in self._skipped
