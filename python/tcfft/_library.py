"""Chooses the back end, loads its C libraries, and turns their codes into exceptions."""

import ctypes
import functools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "lib"
SUFFIXES = {"cuda": "", "emulator": "_emu"}
SETUP_FAILED = 0x7
CALLERS_FAULTS = {0x3, 0x4, 0x8, 0x20, 0x21, 0x22}


class Error(RuntimeError):
    """A failure in a C library, with its message. `code` is such as "TCFFT_ALLOC_FAILED"."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class InvalidArgument(Error, ValueError):
    """A C library refused a size, a type or a value."""


def _path(product: str, backend: str) -> Path:
    return FOLDER / f"lib{product}{SUFFIXES[backend]}.so.0"


@functools.cache
def backend() -> str:
    """The back end of every call in this process: "cuda" or "emulator".

    The first call reads TCFFT_BACKEND. The default is "cuda", if the package was built with it.
    """
    has_cuda = _path("tcfft", "cuda").exists()
    name = os.environ.get("TCFFT_BACKEND") or ("cuda" if has_cuda else "emulator")
    if name not in SUFFIXES:
        raise Error(f"TCFFT_BACKEND is {name!r}, but must be 'cuda' or 'emulator'")
    if name == "cuda" and not has_cuda:
        raise Error(
            "TCFFT_BACKEND is 'cuda', but tcfft was installed with the emulator alone; "
            "install it again with nvcc on PATH"
        )
    return name


def is_installed(product: str) -> bool:
    return _path(product, backend()).exists()


class Library:
    """One C library, whose calls are named without their prefix."""

    def __init__(
        self, product: str, signatures: Mapping[str, Sequence[Any]], prefix: str = ""
    ) -> None:
        self._prefix = prefix or product
        try:
            self._handle = ctypes.CDLL(str(_path(product, backend())))
        except OSError as error:
            raise Error(f"{error}; 'pip install' builds the libraries") from None
        self.functions = {name: self._find(name) for name in signatures}
        for name, arguments in signatures.items():
            self.functions[name].argtypes = arguments
        self._code_name = self._handle[product.partition("_")[0] + "GetErrorString"]
        self._message = self._find("GetLastErrorMessage")
        self._code_name.restype = self._message.restype = ctypes.c_char_p

    def _find(self, name: str) -> Any:
        return self._handle[self._prefix + name]

    def call(self, name: str, *arguments: object) -> None:
        if code := self.functions[name](*arguments):
            raise self.failure(code)

    def failure(self, code: int) -> Error:
        """The exception for the code that this thread's last call returned."""
        message = self._message().decode()
        if code == SETUP_FAILED and backend() == "cuda":
            message += " (TCFFT_BACKEND=emulator runs on the CPU)"
        kind = InvalidArgument if code in CALLERS_FAULTS else Error
        return kind(message, self._code_name(code).decode())


class Sized(ctypes.Structure):
    """A struct that starts with its own size. Array fields may be given in part, as sequences."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(size=ctypes.sizeof(self))
        for name, value in fields.items():
            is_array = isinstance(value, (list, tuple))
            setattr(self, name, tuple(value) if is_array else value)
            stored = getattr(self, name)
            # ctypes drops the high bits of an integer in silence.
            for wanted, got in zip(value, stored) if is_array else [(value, stored)]:
                if isinstance(wanted, int) and wanted != (got or 0):
                    raise ValueError(f"{name} cannot be {wanted}")
