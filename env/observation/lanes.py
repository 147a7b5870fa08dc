"""Several numbers in one vector register, for compiled code. Operators work lane by lane, and take plain numbers too.

`Lanes` are four floats, and each rounds as a single float would. They take +, -, * and /, and `lanes[n]` reads one.

`BySuit` are five integers, one for each suit. They take +, -, *, &, |, ^, << and >>, `count` and `highest`, so the
rules of `bits.py` work on all suits at once: `size(within(hand, every_suit(table)))` is each suit's length.
"""

import operator
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from ..engine.cards import SUITS
from ..engine.intrinsics import INT32, broadcast, call_llvm, intrinsic

Lanes: TypeAlias = Any
BySuit: TypeAlias = Any


class VectorType(types.Type):
    """What Numba knows a vector by. `instructions` names LLVM's instruction for each Python operator."""

    def __init__(self, name: str, number: Any, vector: Any, **instructions: str) -> None:
        super().__init__(name)
        self.vector = vector
        for python_operator, instruction in instructions.items():
            self._add_operator(getattr(operator, python_operator), instruction, number)

    def _add_operator(self, python_operator: Any, instruction: str, number: Any) -> None:
        def signature(left: Any, right: Any) -> Any:
            if self in (left, right):
                return self(*(kind if kind == self else number for kind in (left, right)))

        type_callable(python_operator)(lambda _: signature)
        for kinds in ((self, self), (self, number), (number, self)):
            lower_builtin(python_operator, *kinds)(
                lambda _, builder, __, args: getattr(builder, instruction)(*self.spread(builder, args))
            )

    def spread(self, builder: Any, values: Any) -> list[Any]:
        """The values as vectors: a plain number fills each lane."""
        return [each if each.type == self.vector else broadcast(builder, each, self.vector.count) for each in values]


VECTOR = ir.VectorType(ir.DoubleType(), 4)
INTEGERS, OCTETS = (ir.VectorType(ir.IntType(bits), 8) for bits in (64, 8))
LANES = VectorType("Lanes", types.float64, VECTOR, add="fadd", sub="fsub", mul="fmul", truediv="fdiv")
BY_SUIT = VectorType(
    "BySuit",
    types.int64,
    INTEGERS,
    add="add",
    sub="sub",
    mul="mul",
    and_="and_",
    or_="or_",
    xor="xor",
    lshift="shl",
    rshift="ashr",
)
register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))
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
    left, right, then, otherwise = LANES.spread(builder, values)
    return builder.select(builder.fcmp_ordered("<", left, right), then, otherwise)


def _address(builder: Any, array: Any, index: Any, vector: Any = VECTOR) -> Any:
    return builder.gep(builder.bitcast(array, vector.as_pointer()), [index])


@intrinsic(LANES)
def row(builder: Any, array: Any, index: Any) -> Any:
    """A row of a contiguous `float64[n, 4]`. Nothing checks the index."""
    return builder.load(_address(builder, array, index), align=8)


@intrinsic(types.void)
def set_row(builder: Any, array: Any, index: Any, value: Any) -> None:
    builder.store(value, _address(builder, array, index), align=8)


@intrinsic(BY_SUIT)
def by_suit(builder: Any, array: Any, index: Any) -> Any:
    """A row of a contiguous `int64[n, 8]`, whose first five columns are the suits."""
    return builder.load(_address(builder, array, index, INTEGERS), align=8)


@intrinsic(BY_SUIT)
def read_by_suit(builder: Any, five_bytes: Any) -> Any:
    """It reads three bytes more, which must exist."""
    return builder.zext(builder.load(_address(builder, five_bytes, INT32(0), OCTETS), align=1), INTEGERS)


@intrinsic(BY_SUIT)
def least(builder: Any, *two_values: Any) -> Any:
    """`min`, suit by suit."""
    return call_llvm(builder, "smin", *BY_SUIT.spread(builder, two_values))


@intrinsic(BY_SUIT)
def mirrored(builder: Any, slots: Any) -> Any:
    return call_llvm(builder, "bitreverse", slots)


@intrinsic(types.void)
def write_by_suit(builder: Any, five_bytes: Any, values: Any) -> None:
    octets = builder.trunc(values, OCTETS)
    octets = builder.shuffle_vector(octets, octets, ir.VectorType(INT32, SUITS)(list(range(SUITS))))
    builder.store(octets, builder.bitcast(five_bytes, octets.type.as_pointer()), align=1)
