"""`Lanes` are four floats in one vector register, for compiled code. Each lane rounds as a single float would.

Lanes take +, -, * and /, with each other or with a number, and `lanes[n]` reads one lane.
"""

import operator
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from ..engine.intrinsics import INT32, broadcast, intrinsic

Lanes: TypeAlias = Any
VECTOR = ir.VectorType(ir.DoubleType(), 4)


class LanesType(types.Type):
    """What Numba knows `Lanes` by."""


LANES = LanesType("Lanes")
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def _vectors(builder: Any, values: Any) -> list[Any]:
    return [each if each.type == VECTOR else broadcast(builder, each, 4) for each in values]


def _add_operator(python_operator: Any, instruction: str) -> None:
    def signature(left: Any, right: Any) -> Any:
        if LANES in (left, right):
            return LANES(*(kind if kind == LANES else types.float64 for kind in (left, right)))

    type_callable(python_operator)(lambda _: signature)
    for kinds in ((LANES, LANES), (LANES, types.float64), (types.float64, LANES)):
        lower_builtin(python_operator, *kinds)(
            lambda _, builder, __, args: getattr(builder, instruction)(*_vectors(builder, args))
        )


_add_operator(operator.add, "fadd")
_add_operator(operator.sub, "fsub")
_add_operator(operator.mul, "fmul")
_add_operator(operator.truediv, "fdiv")
type_callable(operator.getitem)(lambda _: lambda lanes, lane: types.float64 if lanes == LANES else None)
lower_builtin(operator.getitem, LANES, types.Integer)(lambda _, builder, __, args: builder.extract_element(*args))


@intrinsic(LANES, types.float64)
def lanes(builder: Any, *four_numbers: Any) -> Any:
    vector = VECTOR(None)
    for lane, number in enumerate(four_numbers):
        vector = builder.insert_element(vector, number, INT32(lane))
    return vector


@intrinsic(LANES, types.float64)
def if_less(builder: Any, *values: Any) -> Any:
    """`if_less(left, right, then, otherwise)` chooses lane by lane."""
    left, right, then, otherwise = _vectors(builder, values)
    return builder.select(builder.fcmp_ordered("<", left, right), then, otherwise)


def _address(builder: Any, array: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(array, VECTOR.as_pointer()), [index])


@intrinsic(LANES)
def row(builder: Any, array: Any, index: Any) -> Any:
    """A row of a contiguous `float64[n, 4]`. Nothing checks the index."""
    return builder.load(_address(builder, array, index), align=8)


@intrinsic(types.void)
def set_row(builder: Any, array: Any, index: Any, value: Any) -> None:
    builder.store(value, _address(builder, array, index), align=8)
