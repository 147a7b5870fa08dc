"""Lets compiled code call a few processor instructions that Numba does not offer."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, voidptr_t
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

INT32 = ir.IntType(32)


def intrinsic(result: Any, numbers: Any = types.int64) -> Callable[[Any], Any]:
    """Make a function for compiled code from one that writes its LLVM instructions.

    The decorated function gets an `IRBuilder`, and then the arguments of the call. An array arrives as the address of
    its first byte.

    Args:
        result: The Numba type that the call returns, or a function that gives it from the types of the arguments.
        numbers: The type to which each number among the arguments is converted.
    """

    def define(build: Any) -> Any:
        class Typing(AbstractTemplate):
            key = staticmethod(build)

            def generic(self, kinds: Any, _: Any) -> Any:
                converted = [numbers if isinstance(kind, types.Number | types.Boolean) else kind for kind in kinds]
                return (result if isinstance(result, types.Type) else result(converted))(*converted)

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


def call_llvm(builder: Any, name: str, *args: Any) -> Any:
    """One of LLVM's functions of 64-bit integers, for a number or for each lane of a vector."""
    kind = args[0].type
    lanes = f"v{kind.count}" if isinstance(kind, ir.VectorType) else ""
    signature = ir.FunctionType(kind, [each.type for each in args])
    return builder.call(get_or_insert_function(builder.module, signature, f"llvm.{name}.{lanes}i64"), args)


def broadcast(builder: Any, number: Any, lanes: int) -> Any:
    """A vector with the number in each of its lanes."""
    first = builder.insert_element(ir.VectorType(number.type, lanes)(None), number, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, lanes)(None))
