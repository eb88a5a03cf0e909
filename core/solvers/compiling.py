"""How Numba gets the loops, and the formulas that they take as arguments. Importing Numba takes a moment.

A function passed as a plain argument makes Numba's disk cache miss. Typed by its signature it hits, and one
compiled loop serves every loss and rule.
"""

from collections.abc import Callable
from functools import cache
from numbers import Real
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.extending import intrinsic, overload
from scipy.special import expit, softmax

F = TypeVar("F", bound=Callable[..., Any])
VECTOR, TABLE = numba.float64[::1], numba.float64[:, ::1]
_OPTIONS: Any = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}


@cache
def _dispatcher(function: Callable[..., Any], signature: Any) -> Any:
    # Numba would not notice a change in what someone else's function reads from its module.
    if function.__module__.startswith(__name__.rsplit(".", 2)[0] + "."):
        try:
            return numba.njit(signature, cache=True, **_OPTIONS)(function)
        except (RuntimeError, OSError):
            pass  # no folder can be written to, so each process compiles afresh
    return numba.njit(signature, **_OPTIONS)(function)


def compiled(function: F, signature: Any = None) -> F:
    return cast(F, _dispatcher(function, signature))


def numbers_of(owner: object, *methods: str) -> np.void:
    """The numbers that some methods read from `self`, as a record that stands in for it in compiled code."""
    read = {name for method in methods for name in getattr(owner, method).__code__.co_names}
    names = [name for name in sorted(read) if isinstance(getattr(owner, name, None), Real)]
    record = np.zeros(1, [(name, np.float64) for name in ("_", *names)])[0]  # Numba needs at least one field
    for name in names:
        record[name] = getattr(owner, name)
    return cast(np.void, record)


@cast(Callable[[Any], Callable[[int], None]], intrinsic)  # Numba itself passes the first argument
def prefetch(_: Any, address: Any) -> Any:
    """Ask the processor to bring an address into its cache, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, whole = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, whole, whole, whole])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(function, [builder.inttoptr(arguments[0], pointer), whole(0), whole(3), whole(1)])

    return numba.void(numba.intp), generate


@overload(expit, jit_options=_OPTIONS)
def _expit(x: Any) -> Any:
    def sigmoid(x: Any) -> Any:
        return 1 / (1 + np.exp(-x))

    return sigmoid


@overload(softmax, jit_options=_OPTIONS)
def _softmax(x: Any, axis: Any) -> Any:
    def down_the_columns(x: Any, axis: Any) -> Any:
        p = np.empty_like(x)
        for i in range(x.shape[1]):
            largest, total = x[:, i].max(), 0.0
            for k in range(len(x)):
                p[k, i] = np.exp(x[k, i] - largest)
                total += p[k, i]
            for k in range(len(x)):
                p[k, i] /= total
        return p

    return down_the_columns
