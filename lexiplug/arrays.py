"""Names for the array types that cross plugin boundaries, and a few operations on ragged arrays."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Docs: TypeAlias = NDArray[np.int32]
Ints: TypeAlias = NDArray[np.integer[Any]]

_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    array.setflags(write=False)
    return array


NO_DOCS: Docs = read_only(np.empty(0, np.int32))
NO_FLOATS: Floats = read_only(np.empty(0))


def offsets_of(counts: Ints | Mask) -> NDArray[np.int64]:
    """Where each run starts when runs of these lengths are laid end to end, and then where the last one stops."""
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.add.accumulate(counts, dtype=np.int64, out=offsets[1:])
    return offsets


def ranges(starts: Ints, counts: Ints) -> NDArray[np.int64]:
    """`counts[i]` consecutive integers from each `starts[i]`, end to end."""
    offsets = offsets_of(counts)
    joined: NDArray[np.int64] = (starts - offsets[:-1]).repeat(counts) + np.arange(offsets[-1])
    return joined


def locate(ascending: Ints, wanted: Ints) -> tuple[NDArray[np.intp], Mask]:
    """For each wanted value, a valid place in `ascending` (unless that is empty), and whether the value is there."""
    if not len(ascending):
        return np.zeros(len(wanted), np.intp), np.zeros(len(wanted), np.bool_)
    # Equal types keep numpy from converting the whole of the long array.
    places = ascending[:-1].searchsorted(wanted.astype(ascending.dtype, copy=False))
    return places, ascending[places] == wanted


def narrowed(values: Ints) -> Ints:
    """Non-negative integers in the smallest type that holds them."""
    return values.astype(np.min_scalar_type(int(values.max(initial=0))), copy=False)
