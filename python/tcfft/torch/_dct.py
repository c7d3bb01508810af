"""The DCTs, with SciPy's arguments, but `dim` for `axis`."""

from torch import Tensor

from .._dct import cosine_transform
from .._dtypes import Precision
from .._fft import Ints, Norm, as_tuple
from .._transform import Axes, Sizes
from ._autocast import autocast_storage


def _run(
    x: Tensor,
    inverse: bool,
    type: int,
    s: Sizes,
    dim: Axes,
    norm: Norm,
    orthogonalize: bool | None,
    precision: Precision,
) -> Tensor:
    result: Tensor = cosine_transform(
        x, inverse, type, s, dim, norm, orthogonalize, autocast_storage(x), precision
    )
    return result


def dct(
    input: Tensor,
    type: int = 2,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    orthogonalize: bool | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `tcfft.dct`."""
    return _run(input, False, type, n, (dim,), norm, orthogonalize, precision)


def idct(
    input: Tensor,
    type: int = 2,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    orthogonalize: bool | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `tcfft.idct`."""
    return _run(input, True, type, n, (dim,), norm, orthogonalize, precision)


def dctn(
    input: Tensor,
    type: int = 2,
    s: int | Ints = None,
    dim: int | Ints = None,
    norm: Norm = None,
    *,
    orthogonalize: bool | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `tcfft.dctn`."""
    return _run(
        input, False, type, as_tuple(s), as_tuple(dim), norm, orthogonalize, precision
    )


def idctn(
    input: Tensor,
    type: int = 2,
    s: int | Ints = None,
    dim: int | Ints = None,
    norm: Norm = None,
    *,
    orthogonalize: bool | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `tcfft.idctn`."""
    return _run(
        input, True, type, as_tuple(s), as_tuple(dim), norm, orthogonalize, precision
    )
