"""Lets compiled code call a few processor instructions that Numba does not offer."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import voidptr_t
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

INT32 = ir.IntType(32)


def intrinsic(result: Any, numbers: Any = types.int64) -> Callable[[Any], Any]:
    """Make a function for compiled code from one that writes its LLVM instructions.

    The decorated function gets an `IRBuilder`, and then the arguments of the call. An array arrives as the address of
    its first byte.

    Args:
        result: The Numba type that the call returns. None stands for a record of the dtype that is its last argument.
        numbers: The type to which each number among the arguments is converted.
    """

    def define(build: Any) -> Any:
        class Typing(AbstractTemplate):
            key = staticmethod(build)

            def generic(self, kinds: Any, _: Any) -> Any:
                converted = (numbers if isinstance(kind, types.Number | types.Boolean) else kind for kind in kinds)
                return (kinds[-1].dtype if result is None else result)(*converted)

        @lower_builtin(build, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            values = (
                builder.bitcast(context.make_array(kind)(context, builder, value).data, voidptr_t)
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, args, strict=True)
            )
            value = build(builder, *values)
            return value and builder.bitcast(value, context.get_value_type(signature.return_type))

        infer_global(build, types.Function(Typing))
        return build

    return define


def broadcast(builder: Any, number: Any, lanes: int) -> Any:
    """A vector with the number in each of its lanes."""
    first = builder.insert_element(ir.VectorType(number.type, lanes)(None), number, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, lanes)(None))
