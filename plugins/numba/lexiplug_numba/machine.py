"""Pointers, bit counts and vector operations, as portable LLVM that becomes AVX2, AVX-512 or NEON."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic as _intrinsic

Pointer: TypeAlias = Any
"""Indexed like an array, but with no check of bounds or sign and no reference count."""

LANES = 64

signed = cast(Callable[[Any], int], np.int64)
"""Widens a loaded item. numba would keep an unsigned one unsigned, and mix it with signed ones as a float."""

_Function = TypeVar("_Function", bound=Callable[..., Any])
_I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))


def compiled(function: _Function) -> _Function:
    """A step of a kernel. It allocates nothing, and never uses fast-math."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True, "_nrt": False}
    return cast(_Function, numba.njit(error_model="numpy", **options)(function))


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], _intrinsic(definition))


@intrinsic
def pointer(_: Any, address: Any, item: Any) -> Any:
    """The items of a numpy type that start at an address."""
    result = types.CPointer(item.instance_type)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(result))

    return result(types.int64, item), emit


@intrinsic
def address_of(_: Any, buffer: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.ptrtoint(context.make_helper(builder, buffer, arguments[0]).data, _I64)

    return types.int64(buffer), emit


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """64 if there is none."""
    return types.int64(types.int64), lambda _, builder, __, arguments: builder.cttz(arguments[0], ir.IntType(1)(0))


@intrinsic
def bit_count(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


@intrinsic
def prefetch(_: Any, items: Any, place: Any) -> Any:
    """Start to load an item that will be needed soon. The place need not be valid."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        target = builder.bitcast(builder.gep(arguments[0], [arguments[1]]), _I8.as_pointer())
        shape = ir.FunctionType(ir.VoidType(), [target.type, _I32, _I32, _I32])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape)
        builder.call(function, [target, _I32(0), _I32(2), _I32(1)])
        return context.get_dummy_value()

    return types.void(items, types.int64), emit


def _lanes(builder: Any, items_and_place: Any, item: Any) -> Any:
    items, place = items_and_place
    return builder.bitcast(builder.gep(items, [place]), ir.VectorType(item, LANES).as_pointer())


def _spread(builder: Any, value: Any) -> Any:
    """The low 16 bits of a value in every lane."""
    vector = builder.insert_element(ir.VectorType(_I16, LANES)(None), builder.trunc(value, _I16), _I32(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(_I32, LANES)(None))


@intrinsic
def lanes_at_least(_: Any, totals: Any, place: Any, level: Any) -> Any:
    """A bit for each of `LANES` 16-bit totals, set where it reaches the level."""

    def emit(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        values = builder.load(_lanes(builder, arguments[:2], _I16), align=2)
        return builder.bitcast(builder.icmp_unsigned(">=", values, _spread(builder, arguments[2])), _I64)

    return types.int64(totals, types.int64, types.int64), emit


@intrinsic
def lanes_ending_in(_: Any, items: Any, place: Any, wanted: Any) -> Any:
    """A bit for each of `LANES` 32-bit items, set where its low half is the wanted value."""

    def emit(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        values = builder.load(_lanes(builder, arguments[:2], _I32), align=4)
        halves = builder.trunc(values, ir.VectorType(_I16, LANES))
        return builder.bitcast(builder.icmp_unsigned("==", halves, _spread(builder, arguments[2])), _I64)

    return types.int64(items, types.int64, types.int64), emit


@intrinsic
def clear_lanes(_: Any, totals: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        builder.store(ir.VectorType(_I16, LANES)(None), _lanes(builder, arguments, _I16), align=2)
        return context.get_dummy_value()

    return types.void(totals, types.int64), emit


@intrinsic
def add_lanes(_: Any, totals: Any, place: Any, row: Any, start: Any, factor: Any) -> Any:
    """`totals[place + i] += layout.units(row[start + i] << 8, factor)` for each of `LANES` bytes."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        words = ir.VectorType(_I16, LANES)
        target, factor = _lanes(builder, arguments[:2], _I16), _spread(builder, arguments[4])
        levels = builder.zext(builder.load(_lanes(builder, arguments[2:4], _I8), align=1), words)
        # A byte of the factor at a time, so that no product leaves 16 bits.
        shift, byte = words([8] * LANES), words([255] * LANES)
        high = builder.mul(levels, builder.lshr(factor, shift))
        low = builder.lshr(builder.add(builder.mul(levels, builder.and_(factor, byte)), byte), shift)
        builder.store(builder.add(builder.load(target, align=2), builder.add(high, low)), target, align=2)
        return context.get_dummy_value()

    return types.void(totals, types.int64, row, types.int64, types.int64), emit
