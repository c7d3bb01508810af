"""The cache of plans."""

import functools
import operator
import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, ParamSpec, TypeVar

from ._arrays import free_unused_memory
from ._handles import retired, sweep
from ._library import Error

P = ParamSpec("P")
R = TypeVar("R")


class CacheInfo(NamedTuple):
    hits: int
    misses: int
    capacity: int
    size: int


@dataclass(eq=False, slots=True)
class _Entry:
    plan: Any
    nbytes: int


def _limit(name: str, value: int | None, default: int) -> int:
    if value is not None and operator.index(value) < 0:
        raise ValueError(f"{name} is {value}, but must be 0 or more")
    return default if value is None else operator.index(value)


class PlanCache:
    """Keeps the plans that were used last, up to a count and a size. Any thread may use it.

    A plan that leaves the cache is destroyed once no call is using it, on the host or on the GPU.
    """

    def __init__(self, capacity: int, max_bytes: int) -> None:
        self._capacity, self._max_bytes = capacity, max_bytes
        self._hits = self._misses = self._bytes = 0
        self._entries: dict[tuple[Any, ...], _Entry] = {}
        # By entry, since hashing a key is much of a hit's cost. The least recently used is first.
        self._keys: OrderedDict[_Entry, tuple[Any, ...]] = OrderedDict()
        self._lock = threading.RLock()

    def lookup(self, *key: Any) -> Any:
        """`key` is a planner and its arguments. A plan's `nbytes`, if any, counts to the limit."""
        if retired:
            sweep()
        try:
            entry = self._entries[key]
            self._keys.move_to_end(entry)
        except KeyError:
            pass
        else:
            self._hits += 1
            return entry.plan
        self._misses += 1
        plan = key[0](*key[1:])
        self._add(key, _Entry(plan, getattr(plan, "nbytes", 0)))
        return plan

    def _add(self, key: tuple[Any, ...], entry: _Entry) -> None:
        with self._lock:
            if entry.nbytes <= self._max_bytes and key not in self._entries:
                self._keys[entry], self._entries[key] = key, entry
                self._bytes += entry.nbytes
                self._shrink(self._capacity)

    def _shrink(self, size: int) -> None:
        with self._lock:
            while len(self._keys) > size or self._bytes > self._max_bytes:
                entry, key = self._keys.popitem(last=False)
                del self._entries[key]
                self._bytes -= entry.nbytes

    def resize(
        self, capacity: int | None = None, *, max_bytes: int | None = None
    ) -> None:
        """Empties the cache, which then holds up to `capacity` plans of `max_bytes` in all."""
        self._capacity, self._max_bytes = (
            _limit("capacity", capacity, self._capacity),
            _limit("max_bytes", max_bytes, self._max_bytes),
        )
        self.clear()

    def clear(self) -> None:
        self._shrink(0)
        self._hits = self._misses = 0
        sweep()

    def info(self) -> CacheInfo:
        return CacheInfo(self._hits, self._misses, self._capacity, len(self._keys))

    @property
    def nbytes(self) -> int:
        """What the plans' tables and windows take."""
        return self._bytes

    @property
    def max_bytes(self) -> int:
        return self._max_bytes

    def make_room_after(self, error: Exception) -> bool:
        """If memory ran out, frees what this cache and the array libraries' caches hold."""
        ran_out = (
            error.code.endswith("ALLOC_FAILED")
            if isinstance(error, Error)
            else isinstance(error, MemoryError)
            or type(error).__name__ == "OutOfMemoryError"  # PyTorch's
        )
        if ran_out:
            self._shrink(0)
            sweep(wait=True)
            free_unused_memory()
        return ran_out


plan_cache = PlanCache(256, 2**30)


def retrying(function: Callable[P, R]) -> Callable[P, R]:
    """`function`, called once more with the caches emptied if memory runs out."""

    @functools.wraps(function)
    def wrapper(*arguments: P.args, **keywords: P.kwargs) -> R:
        try:
            return function(*arguments, **keywords)
        except Exception as error:
            if not plan_cache.make_room_after(error):
                raise
        return function(*arguments, **keywords)

    return wrapper
