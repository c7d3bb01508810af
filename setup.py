"""Builds the C libraries with make, which reads ARCHS, TCFFT_BACKEND and BUILD from the environment."""

import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

ROOT = Path(__file__).resolve().parent
CUDA = "Environment :: GPU :: NVIDIA CUDA"
CLASSIFIERS = [
    "Operating System :: POSIX :: Linux",
    "Programming Language :: C",
    "Programming Language :: Python :: 3",
    "Topic :: Scientific/Engineering :: Mathematics",
    "Typing :: Typed",
]


def cuda_classifiers() -> list[str]:
    """Names the toolkit that make will build with, unless it will build the emulators alone."""
    # The whole Makefile would compile the generator before it answered.
    rules = ["-f", "src/toolchain.mk", "-f", "release/release.mk"]
    major = subprocess.check_output(
        ["make", "--no-print-directory", *rules, "cuda-major"], cwd=ROOT, text=True
    ).strip()
    return [CUDA, f"{CUDA} :: {major}"] if major else []


def readme_outside_checkout() -> str:
    """PyPI cannot follow a relative link, so pictures go, and links name the sdist's files."""
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    text = re.sub(r"!\[[^]]*\]\(docs/[^)]*\)\n*", "", text)
    return re.sub(r"\[([^]]*)\]\((docs/[^)#]*)[^)]*\)", r"\1 (`\2`)", text)


class BuildWithLibraries(build_py):  # type: ignore[misc]
    def run(self) -> None:
        package = (
            Path("python" if self.editable_mode else self.build_lib).resolve() / "tcfft"
        )
        # An earlier build may have left another back end's libraries, or modules that are gone.
        shutil.rmtree(
            package / "lib" if self.editable_mode else package, ignore_errors=True
        )
        super().run()
        folder = str(package / "lib").replace("$", "$$")
        subprocess.run(
            ["make", "install-runtime", "DESTDIR=", f"LIBDIR={folder}"],
            cwd=ROOT,
            check=True,
        )


class WheelForAnyPython(bdist_wheel):  # type: ignore[misc]
    """The libraries are loaded with ctypes, so they depend on the platform alone."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


class SourceForAnyToolkit(sdist):  # type: ignore[misc]
    """Whoever installs the sdist chooses the toolkit, so it names no version of CUDA."""

    def run(self) -> None:
        self.distribution.metadata.classifiers = [CUDA, *CLASSIFIERS]
        super().run()


class BinaryDistribution(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


header = (ROOT / "include/tcfft.h").read_text()
setup(
    version=".".join(re.findall(r"#define TCFFT_VER_\w+ (\d+)", header)),
    long_description=readme_outside_checkout(),
    long_description_content_type="text/markdown",
    classifiers=cuda_classifiers() + CLASSIFIERS,
    distclass=BinaryDistribution,
    cmdclass={
        "build_py": BuildWithLibraries,
        "bdist_wheel": WheelForAnyPython,
        "sdist": SourceForAnyToolkit,
    },
)
