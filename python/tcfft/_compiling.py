"""What torch.compile must know of a function, said without importing the compiler."""

from collections.abc import Callable
from typing import TypeVar

F = TypeVar("F", bound=Callable[..., object])


def run_while_compiling(function: F) -> F:
    """As `torch.compiler.assume_constant_result`, whose import takes seconds."""
    function.__dict__["_dynamo_marked_constant"] = True
    return function
