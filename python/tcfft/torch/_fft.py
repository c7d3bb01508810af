"""The transforms, with torch.fft's arguments."""

from typing import TYPE_CHECKING

from torch import Tensor

from .._dtypes import Precision
from .._fft import HERMITIAN_KINDS, Ints, Norm, as_tuple, hermitian, transform
from .._options import Options
from .._out import fill, storage_for
from .._transform import Axes, Sizes
from ._autocast import HALF_TYPES, autocast_storage, check_range

if TYPE_CHECKING:
    from typing_extensions import Unpack


def run(
    x: Tensor,
    kind: str,
    s: Sizes,
    dim: Axes,
    norm: Norm,
    storage: str | None,
    precision: Precision,
    out: Tensor | None,
    options: Options | None = None,
) -> Tensor:
    if out is not None and not out.numel():  # which PyTorch resizes
        whole = run(x, kind, s, dim, norm, storage_for(out), precision, None, options)
        fill(out.resize_(whole.shape), whole)
        return out
    arguments = x, kind, s, dim, norm, storage, precision, out
    is_hermitian = kind in HERMITIAN_KINDS
    result: Tensor = (
        hermitian(*arguments) if is_hermitian else transform(*arguments, options)
    )
    return result


def _run(
    x: Tensor,
    kind: str,
    s: Sizes,
    dim: Axes,
    norm: Norm,
    precision: Precision,
    out: Tensor | None,
    options: Options | None = None,
) -> Tensor:
    result = run(x, kind, s, dim, norm, autocast_storage(x), precision, out, options)
    if result.dtype in HALF_TYPES:
        check_range(x, kind, s, dim, norm, options)
    return result


def sizes_of(s: Ints) -> Sizes:
    """PyTorch reads -1 as the default, which for a halved axis is not NumPy's reading."""
    given = as_tuple(s)
    return given and tuple(None if n == -1 else n for n in given)


def fft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Tensor:
    """As `torch.fft.fft`."""
    return _run(input, "fft", n, (dim,), norm, precision, out, options)


def ifft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Tensor:
    """As `torch.fft.ifft`."""
    return _run(input, "ifft", n, (dim,), norm, precision, out, options)


def rfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Tensor:
    """As `torch.fft.rfft`."""
    return _run(input, "rfft", n, (dim,), norm, precision, out, options)


def irfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Tensor:
    """As `torch.fft.irfft`."""
    return _run(input, "irfft", n, (dim,), norm, precision, out, options)


def hfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `torch.fft.hfft`."""
    return _run(input, "hfft", n, (dim,), norm, precision, out)


def ihfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `torch.fft.ihfft`."""
    return _run(input, "ihfft", n, (dim,), norm, precision, out)


def fft2(
    input: Tensor,
    s: Ints = None,
    dim: Ints = (-2, -1),
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Tensor:
    """As `torch.fft.fft2`."""
    return _run(input, "fft", sizes_of(s), as_tuple(dim), norm, precision, out, options)


def ifft2(
    input: Tensor,
    s: Ints = None,
    dim: Ints = (-2, -1),
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Tensor:
    """As `torch.fft.ifft2`."""
    return _run(
        input, "ifft", sizes_of(s), as_tuple(dim), norm, precision, out, options
    )


def rfft2(
    input: Tensor,
    s: Ints = None,
    dim: Ints = (-2, -1),
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Tensor:
    """As `torch.fft.rfft2`."""
    return _run(
        input, "rfft", sizes_of(s), as_tuple(dim), norm, precision, out, options
    )


def irfft2(
    input: Tensor,
    s: Ints = None,
    dim: Ints = (-2, -1),
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Tensor:
    """As `torch.fft.irfft2`."""
    return _run(
        input, "irfft", sizes_of(s), as_tuple(dim), norm, precision, out, options
    )


def hfft2(
    input: Tensor,
    s: Ints = None,
    dim: Ints = (-2, -1),
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `torch.fft.hfft2`."""
    return _run(input, "hfft", sizes_of(s), as_tuple(dim), norm, precision, out)


def ihfft2(
    input: Tensor,
    s: Ints = None,
    dim: Ints = (-2, -1),
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `torch.fft.ihfft2`."""
    return _run(input, "ihfft", sizes_of(s), as_tuple(dim), norm, precision, out)


def fftn(
    input: Tensor,
    s: Ints = None,
    dim: Ints = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Tensor:
    """As `torch.fft.fftn`."""
    return _run(input, "fft", sizes_of(s), as_tuple(dim), norm, precision, out, options)


def ifftn(
    input: Tensor,
    s: Ints = None,
    dim: Ints = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Tensor:
    """As `torch.fft.ifftn`."""
    return _run(
        input, "ifft", sizes_of(s), as_tuple(dim), norm, precision, out, options
    )


def rfftn(
    input: Tensor,
    s: Ints = None,
    dim: Ints = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Tensor:
    """As `torch.fft.rfftn`."""
    return _run(
        input, "rfft", sizes_of(s), as_tuple(dim), norm, precision, out, options
    )


def irfftn(
    input: Tensor,
    s: Ints = None,
    dim: Ints = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Tensor:
    """As `torch.fft.irfftn`."""
    return _run(
        input, "irfft", sizes_of(s), as_tuple(dim), norm, precision, out, options
    )


def hfftn(
    input: Tensor,
    s: Ints = None,
    dim: Ints = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `torch.fft.hfftn`."""
    return _run(input, "hfft", sizes_of(s), as_tuple(dim), norm, precision, out)


def ihfftn(
    input: Tensor,
    s: Ints = None,
    dim: Ints = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `torch.fft.ihfftn`."""
    return _run(input, "ihfft", sizes_of(s), as_tuple(dim), norm, precision, out)
