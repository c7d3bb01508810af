"""Draws a performance chart from the CSV that `tcfft-bench --csv FILE` writes."""

import argparse
import csv
import math
import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from tables import classify, speed_up


@dataclass(frozen=True)
class Library:
    column: str
    label: str
    colour: str
    marker: str


@dataclass(frozen=True)
class Timing:
    library: Library
    rank: int
    points: int
    ratio: float


# Drawn in this order, so that tcFFT lies on top. The colours suit colour-blind readers.
LIBRARIES = (
    Library("cufft_fp32", "cuFFT FP32", "#777777", "^"),
    Library("cufft_fp16", "cuFFT FP16", "#d55e00", "s"),
    Library("tcfft", "tcFFT", "#0072b2", "o"),
)
NEEDED_COLUMNS = {"shape", "points", "status", "gpu", "driver", "cufft_version"} | {
    library.column for library in LIBRARIES
}
RATIO_TICKS = (1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        reader = csv.DictReader(file, restval="")
        rows = list(reader)
        missing = NEEDED_COLUMNS - set(reader.fieldnames or ())
    if missing:
        raise ValueError(f"it lacks the columns {', '.join(sorted(missing))}")
    if not rows:
        raise ValueError("it has no rows")
    if not any(is_charted(row["shape"]) for row in rows):
        raise ValueError("it has no complex FP16 shape of rank 1 or 2")
    for row in rows:
        if row["status"] not in ("ok", "peer-wrong"):
            raise ValueError(f"shape {row['shape']} has the status '{row['status']}'")
    return rows


def is_charted(shape: str) -> bool:
    """Only complex FP16 shapes of rank 1 and 2; other kinds have a prefix such as "r2c:"."""
    return ":" not in shape and shape.count("x") < 2


def collect_timings(rows: list[dict[str, str]]) -> list[Timing]:
    """Leaves out empty cells, and the peers on a row where one gave a wrong result."""
    return [
        Timing(
            library=library,
            rank=row["shape"].count("x") + 1,
            points=int(row["points"]),
            ratio=float(row[library.column]),
        )
        for row in rows
        if is_charted(row["shape"])
        for library in LIBRARIES
        if row[library.column] and (row["status"] == "ok" or library.column == "tcfft")
    ]


def describe_machines(rows: list[dict[str, str]]) -> str:
    machines = {
        f"{row['gpu']}, driver {row['driver']}, cuFFT {row['cufft_version']}"
        for row in rows
    }
    return "; ".join(sorted(machines))


def draw_library(axes: Axes, library: Library, timings: list[Timing]) -> None:
    """A line through the median of the shapes of each size, and a bar over their range."""
    by_size: defaultdict[float, list[float]] = defaultdict(list)
    for timing in timings:
        if timing.library == library:
            by_size[math.log2(timing.points)].append(timing.ratio)
    if not by_size:
        return
    sizes = sorted(by_size)
    axes.plot(
        sizes,
        [statistics.median(by_size[size]) for size in sizes],
        color=library.colour,
        marker=library.marker,
        markersize=4,
        label=library.label,
    )
    shared = [size for size in sizes if len(by_size[size]) > 1]
    axes.vlines(
        shared,
        [min(by_size[size]) for size in shared],
        [max(by_size[size]) for size in shared],
        color=library.colour,
        alpha=0.3,
        linewidth=5,
    )


def label_panel(axes: Axes, title: str, exponents: range) -> None:
    superscripts = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    axes.set_xticks(
        exponents, [f"2{str(e).translate(superscripts)}" for e in exponents]
    )
    axes.set_xlabel("points in one transform")
    axes.set_title(title, loc="left", fontsize=10)
    axes.grid(color="#e6e6e6")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def draw_panel(axes: Axes, title: str, timings: list[Timing]) -> None:
    axes.axhline(1, color="black", linewidth=0.8, linestyle="--", label="a copy")
    for library in LIBRARIES:
        draw_library(axes, library, timings)
    label_panel(axes, title, range(2, 28, 4))
    axes.set_xlim(0, 28)


def draw_chart(timings: list[Timing], machines: str) -> Figure:
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    left = figure.add_subplot(1, 2, 1)
    right = figure.add_subplot(1, 2, 2, sharey=left)
    draw_panel(left, "1D", [timing for timing in timings if timing.rank == 1])
    draw_panel(
        right,
        "2D: median and range of the measured shapes of each size",
        [timing for timing in timings if timing.rank == 2],
    )
    ratios = [1.0, *(timing.ratio for timing in timings)]
    left.set_yscale("log")
    left.minorticks_off()
    left.set_yticks(RATIO_TICKS, [f"{tick:g}" for tick in RATIO_TICKS])
    left.set_ylim(min(ratios) / 1.1, max(ratios) * 1.1)
    left.set_ylabel("time ÷ copy time (lower is better)")
    left.legend(loc="upper left", frameon=False, reverse=True)
    figure.suptitle(machines, fontsize=10)
    return figure


def draw_speed_ups(rows: list[dict[str, str]]) -> Figure:
    """Every row against cuFFT's better time: for the same call, or on FP32 data."""
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    left = figure.add_subplot(1, 2, 1)
    panels = {"FP16": left, "FP32": figure.add_subplot(1, 2, 2, sharey=left)}
    for data, axes in panels.items():
        axes.axhline(1, color="black", linewidth=0.8, linestyle="--")
        for kind, style in zip(("c2r", "r2c", "c2c"), LIBRARIES):
            own = [row for row in rows if classify(row) == (data, kind)]
            axes.plot(
                [math.log2(int(row["points"])) for row in own],
                [speed_up(row) for row in own],
                style.marker,
                color=style.colour,
                markersize=4,
                label=kind.upper(),
            )
        label_panel(axes, f"{data} data", range(6, 26, 3))
    left.set_yscale("log", base=2)
    left.yaxis.set_major_formatter("{x:g}")
    left.set_ylabel("times as fast as cuFFT (higher is better)")
    panels["FP32"].legend(loc="upper right", frameon=False, reverse=True)
    figure.suptitle(describe_machines(rows), fontsize=10)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path, help="the benchmark's results")
    parser.add_argument("chart", type=Path, help="the .svg or .png file to write")
    parser.add_argument("--speed-ups", action="store_true", help="of every row")
    arguments = parser.parse_args()
    # Text stays text and identifiers are fixed, so one CSV always gives the same small file.
    matplotlib.rc("svg", fonttype="none", hashsalt="tcfft")
    try:
        rows = read_rows(arguments.csv)
        if arguments.speed_ups:
            figure = draw_speed_ups(rows)
        else:
            figure = draw_chart(collect_timings(rows), describe_machines(rows))
    except (OSError, KeyError, ValueError, csv.Error) as error:
        sys.exit(f"error: cannot chart {arguments.csv}: {error}")
    try:
        figure.savefig(arguments.chart, metadata={"Date": None, "Creator": None})
    except (OSError, ValueError) as error:
        sys.exit(f"error: cannot write {arguments.chart}: {error}")


if __name__ == "__main__":
    main()
