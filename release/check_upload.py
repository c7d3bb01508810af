"""Checks a wheel or an sdist against those of PyPI's rules that twine leaves out."""

import sys
from pathlib import Path

from trove_classifiers import classifiers
from twine.package import PackageFile

MEGABYTE = 2**20
DEFAULT_LIMIT = 100 * MEGABYTE


def main(file: Path) -> None:
    size = file.stat().st_size
    print(f"{file} ({size / MEGABYTE:.1f} MB)")
    if size > DEFAULT_LIMIT:
        sys.exit(
            f"{file} is over PyPI's default limit of {DEFAULT_LIMIT // MEGABYTE} MB: "
            "name fewer ARCHS"
        )
    metadata = PackageFile.from_filename(str(file), None).metadata
    if unknown := set(metadata["classifiers"]) - classifiers:
        sys.exit(f"{file} has classifiers that PyPI does not know: {sorted(unknown)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
