"""A set of lanes as the bits of a number, so that the few with work are found at once."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic

from blackjack.analysis.kernels.compiling import inlined
from blackjack.analysis.simulator.layout import LANES

_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic
_trailing_zeros: Callable[..., Any] = numbers.trailing_zeros


@_intrinsic
def lanes_below(typing: Any, states: Any, limit: Any) -> Any:
    """The lanes whose state is below the limit: one comparison of LLVM's portable vectors."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(16), LANES)
        array = context.make_array(states)(context, builder, arguments[0])
        row = builder.load(builder.bitcast(array.data, vector.as_pointer()), align=2)
        is_below = builder.icmp_signed("<", row, vector([limit.literal_value] * LANES))
        return builder.zext(builder.bitcast(is_below, ir.IntType(LANES)), ir.IntType(64))

    return (types.int64(states, limit), generate) if isinstance(limit, types.Literal) else None


@inlined
def take_lane(lanes: int) -> tuple[int, int]:
    """The lowest of these lanes, and the others."""
    return _trailing_zeros(lanes) & (LANES - 1), lanes & (lanes - 1)
