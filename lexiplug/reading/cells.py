"""A table has no types, so a cell that plainly spells a number or a truth value is read as one."""

import re

MAYBE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")

# "007" and "12e3" are codes, and so is a decimal that is longer than any float is written.
_WHOLE = re.compile(r"-?(0|[1-9][0-9]{0,30})")
_DECIMAL = re.compile(r"-?(?=.{,20}\Z)(0|[1-9][0-9]*)\.[0-9]+|-?[1-9](\.[0-9]+)?[eE][-+][0-9]{2}")
_TRUTHS = {"true": True, "false": False}


def cell_value(cell: str, point_may_group: bool = False) -> str | int | float | bool:
    """Where a point may group thousands, a number that could be read both ways stays text."""
    if _WHOLE.fullmatch(cell):
        return int(cell)
    if _DECIMAL.fullmatch(cell) and not (point_may_group and MAYBE_THOUSANDS.fullmatch(cell)):
        return float(cell)
    return _TRUTHS.get(cell.lower(), cell)
