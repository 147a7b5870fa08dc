"""Matrix products of float32 arrays on one core. At our sizes, torch's reach a third of this speed on AMD processors.

Each output is summed in one fixed order, so a row's result does not depend on the rest of its batch, nor on whether
its zeros are skipped. `tiles.py` has the inner loops.
"""

from __future__ import annotations

import numpy as np

from ...env.engine.bits import count
from ...env.engine.jit import kernel, rule
from .tiles import (
    DENSE_COLUMNS,
    DENSE_ROWS,
    FEATURES,
    SPARSE_COLUMNS,
    SPARSE_DEPTH,
    dense_tile,
    nonzero_bits,
    sparse_tile,
)

DENSE_DEPTH = 128  # of a panel of the right factor, which stays in the fastest cache
SPARSE_ROWS = 288  # at a time, so that their inputs and sums stay in the second cache
NO_BIAS = np.zeros(0, np.float32)
# Two thirds of a layer's inputs are 0. Skipping them is known to pay only on AVX2.
SKIPS_ZEROS = FEATURES.get("avx2", False) and not FEATURES.get("avx512f", False)
MOST_DENSITY = 0.6


def product(left: np.ndarray, right: np.ndarray, bias: np.ndarray = NO_BIAS, relu: bool = False) -> np.ndarray:
    """`left @ right + bias`. The left factor may have any strides."""
    width = right.shape[1]
    if left.shape[1] != len(right) or not len(right) or len(bias) not in (0, width) or left.dtype != np.float32:
        raise ValueError(f"cannot multiply {left.dtype} {left.shape} by {right.shape} and add {bias.shape}")
    right, used = np.ascontiguousarray(right), width / max(1, width + -width % SPARSE_COLUMNS)
    if SKIPS_ZEROS and used > MOST_DENSITY and (left.flags.c_contiguous or left.flags.f_contiguous):
        marks = np.zeros((-(-len(right) // SPARSE_DEPTH), len(left)), np.int64)
        nonzero = _mark_rows(left, marks) if left.flags.c_contiguous else _mark_columns(left.T, marks)
        if nonzero < MOST_DENSITY * used * left.size:
            result = np.empty((len(left), width + -width % SPARSE_COLUMNS), np.float32)
            _sparse_product(
                left, marks, right, bias, relu, np.zeros((SPARSE_DEPTH + 1, SPARSE_COLUMNS), np.float32), result
            )
            return _cut(result, width)
    result = np.empty((len(left), width + -width % DENSE_COLUMNS), np.float32)
    _dense_product(left, right, bias, relu, np.zeros((DENSE_DEPTH + 1, DENSE_COLUMNS), np.float32), result)
    return _cut(result, width)


def _cut(result: np.ndarray, width: int) -> np.ndarray:
    return result if result.shape[1] == width else np.ascontiguousarray(result[:, :width])


@rule
def _fill(panel: np.ndarray, right: np.ndarray, bias: np.ndarray, start: int, column: int, lanes: int) -> int:
    """Copy the bias to the panel's row 0, and a block of the right factor below it. Returns the block's rows."""
    steps, width = min(len(panel) - 1, len(right) - start), min(lanes, right.shape[1] - column)
    for lane in range(width if len(bias) else 0):
        panel[0, lane] = bias[column + lane]
    for step in range(steps):
        # Unsigned indices and a fixed length let the copy become vector moves.
        source, first = np.uint64(start + step), np.uint64(column)
        if width == lanes:
            for lane in range(lanes):
                panel[step + 1, lane] = right[source, first + np.uint64(lane)]
        else:
            for lane in range(width):
                panel[step + 1, lane] = right[source, first + np.uint64(lane)]
    return steps


@kernel
def _dense_product(
    left: np.ndarray, right: np.ndarray, bias: np.ndarray, relu: bool, panel: np.ndarray, result: np.ndarray
) -> None:
    depth, width = right.shape
    for start in range(0, depth, DENSE_DEPTH):
        floor = np.float32(0 if relu and start + DENSE_DEPTH >= depth else -np.inf)
        for column in range(0, width, DENSE_COLUMNS):
            steps = _fill(panel, right, bias, start, column, DENSE_COLUMNS)
            for row in range(0, len(left), DENSE_ROWS):
                dense_tile(left, panel, result, (row, column, start, steps), floor)


@kernel
def _sparse_product(
    left: np.ndarray,
    marks: np.ndarray,
    right: np.ndarray,
    bias: np.ndarray,
    relu: bool,
    panel: np.ndarray,
    result: np.ndarray,
) -> None:
    depth, width = right.shape
    for first in range(0, len(left), SPARSE_ROWS):
        for block, start in enumerate(range(0, depth, SPARSE_DEPTH)):
            floor = np.float32(0 if relu and start + SPARSE_DEPTH >= depth else -np.inf)
            for column in range(0, width, SPARSE_COLUMNS):
                _fill(panel, right, bias, start, column, SPARSE_COLUMNS)
                for row in range(first, min(len(left), first + SPARSE_ROWS)):
                    sparse_tile(left, panel, result, (row, column, start, marks[block, row]), floor)


@kernel
def _mark_rows(matrix: np.ndarray, marks: np.ndarray) -> int:
    """Count the values that are not 0, and set their bits in `[blocks, rows]`. A block has `SPARSE_DEPTH` columns."""
    rows, depth = matrix.shape
    total = 0
    for row in range(rows):
        for block, start in enumerate(range(0, depth, SPARSE_DEPTH)):
            bits, steps = 0, min(SPARSE_DEPTH, depth - start)
            if row * depth + start + SPARSE_DEPTH <= matrix.size:  # it may read on into the next row
                bits = nonzero_bits(matrix, row * depth + start) & ~(-2 << steps - 1)
            else:
                for step in range(steps):
                    bits |= int(matrix[row, start + step] != 0) << step
            marks[block, row], total = bits, total + count(bits)
    return total


@kernel
def _mark_columns(matrix: np.ndarray, marks: np.ndarray) -> int:
    """The same for the matrix's transpose."""
    depth, rows = matrix.shape
    total = 0
    for step in range(depth):
        bits, bit = marks[step // SPARSE_DEPTH], 1 << step % SPARSE_DEPTH
        for row in range(rows):
            bits[row] |= bit * (matrix[step, row] != 0)
    for bits in marks.flat:
        total += count(bits)
    return total
