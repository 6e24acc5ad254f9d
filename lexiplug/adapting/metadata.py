"""Metadata with dates, UUIDs, paths, sets and the like, in the JSON that an index holds.

Each value is stored in a plain form, which filters see. If that loses anything, an exact copy goes beside it.
Reading the copy makes only the types listed here, and runs no code.
"""

import json
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np

from lexiplug import limits
from lexiplug.errors import DataError

_EXACT = "_lexiplug_exact"
_SCALARS = frozenset({str, int, float, bool, type(None)})
_COLLECTIONS: dict[str, type] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}


class _Kind(NamedTuple):
    cls: type
    plain: Callable[[Any], Any]
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


def _plain_moment(moment: datetime) -> str:
    """In UTC, so that the strings sort as the moments do."""
    return (moment if moment.utcoffset() is None else moment.astimezone(UTC)).isoformat()


def _write_moment(moment: datetime) -> list[Any]:
    offset = moment.utcoffset()
    zone = getattr(moment.tzinfo, "key", None) or (None if offset is None else offset.total_seconds())
    return [_plain_moment(moment), zone, moment.fold]


def _read_moment(written: list[Any]) -> datetime:
    text, zone, fold = written
    moment = datetime.fromisoformat(text)
    if zone is not None:
        moment = moment.astimezone(ZoneInfo(zone) if isinstance(zone, str) else timezone(timedelta(seconds=zone)))
    return moment.replace(fold=fold)


# A subclass stands before its base.
_KINDS = {
    "str": _Kind(str, str.__str__, str.__str__, str),
    "int": _Kind(int, int, int, int),
    "float": _Kind(float, float, float, float),
    "datetime": _Kind(datetime, _plain_moment, _write_moment, _read_moment),
    "date": _Kind(date, date.isoformat, date.isoformat, date.fromisoformat),
    "time": _Kind(time, time.isoformat, time.isoformat, time.fromisoformat),
    "timedelta": _Kind(
        timedelta,
        timedelta.total_seconds,
        lambda span: [span.days, span.seconds, span.microseconds],
        lambda parts: timedelta(*parts),
    ),
    "decimal": _Kind(Decimal, float, str, Decimal),
    "uuid": _Kind(UUID, str, str, UUID),
    "path": _Kind(Path, str, str, Path),
    "windows-path": _Kind(PureWindowsPath, str, str, PureWindowsPath),
    "posix-path": _Kind(PurePath, str, str, PurePosixPath),
    "bytes": _Kind(bytes, bytes.hex, bytes.hex, bytes.fromhex),
}


def pack_metadata(metadata: Mapping[Any, Any]) -> dict[str, Any]:
    """Metadata that an index accepts, and from which `unpack_metadata` makes an equal copy.

    A subclass of a known type, such as a string enum, comes back as that type, and a numpy number as Python's.
    Anything that would not come back equal is refused.
    """
    if type(metadata) is dict and _EXACT not in metadata and _is_plain(metadata):
        return metadata
    entries = []
    for key, value in metadata.items():
        try:
            entries.append([_write(key, 1), _write(value, 1)])
        except DataError as error:
            raise DataError(f"metadata {key!r} {error}") from None
        except OverflowError as error:
            raise DataError(f"metadata {key!r} cannot be stored: {error}") from None
    return {**as_plain(metadata), _EXACT: json.dumps({"dict": entries})}


def unpack_metadata(stored: dict[str, Any]) -> dict[Any, Any]:
    if _EXACT not in stored:
        return stored
    try:
        return dict(json.loads(stored[_EXACT], object_hook=_read))
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise DataError(f"cannot read the stored metadata {_EXACT!r}: {error!r}") from None


def as_plain(value: Any, depth: int = 0) -> Any:
    """A value as filters see it: a date as its ISO string, a set as a list. What has no such form stays as it is."""
    if type(value) in _SCALARS or depth > 2 * limits.METADATA_DEPTH:
        return value
    if isinstance(value, Mapping):
        return {str(as_plain(key)): as_plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [as_plain(item, depth + 1) for item in value]
    if isinstance(value, np.generic | np.ndarray):
        return as_plain(value.tolist(), depth + 1)
    return next((kind.plain(value) for kind in _KINDS.values() if isinstance(value, kind.cls)), value)


def _is_plain(value: Any, depth: int = 1) -> bool:
    if type(value) is dict and {str}.issuperset(map(type, value)):
        value = value.values()
    elif type(value) is not list:
        return type(value) in _SCALARS
    if _SCALARS.issuperset(map(type, value)):
        return True
    return depth < limits.METADATA_DEPTH and all(_is_plain(item, depth + 1) for item in value)


def _write(value: Any, depth: int) -> Any:
    """As JSON in which every object has one key, the name of a type."""
    if isinstance(value, np.number | np.bool_) and not isinstance(value, np.timedelta64):
        value = value.item()
    if type(value) in _SCALARS:
        return value
    if depth >= limits.METADATA_DEPTH:
        raise DataError(f"is nested deeper than the limit of {limits.METADATA_DEPTH} levels")
    if isinstance(value, Mapping):
        return {"dict": [[_write(key, depth + 1), _write(item, depth + 1)] for key, item in value.items()]}
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufUO":
        return {"array": [_write(value.ravel().tolist(), depth), value.dtype.str, value.shape]}
    for name, cls in _COLLECTIONS.items():
        if isinstance(value, cls):
            return {name: [_write(item, depth + 1) for item in value]}  # type: ignore[attr-defined]
    for name, kind in _KINDS.items():
        if isinstance(value, kind.cls) and (type(value) is kind.cls or _survives(value, kind)):
            return {name: kind.write(value)}
    raise DataError(f"holds a value of type {type(value).__name__}, which cannot be stored; make it a string")


def _survives(value: Any, kind: _Kind) -> bool:
    try:
        return bool(kind.read(kind.write(value)) == value)
    except ValueError:  # pandas's missing date is a datetime that has no parts.
        return False


def _read(written: dict[str, Any]) -> Any:
    ((name, content),) = written.items()
    if name == "dict":
        return dict(content)
    if name == "array":
        return np.fromiter(content[0], content[1]).reshape(content[2])
    return _COLLECTIONS[name](content) if name in _COLLECTIONS else _KINDS[name].read(content)
