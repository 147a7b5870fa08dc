"""Four floats in one vector register, for compiled code. Each lane rounds as a single float would.

They take +, -, * and /, with each other or with a number, and `lanes[n]` reads one.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes: TypeAlias = Any
VECTOR, WORD = ir.VectorType(ir.DoubleType(), 4), ir.IntType(32)


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


LANES = LanesType()


@register_model(LanesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, VECTOR)


def _vectors(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """Lanes as they are, and each number in all four."""

    def spread(kind: Any, number: Any) -> Any:
        first = builder.insert_element(VECTOR(None), context.cast(builder, number, kind, types.float64), WORD(0))
        return builder.shuffle_vector(first, first, ir.VectorType(WORD, 4)(None))

    return [each if kind == LANES else spread(kind, each) for kind, each in zip(signature.args, args, strict=True)]


def _offer(python_operator: Any, instruction: Callable[..., Any]) -> None:
    type_callable(python_operator)(lambda _: lambda left, right: LANES if LANES in (left, right) else None)
    for kinds in ((LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType)):
        lower_builtin(python_operator, *kinds)(lambda *call: instruction(call[1], *_vectors(*call)))


_offer(operator.add, ir.IRBuilder.fadd)
_offer(operator.sub, ir.IRBuilder.fsub)
_offer(operator.mul, ir.IRBuilder.fmul)
_offer(operator.truediv, ir.IRBuilder.fdiv)
type_callable(operator.getitem)(lambda _: lambda lanes, lane: types.float64 if lanes == LANES else None)
lower_builtin(operator.getitem, LanesType, types.Integer)(lambda _, builder, __, args: builder.extract_element(*args))


@intrinsic
def _lanes(context: Any, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        vector = VECTOR(None)
        for lane, number in enumerate(args):
            vector = builder.insert_element(vector, number, WORD(lane))
        return vector

    return LANES(*[types.float64] * 4), build


@intrinsic
def _if_less(context: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = _vectors(context, builder, signature, args)
        return builder.select(builder.fcmp_ordered("<", *vectors[:2]), *vectors[2:])

    return LANES(left, right, then, otherwise), build


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    return builder.gep(
        builder.bitcast(context.make_array(kind)(context, builder, array).data, VECTOR.as_pointer()), [row]
    )


@intrinsic
def _row(context: Any, array: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=8)

    return LANES(array, types.int64), build


@intrinsic
def _set_row(context: Any, array: Any, row: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=8)

    return types.void(array, types.int64, value), build


lanes: Any = _lanes  # (first, second, third, fourth)
if_less: Any = _if_less  # (left, right, then, otherwise), lane by lane
row: Any = _row  # (array, index): a row of a contiguous `float64[n, 4]`, unchecked
set_row: Any = _set_row  # (array, index, lanes)
