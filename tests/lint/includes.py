"""Checks that includes run one way between folders: includes.py [ROOT]."""

import os
import re
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

CHECKED = ("src", "codegen", "include")
SEARCHED = ("include", "src", ".")  # as the makefiles' -I
SUFFIXES = {".c", ".h", ".cu", ".cuh", ".S"}
INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+)"')

Graph = dict[Path, set[Path]]


class Include(NamedTuple):
    source: Path
    line: int
    target: Path

    def complaint(self, reason: str) -> str:
        folders = f"{self.source.parent} includes {self.target.parent}"
        return f"{self.source}:{self.line}: {folders}: {reason}"


def resolve(root: Path, source: Path, name: str) -> Path | None:
    for folder in (source.parent, *SEARCHED):
        path = Path(os.path.normpath(Path(folder, name)))
        if (root / path).is_file():
            return path
    return None


def includes_between_folders(root: Path) -> Iterator[Include]:
    files = (path for top in CHECKED for path in (root / top).rglob("*"))
    for file in sorted(path for path in files if path.suffix in SUFFIXES):
        source = file.relative_to(root)
        for line, text in enumerate(file.read_text("utf-8").splitlines(), 1):
            match = INCLUDE.match(text)
            target = resolve(root, source, match[1]) if match else None
            if target and target.parent != source.parent:
                yield Include(source, line, target)


def component(path: Path) -> str:
    """src/NAME/ and include/tcNAME[_*].h are NAME. Other paths are their top folder."""
    if path == Path("include/tcfft_mp.h"):
        return "mp"
    if path.parts[0] == "include":
        return path.stem.removeprefix("tc").partition("_")[0]
    if path.parts[0] == "src" and len(path.parts) > 2:
        return path.parts[1]
    return path.parts[0]


def broken_rule(include: Include) -> str | None:
    if include.source.parts[0] == "codegen":
        return None
    user, used = component(include.source), component(include.target)
    if include.target.parts[0] not in ("src", "include"):
        return "the libraries are built from src and include alone"
    if user == used:
        return None
    if user == "device":
        return "the kernel primitives include nothing else of ours"
    if used in ("device", "runtime"):
        return None
    if user == "mp" and include.target == Path("include/tcfft.h"):
        return None
    if user == "runtime":
        return "the runtime includes no library"
    return "no library includes another"


def shortest_path(graph: Graph, start: Path, end: Path) -> list[Path] | None:
    paths = deque([[start]])
    seen = {start}
    while paths:
        path = paths.popleft()
        if path[-1] == end:
            return path
        for folder in sorted(graph.get(path[-1], set()) - seen):
            seen.add(folder)
            paths.append([*path, folder])
    return None


def complaints(root: Path) -> Iterator[str]:
    includes = list(includes_between_folders(root))
    graph: Graph = {}
    for include in includes:
        graph.setdefault(include.source.parent, set()).add(include.target.parent)
    for include in includes:
        if rule := broken_rule(include):
            yield include.complaint(rule)
        if back := shortest_path(graph, include.target.parent, include.source.parent):
            cycle = " -> ".join(map(str, [include.source.parent, *back]))
            yield include.complaint(f"a cycle, {cycle}")


if __name__ == "__main__":
    found = list(complaints(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
    sys.exit("\n".join(found) or 0)
