"""Compiles each rule once, and only as far as its kernels need it.

Left alone, Numba compiles a function anew for each kind of caller. It optimises it with all that it calls and makes
machine code of that, and then does both again for each caller. Python never calls a compiled rule, so here only a
kernel does those two things.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typing.templates import infer, infer_global, make_overload_template

# Nothing compiled allocates, so nothing counts references.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


class _Library(JITCodeLibrary):
    _codegen: Any
    _final_module: Any
    _linking_libraries: list[Any]

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _Rule(_Library):
    def finalize(self) -> None:
        """Numba writes to a function's environment at once, so that alone is given a place in memory."""
        variables = [str(each) for each in self._final_module.global_variables if "NumbaEnv" in each.name]
        stub = binding.parse_assembly("\n".join(variables))
        stub.triple, stub.data_layout = self._final_module.triple, self._codegen._data_layout
        self._codegen._add_module(stub)
        self._codegen._engine.finalize_object()
        self._finalized = True


class _InlinedRule(_Rule):
    """A rule that is copied into its callers, with all that it calls."""


class _Writer(_Rule):
    """A rule whose arguments do not overlap."""


class _Kernel(_Library):
    def _optimize_final_module(self) -> None:
        """Without Numba's first round, which is there to prune the counting of references."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)

    def finalize(self) -> None:
        inlined: dict[Any, bool] = {}

        def gather(library: Any, inherits: bool) -> None:
            is_inlined = inherits or isinstance(library, _InlinedRule)
            if inlined.get(library) not in (True, is_inlined):
                inlined[library] = is_inlined
                for callee in library._linking_libraries if isinstance(library, _Rule) else ():
                    gather(callee, is_inlined)

        for library in self._linking_libraries:
            gather(library, False)
        for library, is_inlined in inlined.items():
            module = library._get_module_for_linking().clone()
            for function in module.functions if is_inlined and isinstance(library, _Rule) else ():
                if not function.is_declaration:
                    function.add_function_attribute("alwaysinline")
            self._final_module.link_in(module)
        self._linking_libraries = []
        super().finalize()


def _compiler(kind: Any) -> type:
    class OneLibrary(Compiler):
        def __init__(self, typing: Any, target: Any, _: Any, *others: Any) -> None:
            super().__init__(typing, target, library := kind(target.codegen(), "shuangsheng"), *others)
            library.enable_object_caching()
            self.state.flags.noalias = kind is _Writer

    return OneLibrary


KERNEL, RULE, INLINED_RULE, WRITER = map(_compiler, (_Kernel, _Rule, _InlinedRule, _Writer))


def register(function: Callable[..., Any], compiler: type) -> None:
    """As Numba's `register_jitable`."""
    options: dict[str, Any] = {"pipeline_class": compiler, "no_cpython_wrapper": True, **OPTIONS}
    compiled = numba.njit(**options)(function)
    template = make_overload_template(function, lambda *_, **__: function, {}, strict=False, inline="never")
    template._get_jit_decorator = lambda _: lambda **_: lambda _: compiled
    infer_global(function, types.Function(infer(template)))
