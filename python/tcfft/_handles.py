"""Destroys C plans without waiting for the GPU: one whose calls have yet to end is kept until then."""

import collections

from . import _abi

# Past this the host is far ahead of the GPU, and waiting is better than running out of memory.
MOST_RETIRED_BYTES = 2**26

# Handles and their bytes, oldest first. A finalizer may run anywhere, so there is no lock.
retired: collections.deque[tuple[int, int]] = collections.deque()


def info_of(handle: int) -> _abi.Info:
    """All zeros for a handle that has no plan."""
    info = _abi.Info()
    _abi.library().functions["GetInfo"](handle, info)
    return info


def retire(handle: int) -> None:
    info = info_of(handle)
    if not info.busy:
        _abi.library().functions["Destroy"](handle)
        return
    sweep(wait=sum(size for _, size in retired.copy()) > MOST_RETIRED_BYTES)
    retired.append((handle, info.tableBytes))


def sweep(wait: bool = False) -> None:
    while True:
        try:
            oldest = retired.popleft()
        except IndexError:
            return
        if not wait and info_of(oldest[0]).busy:
            retired.appendleft(oldest)
            return
        _abi.library().functions["Destroy"](oldest[0])
