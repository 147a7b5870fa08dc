"""Matrix products of float32 arrays on one core. At our sizes, torch's reach a third of this speed on AMD processors.

Each output is summed in one fixed order, so a row's result does not depend on the rest of its batch.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...env.engine.jit import kernel

# A tile of outputs fills twelve vector registers, and a panel of the right factor stays in the fastest cache.
TILE_ROWS, TILE_COLUMNS = 6, 32 if binding.get_host_cpu_features().get("avx512f") else 16
PANEL_DEPTH = 128
NO_BIAS = np.zeros(0, np.float32)


def product(left: np.ndarray, right: np.ndarray, bias: np.ndarray = NO_BIAS, relu: bool = False) -> np.ndarray:
    """`left @ right + bias`. The left factor may have any strides."""
    if left.shape[1] != len(right) or not len(right) or len(bias) not in (0, right.shape[1]):
        raise ValueError(f"cannot multiply {left.shape} by {right.shape} and add {bias.shape}")
    result = _product(left, np.ascontiguousarray(right), bias, relu)
    return result if result.shape[1] == right.shape[1] else np.ascontiguousarray(result[:, : right.shape[1]])


@intrinsic
def _tile(context: Any, left: Any, panel: Any, result: Any, place: Any, floor: Any) -> Any:
    """Compute one tile from the `steps` of the panel after its row 0, which holds the bias, with none below `floor`.

    `place` is the tile's row and column, the left factor's first column, and `steps`. After the first panel, the tile
    goes on from its sums so far. Rows past the last repeat it.
    """

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        source, weights, target = (context.make_array(signature.args[n])(context, builder, args[n]) for n in range(3))
        row_stride, step_stride = cgutils.unpack_tuple(builder, source.strides)
        rows, width = cgutils.unpack_tuple(builder, target.shape)
        row, column, start, steps = cgutils.unpack_tuple(builder, args[3])
        number, vector = row.type, ir.VectorType(ir.FloatType(), TILE_COLUMNS)

        def vector_at(array: Any, index: Any) -> Any:
            return builder.bitcast(builder.gep(array.data, [index]), vector.as_pointer())

        def spread(value: Any) -> Any:
            first = builder.insert_element(vector(None), value, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), TILE_COLUMNS)(None))

        last, wanted = builder.sub(rows, number(1)), [builder.add(row, number(n)) for n in range(TILE_ROWS)]
        taken = [builder.select(builder.icmp_signed("<", each, last), each, last) for each in wanted]
        outputs = [vector_at(target, builder.add(builder.mul(each, width), column)) for each in taken]
        is_first, bias = builder.icmp_signed("==", start, number(0)), vector_at(weights, number(0))
        sums = [
            cgutils.alloca_once_value(builder, builder.load(builder.select(is_first, bias, output), align=4))
            for output in outputs
        ]
        octets = builder.bitcast(source.data, cgutils.voidptr_t)
        inputs = [builder.gep(octets, [builder.mul(each, row_stride)]) for each in taken]
        with cgutils.for_range(builder, steps) as loop:
            index = builder.mul(builder.add(loop.index, number(1)), number(TILE_COLUMNS))
            factors = builder.load(vector_at(weights, index), align=4)
            offset = builder.mul(builder.add(start, loop.index), step_stride)
            for pointer, total in zip(inputs, sums, strict=True):
                value = builder.load(builder.bitcast(builder.gep(pointer, [offset]), source.data.type))
                term = builder.fmul(spread(value), factors, flags=("contract",))
                builder.store(builder.fadd(builder.load(total), term, flags=("contract",)), total)
        for output, total in zip(outputs, sums, strict=True):
            value, lowest = builder.load(total), spread(args[4])
            builder.store(builder.select(builder.fcmp_ordered("<", value, lowest), lowest, value), output, align=4)

    return types.void(left, panel, result, place, types.float32), build


tile: Any = _tile


@kernel
def _product(left: np.ndarray, right: np.ndarray, bias: np.ndarray, relu: bool) -> np.ndarray:
    depth, width = right.shape
    result = np.empty((len(left), -(-width // TILE_COLUMNS) * TILE_COLUMNS), np.float32)
    panel = np.zeros((PANEL_DEPTH + 1, TILE_COLUMNS), np.float32)
    for start in range(0, depth, PANEL_DEPTH):
        steps = min(PANEL_DEPTH, depth - start)
        floor = np.float32(0 if relu and start + steps == depth else -np.inf)
        for column in range(0, width, TILE_COLUMNS):
            count = min(TILE_COLUMNS, width - column)
            for lane in range(count if len(bias) else 0):
                panel[0, lane] = bias[column + lane]
            for step in range(steps):
                # Unsigned indices and a fixed length let the copy become vector moves.
                source, first = np.uint64(start + step), np.uint64(column)
                if count == TILE_COLUMNS:
                    for lane in range(TILE_COLUMNS):
                        panel[step + 1, lane] = right[source, first + np.uint64(lane)]
                else:
                    for lane in range(count):
                        panel[step + 1, lane] = right[source, first + np.uint64(lane)]
            for row in range(0, len(left), TILE_ROWS):
                tile(left, panel, result, (row, column, start, steps), floor)
    return result
