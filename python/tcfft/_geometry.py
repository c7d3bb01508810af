"""The shapes and the type of a convolution, and the checks on its arguments."""

from typing import NamedTuple

from . import _abi, _dtypes
from ._arrays import Shape
from ._transform import resolve_axes

MOST_FUSED_AXES = 2


class Geometry(NamedTuple):
    taps: Shape  # with as many axes as the data
    axes: Shape
    result: Shape

    def broadcast(self, data: Shape) -> Shape:
        """The data's shape, with a signal for each one of the result."""
        lengths = enumerate(zip(data, self.result))
        return tuple([n if axis in self.axes else m for axis, (n, m) in lengths])

    def causal_taps(self, data: Shape) -> tuple[slice, ...]:
        """Those past the data's length reach no causal value, and would only lengthen the FFT."""
        return tuple(
            [slice(n if axis in self.axes else None) for axis, n in enumerate(data)]
        )

    def outlasts(self, data: Shape) -> bool:
        return any(data[axis] < self.taps[axis] for axis in self.axes)

    def fits_one_plan(self, data: Shape, mode: str) -> bool:
        """An empty plan would leave the gradient of taps unwritten."""
        is_swapped = mode == "valid" and self.outlasts(data)
        is_empty = any(n == 0 for n in self.result)
        return len(self.axes) <= MOST_FUSED_AXES and not is_swapped and not is_empty


def named_axes(
    data: Shape, taps: Shape, mode: str, axes: Shape | None
) -> tuple[Shape, Shape]:
    """The taps' shape with as many axes as the data, and the axes that the call convolves."""
    if mode not in _abi.MODES:
        raise ValueError(
            f"mode is {mode!r}, but must be one of {', '.join(_abi.MODES)}"
        )
    if not 1 <= len(taps) <= len(data):
        raise ValueError(
            f"taps has {len(taps)} axes, but must have from 1 to x's {len(data)}"
        )
    named = resolve_axes(
        tuple(range(-len(taps), 0)) if axes is None else axes, len(data)
    )
    return (1,) * (len(data) - len(taps)) + tuple(taps), named


def geometry(data: Shape, taps: Shape, mode: str, axes: Shape | None) -> Geometry:
    """Checks a call, and gives its shapes."""
    taps, named = named_axes(data, taps, mode, axes)
    result = []
    for axis, (n, k) in enumerate(zip(data, taps)):
        if axis not in named:
            if n != k and n != 1 and k != 1:
                raise ValueError(
                    f"axis {axis} is not convolved, but x has {n} there and taps {k}"
                )
            result.append(k if n == 1 else n)
        elif min(n, k) < 1 or (mode == "circular" and k > n):
            raise ValueError(
                f"axis {axis} has {n} values, which cannot take {k} {mode} taps"
            )
        else:
            result.append({"full": n + k - 1, "valid": abs(n - k) + 1}.get(mode, n))

    both = [
        (data[axis], taps[axis]) for axis in named if data[axis] > 1 and taps[axis] > 1
    ]
    if mode == "valid" and any(n < k for n, k in both) and any(n > k for n, k in both):
        raise ValueError(
            f"mode 'valid' needs one of {tuple(data)} and {taps} to fit in the other"
        )
    # Along an axis with one tap, the signals are independent.
    convolved = sorted(axis for axis in named if taps[axis] > 1) or [max(named)]
    return Geometry(taps, tuple(convolved), tuple(result))


def result_dtype(data: str, taps: str, storage: str) -> str:
    _dtypes.check_supported(data)
    _dtypes.check_supported(taps, "taps")
    return _dtypes.stored_as(
        storage, _dtypes.is_complex(data) or _dtypes.is_complex(taps)
    )
