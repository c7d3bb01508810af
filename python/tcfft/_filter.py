"""One plan for a convolution, or for its gradient in the data or in the taps.

Each has five operands: the data, the taps, the result or its gradient, and the gates before and
after. The plan writes one of the first three, and reads the rest.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from . import _abi, _dtypes
from ._arrays import Array, Arrays, Description, Shape
from ._cache import plan_cache
from ._call import Call
from ._geometry import Geometry
from ._layout import Layout, alike, batch_fields, dense_layout, layout_of, merged_axes

DATA, TAPS, RESULT, BEFORE, AFTER = range(5)
FLAGS = {DATA: _abi.DATA_GRADIENT, TAPS: _abi.FILTER_GRADIENT, RESULT: 0}

Step = Callable[[Array], Array]


@dataclass(frozen=True)
class Filter:
    """It is called with the five operands, of which the written one and a missing gate are None."""

    call: Call
    written: int
    steps: Sequence[tuple[int, Step]]  # that bring operands into the plan's layout
    finish: Step | None  # and the written one out of it

    @property
    def nbytes(self) -> int:
        return self.call.nbytes

    def __call__(self, *given: Array) -> Array:
        operands = list(given)
        for index, step in self.steps:
            operands[index] = step(operands[index])
        x, taps, gradient, before, after = operands
        if self.written == DATA:
            x, gradient = gradient, None
        is_alone = gradient is None and before is None and after is None
        out = self.call(
            x, taps, None, None, () if is_alone else (gradient, before, after)
        )
        return self.finish(out) if self.finish else out


def _reordered(layout: Layout, shape: Shape, order: Shape) -> Layout:
    """A dense copy of the array, seen in that shape, with its axes in that order."""
    arrays, dtype = layout.arrays, layout.dtype
    copy = dense_layout(arrays, tuple(shape[i] for i in order), dtype, layout.device)
    return copy._replace(
        prepare=lambda x: arrays.dense(arrays.permute(x.reshape(shape), order), dtype)
    )


def _restoring(layout: Layout, order: Shape) -> Step:
    arrays, back = layout.arrays, [order.index(axis) for axis in range(len(order))]
    return lambda x: arrays.dense(arrays.permute(x, back), layout.dtype)


def plan_filter(
    written: int,
    data: Layout,
    taps: Layout,
    result: Layout,
    before: Layout | None,
    after: Layout | None,
    shapes: Geometry,
    mode: str,
    precision: str,
) -> Filter:
    """The data needs no broadcast, and the written operand is dense."""
    if before:
        data, before = alike(data, before)
    if after:
        result, after = alike(result, after)
    operands = [data, taps, result, before, after]
    axes = shapes.axes
    others = [axis for axis in range(len(data.shape)) if axis not in axes]
    shared = [axis for axis in others if shapes.taps[axis] == 1]
    varying = [axis for axis in others if shapes.taps[axis] != 1]
    channels = merged_axes(varying, data, result.strides)
    batch = merged_axes(shared, data, result.strides) + channels

    # The plan reads its taps in this order, and can read any data once that is in it too.
    order = (*shared, *varying, *axes)
    moved = [] if max(varying, default=-1) < axes[0] else [TAPS]
    if len(channels) > 1 or len(batch) > _abi.MOST_AXES:
        moved = [DATA, TAPS, RESULT, BEFORE, AFTER]
    operands[TAPS] = taps.as_dense()
    for index in moved:
        if layout := operands[index]:
            shape = shapes.taps if index == TAPS else layout.shape
            operands[index] = _reordered(layout, shape, order)
    read = [layout or data for layout in operands]
    data, result = read[DATA], read[RESULT]
    if DATA in moved:
        split, end = len(shared), len(others)
        channels = merged_axes(range(split, end), data, result.strides)
        batch = merged_axes(range(split), data, result.strides) + channels
        axes = tuple(range(end, len(order)))

    flags = (
        _abi.OUT_OF_PLACE_ONLY
        | FLAGS[written]
        | (_abi.FILTER_PER_CHANNEL if channels else 0)
        | (_abi.GATE_INPUT if before else 0)
        | (_abi.GATE_OUTPUT if after else 0)
    )
    source = RESULT if written == DATA else DATA
    call = Call(
        read[source],
        read[written].shape,
        read[written].dtype,
        precision=precision,
        flags=flags,
        type=_abi.C2C if _dtypes.is_complex(result.dtype) else _abi.R2R,
        operation=_abi.CONVOLVE,
        mode=_abi.MODES[mode],
        rank=len(axes),
        n=[data.shape[axis] for axis in axes],
        filterLength=[shapes.taps[axis] for axis in shapes.axes],
        inputFormat=_abi.FORMATS[data.dtype],
        outputFormat=_abi.FORMATS[result.dtype],
        filterFormat=_abi.FORMATS[taps.dtype],
        inputStride=[data.strides[axis] for axis in axes],
        outputStride=[result.strides[axis] for axis in axes],
        **batch_fields(batch),
    )
    steps = [
        (index, layout.prepare)
        for index, layout in enumerate(operands)
        if layout and layout.prepare and index not in (source, written)
    ]
    finish = _restoring(read[written], order) if written in moved else None
    return Filter(call, written, steps, finish)


def _plan_partial(
    descriptions: Sequence[Description | None],
    shape: Shape,
    mode: str,
    axes: Shape,
    dtype: str,
    precision: str,
) -> Filter:
    written = descriptions.index(None)
    layouts = [description and layout_of(description) for description in descriptions]
    first = next(filter(None, layouts))
    new = dense_layout(first.arrays, shape, dtype, first.device)
    data, taps, result = (layout or new for layout in layouts[:BEFORE])
    shapes = Geometry(taps.shape, axes, result.shape)
    before, after = layouts[BEFORE:]
    return plan_filter(
        written, data, taps, result, before, after, shapes, mode, precision
    )


def run_partial(
    arrays: Arrays,
    operands: Sequence[Array],
    shape: Shape,
    mode: str,
    axes: Shape,
    dtype: str,
    precision: str,
) -> Array:
    """The first of the operands that is None, in that shape and type. They have one rank."""
    described = tuple([None if x is None else arrays.describe(x) for x in operands])
    plan = plan_cache.lookup(
        _plan_partial, described, shape, mode, axes, dtype, precision
    )
    return plan(*operands)
