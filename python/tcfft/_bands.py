"""Bands of the power of frames, such as mel's, and their logarithm."""

import numpy as np

from . import _clips, _frames
from ._arrays import Array, Arrays, adopt
from ._frames import Framing, Options

LEAST_FLOOR, MOST_FLOOR = 2.0**-126, float(np.finfo(np.float32).max)


class Weights(bytes):
    """A matrix in a plan's key. Hashing all of it would take longer than the rest of a call."""

    def __hash__(self) -> int:
        return hash(self[2 :: 4 * 31])  # the leading digits of every 31st weight


def checked_floor(log_floor: float | None) -> float:
    """0 stands for no logarithm, as in C."""
    if log_floor is not None and not LEAST_FLOOR <= log_floor <= MOST_FLOOR:
        raise ValueError(
            f"log_floor is {log_floor}, but must be a power from {LEAST_FLOOR:.1e} to "
            f"{MOST_FLOOR:.1e}, such as 1e-10, or None for no logarithm"
        )
    return float(log_floor or 0)


def check_filters(arrays: Arrays, filters: Array, cut: Framing) -> None:
    shape = tuple(filters.shape)
    if (
        len(shape) != 2
        or shape[0] < 1
        or shape[1] != cut.bins
        or arrays.is_complex(filters)
    ):
        raise ValueError(
            f"filters is {arrays.dtype_name(filters.dtype)} of shape {shape}, but must be real, "
            f"of shape (bands, {cut.bins}) for these frames"
        )


def from_power(arrays: Arrays, power: Array, filters: Array, log_floor: float) -> Array:
    """It stores frames before bands, as the plan does."""
    bands = arrays.matmul(power.swapaxes(-1, -2), arrays.dense(filters, "float32").T)
    return (arrays.log10(bands.clip(log_floor, None)) if log_floor else bands).swapaxes(
        -1, -2
    )


def banded_power(
    arrays: Arrays,
    x: Array,
    window: Array,
    filters: Array,
    options: Options,
    log_floor: float,
    precision: str | None,
) -> Array:
    """Filters that a plan cannot hold are a matrix product after it."""
    description = arrays.describe(x)
    form, values, beside = _clips.sort_window(window, description)
    own, filters = adopt(filters)
    check_filters(own, filters, _frames.framing(options, _clips.window_length(form)))
    arguments = options, "reflect", "power", None, precision
    matrix = _clips.values_to_hold(filters, description)
    if matrix is None:
        power = _clips.analyse(arrays, x, window, *arguments)
        with arrays.on_device(arrays.device(x)):
            return from_power(arrays, power, filters, log_floor)
    job = _clips.analysis(description, form, *arguments, None, len(matrix), log_floor)
    weights = "bandWeights", Weights(_clips.as_bytes(matrix))
    return _clips.run(job._replace(plan=(*job.plan, weights)), x, values, beside)
