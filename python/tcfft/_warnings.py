"""Warnings that point at the caller's own line."""

import inspect
import warnings


def warn(message: str) -> None:
    """A call may have come through any number of this package's frames, and of PyTorch's."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").split(".")[0] in (
        "tcfft",
        "torch",
    ):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)
