"""The inner loops of `products.py`, in LLVM's own terms, since only so do a tile's sums stay in vector registers.

Both tiles take the left factor, a panel of the right one whose row 0 is the bias, the result, a `place`, and a `floor`
for the sums. `place` is the tile's row and column, the left factor's first column, and which of the panel's steps to
take. After the first panel, a tile goes on from its sums so far.
"""

from __future__ import annotations

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

FEATURES = binding.get_host_cpu_features()
DENSE_ROWS, DENSE_COLUMNS = 6, 32 if FEATURES.get("avx512f") else 16  # twelve registers
SPARSE_COLUMNS, SPARSE_DEPTH = 64, 64  # one row; a word has a bit for each step


class _Tile:
    """Writes the instructions. Rows past the result's last repeat it."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any, height: int, lanes: int) -> None:
        left, self.panel, result = (context.make_array(signature.args[n])(context, builder, args[n]) for n in range(3))
        row_stride, self.step_stride = cgutils.unpack_tuple(builder, left.strides)
        rows, width = cgutils.unpack_tuple(builder, result.shape)
        row, column, self.start, self.steps = cgutils.unpack_tuple(builder, args[3])
        self.builder, self.floor, self.number = builder, args[4], row.type
        self.vector = ir.VectorType(ir.FloatType(), lanes)
        last, wanted = builder.sub(rows, self.number(1)), [builder.add(row, self.number(n)) for n in range(height)]
        taken = [builder.select(builder.icmp_signed("<", each, last), each, last) for each in wanted]
        self.outputs = [self._vector_at(result, builder.add(builder.mul(each, width), column)) for each in taken]
        is_first = builder.icmp_signed("==", self.start, self.number(0))
        bias = self._vector_at(self.panel, self.number(0))
        self.sums = [
            cgutils.alloca_once_value(builder, builder.load(builder.select(is_first, bias, output), align=4))
            for output in self.outputs
        ]
        octets = builder.bitcast(left.data, cgutils.voidptr_t)
        self.inputs = [builder.gep(octets, [builder.mul(each, row_stride)]) for each in taken]

    def _vector_at(self, array: Any, index: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(array.data, [index]), self.vector.as_pointer())

    def _spread(self, value: Any) -> Any:
        first = self.builder.insert_element(self.vector(None), value, ir.IntType(32)(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), self.vector.count)(None))

    def add(self, step: Any) -> None:
        builder = self.builder
        index = builder.mul(builder.add(step, self.number(1)), self.number(self.vector.count))
        factors = builder.load(self._vector_at(self.panel, index), align=4)
        offset = builder.mul(builder.add(self.start, step), self.step_stride)
        for pointer, total in zip(self.inputs, self.sums, strict=True):
            value = builder.load(builder.bitcast(builder.gep(pointer, [offset]), ir.FloatType().as_pointer()))
            term = builder.fmul(self._spread(value), factors, flags=("contract",))
            builder.store(builder.fadd(builder.load(total), term, flags=("contract",)), total)

    def store(self) -> None:
        builder = self.builder
        for output, total in zip(self.outputs, self.sums, strict=True):
            value, lowest = builder.load(total), self._spread(self.floor)
            builder.store(builder.select(builder.fcmp_ordered("<", value, lowest), lowest, value), output, align=4)


@intrinsic
def _dense_tile(context: Any, left: Any, panel: Any, result: Any, place: Any, floor: Any) -> Any:
    """The steps are a count."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        tile = _Tile(context, builder, signature, args, DENSE_ROWS, DENSE_COLUMNS)
        with cgutils.for_range(builder, tile.steps) as loop:
            tile.add(loop.index)
        tile.store()

    return types.void(left, panel, result, place, types.float32), build


@intrinsic
def _sparse_tile(context: Any, left: Any, panel: Any, result: Any, place: Any, floor: Any) -> Any:
    """The steps are bits."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        tile = _Tile(context, builder, signature, args, 1, SPARSE_COLUMNS)
        to_take = cgutils.alloca_once_value(builder, tile.steps)
        with cgutils.for_range(builder, builder.ctpop(tile.steps)):
            bits = builder.load(to_take)
            tile.add(builder.cttz(bits, cgutils.true_bit))
            builder.store(builder.and_(bits, builder.sub(bits, tile.number(1))), to_take)
        tile.store()

    return types.void(left, panel, result, place, types.float32), build


@intrinsic
def _nonzero_bits(context: Any, values: Any, start: Any) -> Any:
    """A bit for each of `SPARSE_DEPTH` values from `start` on that is not 0. All must lie inside the array."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data, vector = (
            context.make_array(values)(context, builder, args[0]).data,
            ir.VectorType(ir.FloatType(), SPARSE_DEPTH),
        )
        loaded = builder.load(builder.bitcast(builder.gep(data, [args[1]]), vector.as_pointer()), align=4)
        return builder.bitcast(builder.fcmp_unordered("!=", loaded, vector(None)), ir.IntType(SPARSE_DEPTH))

    return types.int64(values, types.int64), build


nonzero_bits: Any = _nonzero_bits
dense_tile: Any = _dense_tile
sparse_tile: Any = _sparse_tile
