"""A table has no types, so a cell that plainly spells a number or a truth value is read as one."""

import re

# No leading zero and no exponent: "007" and "12e3" are codes. A float keeps 15 digits.
_NUMBER = re.compile(
    r"-?(?:0|[1-9][0-9]{0,30})|(?=.{,17}\Z)-?(?:0|[1-9][0-9]*)(\.[0-9]+)|-?[1-9](\.[0-9]+)?([eE][-+][0-9]{2})"
)
_TRUTHS = {"true": True, "false": False}


def cell_value(cell: str) -> str | int | float | bool:
    if found := _NUMBER.fullmatch(cell):
        return float(cell) if found.lastindex else int(cell)
    return _TRUTHS.get(cell.lower(), cell) if len(cell) <= 5 else cell
