"""Moves whole rows of bytes with vector instructions. A row must be contiguous, and nothing checks its length.

Compiled code calls each `intrinsic` without its first argument, `builder`.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .intrinsics import INT32, broadcast, intrinsic
from .jit import inlined_rule

LANES = 32
CACHE_LINE = 64
BYTES = ir.VectorType(cgutils.int8_t, LANES)
STACK = 5 * 18 * 11  # `best_fit` takes up one of 18 pairs at each depth, and leaves at most 11 states waiting there


def _flags(builder: Any, bits: Any, first: int) -> Any:
    """A vector of 32 of the bits, from the `first` on."""
    word = builder.trunc(builder.lshr(bits, bits.type(first)), INT32)
    return builder.bitcast(word, ir.VectorType(cgutils.bool_t, LANES))


def _store(builder: Any, row: Any, first: int, octets: Any) -> None:
    builder.store(octets, builder.bitcast(builder.gep(row, [INT32(first)]), BYTES.as_pointer()), align=1)


@intrinsic(types.void)
def write_copies(builder: Any, row: Any, cards: Any) -> None:
    """Set 54 bytes to the copies in each slot of `Cards`. It takes two stores, which overlap."""
    for first in (0, 54 - LANES):
        copies = (builder.zext(_flags(builder, bits, first), BYTES) for bits in cgutils.unpack_tuple(builder, cards))
        _store(builder, row, first, builder.add(*copies))


@intrinsic(types.void)
def write_marks(builder: Any, row: Any, actions: Any, value: Any) -> None:
    """Set 55 bytes: to the value where an action's bit is set, and elsewhere to 0."""
    values = broadcast(builder, builder.trunc(value, BYTES.element), LANES)
    for first in (0, 55 - LANES):
        _store(builder, row, first, builder.select(_flags(builder, actions, first), values, BYTES(None)))


@intrinsic(types.void)
def copy_bytes(builder: Any, target: Any, source: Any, length: Any) -> None:
    cgutils.raw_memcpy(builder, target, source, length, 1)


@intrinsic(types.void)
def clear(builder: Any, row: Any, length: Any) -> None:
    cgutils.memset(builder, row, length, 0)


@intrinsic(types.void)
def _prefetch_line(builder: Any, base: Any, offset: Any) -> None:
    address = builder.gep(builder.bitcast(base, cgutils.voidptr_t), [offset])
    kind = ir.FunctionType(ir.VoidType(), [address.type, INT32, INT32, INT32])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, INT32(0), INT32(3), INT32(1)])  # to read, into the nearest cache, as data


@inlined_rule
def prefetch(base: Any, start: int, stop: int) -> None:
    """Start to bring some bytes into the processor's cache, counted from a row or a record. They need not exist."""
    for offset in range(start, stop, CACHE_LINE):
        _prefetch_line(base, offset)


@intrinsic(lambda kinds: kinds[-1].dtype)
def record_at(builder: Any, row: Any, offset: Any, dtype: Any) -> Any:
    """The bytes of a row from an offset on, as one record of the dtype."""
    return builder.gep(row, [offset])


@intrinsic(types.CPointer(types.int64))
def stack_integers(builder: Any) -> Any:
    """Space on the stack for `STACK` integers, which are not cleared."""
    return cgutils.alloca_once(builder, ir.IntType(64), STACK)
