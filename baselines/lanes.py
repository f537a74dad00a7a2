"""64 bytes of narrow unsigned integers at a time, for use inside kernels.

A matrix row of 128 one-byte times is too short for LLVM's loop vectoriser, and it finds no saturating
add by itself. These say it outright, in LLVM's portable vector types, so they run on any CPU. They check no
bounds: `padded` makes every row a whole number of blocks, and kernels step through rows by `lanes_of`.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as numba_intrinsic
from numba.extending import models, register_model

BLOCK_BYTES = 64
intrinsic = cast(Callable[[Any], Any], numba_intrinsic)
I32, I64 = ir.IntType(32), ir.IntType(64)


def padded(shape: tuple[int, int], dtype: Any, lanes: int) -> np.ndarray:
    """Zeros, aligned to a block, with each row grown to a multiple of `lanes`."""
    blocks = -(-shape[1] // lanes)
    columns = (blocks + (blocks % 8 == 0)) * lanes  # Rows a power of two apart would fight over cache sets.
    size = shape[0] * columns * np.dtype(dtype).itemsize
    memory = np.zeros(size + BLOCK_BYTES, np.uint8)
    offset = -memory.ctypes.data % BLOCK_BYTES
    return memory[offset : offset + size].view(dtype).reshape(shape[0], columns)


class Block(types.Type):
    def __init__(self, element: Any) -> None:
        self.element, self.lanes = element, 8 * BLOCK_BYTES // element.bitwidth
        super().__init__(name=f"Block({element})")


@register_model(Block)
class BlockModel(models.PrimitiveModel):
    def __init__(self, manager: Any, block: Block) -> None:
        super().__init__(manager, block, ir.VectorType(ir.IntType(block.element.bitwidth), block.lanes))


@intrinsic
def lanes_of(_: Any, matrix: Any) -> Any:
    return types.int64(matrix), lambda *_: I64(Block(matrix.dtype).lanes)


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _load(context, builder, matrix, args, context.get_value_type(signature.return_type))

    return Block(matrix.dtype)(matrix, types.int64, types.int64), build


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, block: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[3], _address(context, builder, matrix, args, args[3].type), align=1)
        return context.get_dummy_value()

    return types.none(matrix, types.int64, types.int64, block), build


@intrinsic
def plus(_: Any, block: Any, amount: Any) -> Any:
    """Add to every lane, stopping at the type's largest value. The amount must fit the type."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0].type
        first = builder.insert_element(vector(ir.Undefined), args[1], I32(0))
        every = builder.shuffle_vector(first, first, ir.VectorType(I32, vector.count)(None))
        return _call(builder, f"llvm.uadd.sat.v{vector.count}{vector.element}", vector, [args[0], every])

    return block(block, block.element), build


@intrinsic
def least(_: Any, a: Any, b: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_unsigned("<", *args), *args)

    return a(a, a), build


@intrinsic
def lanes_below(_: Any, a: Any, b: Any) -> Any:
    """Bit i is set if lane i of `a` is less than that of `b`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.icmp_unsigned("<", *args), ir.IntType(a.lanes))
        return builder.zext(bits, I64)

    return types.int64(a, a), build


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.cttz(args[0], cgutils.true_bit)


@intrinsic
def weighted_gap(_: Any, weights: Any, row: Any, column: Any, high: Any, low: Any) -> Any:
    """The sum over lanes of `high - low`, which must not be negative, times float32 weights."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        floats = ir.VectorType(ir.FloatType(), high.lanes)
        gaps = builder.uitofp(builder.sub(args[3], args[4]), floats)
        products = builder.fmul(gaps, _load(context, builder, weights, args, floats), flags=["fast"])
        name = f"llvm.vector.reduce.fadd.v{high.lanes}f32"
        return _call(builder, name, floats.element, [floats.element(0), products], fastmath=["fast"])

    return types.float32(weights, types.int64, types.int64, high, high), build


def _load(context: Any, builder: Any, matrix: Any, args: Any, vector: Any) -> Any:
    return builder.load(_address(context, builder, matrix, args, vector), typ=vector, align=1)


def _address(context: Any, builder: Any, matrix: Any, args: Any, vector: Any) -> Any:
    array = context.make_array(matrix)(context, builder, args[0])
    element = cgutils.get_item_pointer(context, builder, matrix, array, args[1:3])
    return builder.bitcast(element, vector.as_pointer())


def _call(builder: Any, name: str, returns: Any, args: list[Any], **options: Any) -> Any:
    kind = ir.FunctionType(returns, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args, **options)
