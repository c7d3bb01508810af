"""Rewrites each table that follows a `<!--NAME-->` line in the manual, from bench/results/."""

import argparse
import csv
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parents[2]
PAGES = (
    "README.md",
    "docs/performance.md",
    "docs/streaming.md",
    "docs/distributed.md",
    "docs/sparse.md",
)
BEHIND = 1.05

Row = dict[str, str]
Table = list[list[str]]


def read(name: str) -> list[Row]:
    with (ROOT / "bench/results" / f"{name}.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        if row.get("status", "ok") not in ("ok", "peer-wrong"):
            sys.exit(f"error: {name}.csv has {row['shape']} as {row['status']}")
    return rows


def find(shape: str) -> Row:
    """The first list that has a shape gives its one figure, wherever that is shown."""
    shape = re.sub(r"2\^(\d+)", lambda power: str(1 << int(power[1])), shape)
    lists = ("all", "kinds", "lengths", "options")
    return next(row for name in lists for row in read(name) if row["shape"] == shape)


def classify(row: Row) -> tuple[str, str]:
    words = row["shape"].split(":")
    kind = next((word for word in words if word in ("r2c", "c2r")), "c2c")
    return "FP32" if "fp32" in words else "FP16", kind


def speed_up(row: Row) -> float:
    return min(float(row["cufft"]), float(row["cufft_fp32"])) / float(row["tcfft"])


def largest_prime(row: Row) -> int:
    rest, factor = int(row["points"]), 2
    while factor * factor <= rest:
        rest, factor = (rest, factor + 1) if rest % factor else (rest // factor, factor)
    return rest


def label(shape: str) -> str:
    def power(number: re.Match[str]) -> str:
        value = int(number[0])
        is_large_power = value > 65536 and value.bit_count() == 1
        return f"2^{value.bit_length() - 1}" if is_large_power else number[0]

    *words, lengths = shape.split(":")
    return " ".join([*words, ""]).upper().replace("COLUMNS", "columns of") + re.sub(
        r"\d+", power, lengths
    ).replace("x", "×")


def cell(row: Row, column: str) -> str:
    if not row[column]:
        return "refused"
    value = float(row[column])
    if column.endswith("error"):
        return f"{value:.1e}".replace("e-0", "e-")
    return f"{value:.1f}" if column.endswith("_us") else f"{value:.2f}"


def span(rows: Sequence[Row], column: str) -> str:
    ends = sorted(rows, key=lambda row: float(row[column]))
    return "–".join(dict.fromkeys(cell(row, column) for row in (ends[0], ends[-1])))


HEADINGS = {
    "tcfft": "tcFFT",
    "tcfft_in_place": "in place",
    "tcfft_error": "error",
    "cufft": "cuFFT",
    "cufft_error": "cuFFT's error",
    "cufft_fp16": "cuFFT FP16",
    "cufft_fp16_error": "cuFFT FP16 error",
    "cufft_fp32": "cuFFT FP32",
    "speedup": "times as fast",
}


def listing(
    rows: Iterable[Row], columns: str, name: Callable[[str], str] = label
) -> Table:
    heading = ["", *(HEADINGS[column] for column in columns.split())]
    body = (
        [name(row["shape"]), *(cell(row, c) for c in columns.split())] for row in rows
    )
    return [heading, *body]


def complex_table(shapes: str) -> Table:
    columns = "tcfft tcfft_in_place cufft_fp16 cufft_fp32 tcfft_error cufft_fp16_error"
    return listing(map(find, shapes.split()), columns)


def headline() -> Table:
    shapes = "4096 65536 2^20 256x256 1024x1024 256x256x256 r2c:4096 1200 224x224"
    table = listing(map(find, shapes.split()), "tcfft cufft_fp16 cufft_fp32")
    return [list(column) for column in zip(*table)]


def ordinary() -> Table:
    table: Table = [
        ["data", "kind", "tcFFT", "cuFFT", "cuFFT FP32", "speed-up", "behind"]
    ]
    for data in ("FP16", "FP32"):
        own = [row for row in read("ordinary") if classify(row)[0] == data]
        groups = {
            k.upper(): [r for r in own if classify(r)[1] == k]
            for k in ("c2c", "r2c", "c2r")
        }
        groups |= {
            "all": own,
            "smooth": [row for row in own if largest_prime(row) <= 13],
        }
        for name, rows in groups.items():
            columns = [
                [float(row[c]) for row in rows]
                for c in ("tcfft", "cufft", "cufft_fp32")
            ]
            means = [
                f"{geometric_mean(values):.2f}"
                for values in (*columns, map(speed_up, rows))
            ]
            behind = sum(speed_up(row) < 1 / BEHIND for row in rows)
            table.append([data, name, *means, f"{behind}/{len(rows)}"])
    return table


def losses() -> Table:
    behind = sorted(
        (r for r in read("ordinary") if speed_up(r) < 1 / BEHIND), key=speed_up
    )
    wide = [row for row in behind if classify(row)[0] == "FP32"]
    narrow = [row for row in behind if row not in wide]
    return [["", "tcFFT", "speed-up"]] + [
        [label(row["shape"]), cell(row, "tcfft"), f"{speed_up(row):.2f}"]
        for row in (*narrow, *wide[:3])
    ]


def planes() -> Table:
    table: Table = [["points", "tcFFT", "in place"]]
    for least, most in ((2, 14), (15, 17), (18, 20), (21, 22), (23, 25), (26, 27)):
        rows = [
            row
            for row in read("all")
            if "x" in row["shape"] and 1 << least <= int(row["points"]) <= 1 << most
        ]
        table.append(
            [f"2^{least}–2^{most}", span(rows, "tcfft"), span(rows, "tcfft_in_place")]
        )
    return table


def real() -> Table:
    table: Table = [
        ["", "R2C", "in place", "cuFFT FP16", "C2R", "in place", "cuFFT FP16"]
    ]
    shapes = "64 4096 65536 2^20 64x64 256x256"
    for shape in shapes.split():
        rows = [find(f"{kind}:{shape}") for kind in ("r2c", "c2r")]
        columns = ("tcfft", "tcfft_in_place", "cufft_fp16")
        table.append([label(shape), *(cell(row, c) for row in rows for c in columns)])
    return table


def bf16() -> Table:
    table: Table = [
        ["", "tcFFT", "over our FP16", "cuFFT BF16", "error", "cuFFT BF16 error"]
    ]
    shapes = "4096 65536 2^17 2^24 1024x1024 r2c:4096"
    for shape in shapes.split():
        row = find(f"bf16:{shape}")
        over = (
            f"{round(100 * float(row['tcfft']) / float(find(shape)['tcfft'])) - 100:+}%"
        )
        rest = (cell(row, c) for c in ("cufft_fp16", "tcfft_error", "cufft_fp16_error"))
        table.append([label(shape), cell(row, "tcfft"), over, *rest])
    return table


def lengths() -> Table:
    columns = "tcfft tcfft_in_place cufft_fp32 tcfft_error"
    shapes = "20480 r2c:400 48000 1000000 224x224 1080x1920 bf16:15000"
    shapes += " 4099 16381 1000003"
    table = listing(map(find, shapes.split()), columns)
    rows = read("lengths")
    for name, group in (
        ("16 with kernels of their own, 96 to 3072", rows[:16]),
        ("16 other smooth lengths, 35 to 14196", rows[25:41]),
        ("10 primes, 107 to 7649", rows[41:51]),
    ):
        table.append([name, *(span(group, column) for column in columns.split())])
    return table


def options() -> Table:
    shapes = ("1024", "65536", "512x256")
    table: Table = [
        ["option", *(text for shape in shapes for text in (label(shape), "cuFFT"))]
    ]
    words = "int8 out=fp32 window pad fftshift in-planar:out-planar flag power"
    for option in words.split():
        rows = [find(f"{shape}:{option}") for shape in shapes]
        table.append(
            [f"`{option}`", *(cell(row, c) for row in rows for c in ("tcfft", "cufft"))]
        )
    return table


def small() -> Table:
    table: Table = [["call", "FP16", "cuFFT", "FP32", "cuFFT"]]
    rows = {row["shape"]: row for row in read("small")}
    for shape, row in rows.items():
        if classify(row)[0] == "FP16":
            pair = (row, rows[f"fp32:{shape}"])
            times = (cell(each, c) for each in pair for c in ("tcfft_us", "cufft_us"))
            table.append([f"{row['batch']} × {label(shape.split(':')[0])}", *times])
    return table


def planning() -> Table:
    return [["problem", "median", "worst"]] + [
        [row["problems"], cell(row, "median_ms"), cell(row, "worst_ms")]
        for row in read("planning")
        if row["library"] == "tcfft" and row["plans"] != "1"
    ]


def streamed() -> Table:
    def name(shape: str) -> str:
        words = [word for word in shape.split(":") if "=" not in word]
        return ", ".join([label(words[-1]), *words[:-1]])

    return listing(read("streamed"), "tcfft tcfft_error", name)


JOBS = {
    "whisper": "STFT power",
    "stft": "STFT power",
    "istft": "inverse STFT",
    "spectrometer": "spectrometer",
    "polarisations": "spectrometer",
    "long-spectrometer": "long spectrometer",
    "filter-bank": "filter bank",
    "hyena": "causal, 64×768",
    "causal": "causal, batch 8",
    "long-causal": "long causal",
    "circular": "complex circular",
    "images": "images, taps to 63×63",
}


def job_label(row: Row) -> str:
    words = row["shape"].split(":")
    if "bands=80" in words:
        return "log-mel, " + ("`HALF`" if "precision=half" in words else "FP32")
    if "cross-spectrum" in words:
        return "cross-spectrum"
    return "causal, gated" if "in-gate" in words else JOBS[row["class"]]


def lead_over(rows: Sequence[Row], peer: str) -> str:
    leads = [
        {"lead": str(float(row[peer]) / float(row["tcfft"]))}
        for row in rows
        if row[peer]
    ]
    return span(leads, "lead") if leads else ""


def targets() -> Table:
    """A line for each kind of job, over all of its lengths and formats."""
    groups: dict[str, list[Row]] = {}
    for row in read("targets"):
        groups.setdefault(job_label(row), []).append(row)
    table: Table = [["", "lengths", "tcFFT", "over FP16", "over FP32"]]
    for name, rows in groups.items():
        rows.sort(key=lambda row: int(row["points"]))
        ends = (re.findall(r"(?:^|:)([\dx]+):", rows[i]["shape"])[0] for i in (0, -1))
        sizes = "–".join(dict.fromkeys(map(label, ends)))
        leads = (lead_over(rows, peer) for peer in ("cufftdx_fp16", "cufftdx_fp32"))
        table.append([name, sizes, span(rows, "tcfft"), *leads])
    return table


def exchange_ms(row: Row) -> float:
    """NVLink within a machine of eight GPUs, and InfiniBand beside it, at their published rates."""
    ranks = int(row["ranks"])
    each, near = int(row["sent_bytes"]) / (ranks - 1), min(ranks, 8)
    return max(each * (near - 1) / 450e6, each * (ranks - near) / 50e6)


def distributed() -> Table:
    """A case's first row has the default options."""
    cases: dict[tuple[str, str], list[Row]] = {}
    for row in read("distributed"):
        if row["ranks"] != "1":
            cases.setdefault((row["shape"], row["ranks"]), []).append(row)
    table = [["", "ranks", "kernels", "all packed", "whole time, ms (model)"]]
    for (shape, ranks), rows in cases.items():
        usual = [row for row in rows if row["way"] == rows[0]["way"]]
        packed = [row for row in rows if row["way"] == "packed"]
        least = exchange_ms(rows[0])
        whole = f"{least:.1f}–{least + float(rows[0]['ms']):.1f}"
        floors = span(usual, "floors"), span(packed, "floors")
        table.append([label(shape), ranks, *floors, whole])
    return table


def sparse() -> Table:
    forward = {(row["voxels"], row["in"]): row for row in read("sparse_forward")}
    table = [
        [
            "voxels",
            "channels",
            "forward",
            "PyTorch",
            "backward",
            "PyTorch",
            "copy of the input",
        ]
    ]
    for row in read("sparse_backward"):
        is_listed = row["in"] == row["out"] and (row["voxels"], row["in"]) in forward
        if is_listed and (row["kind"], row["dtype"]) == ("submanifold", "float16"):
            peers = forward[row["voxels"], row["in"]]
            theirs = min(
                peers["torch_by_offset"], peers["torch_all_at_once"], key=float
            )
            times = map(
                float,
                (
                    row["forward"],
                    theirs,
                    row["backward"],
                    row["torch"],
                    row["copy_of_input"],
                ),
            )
            cells = (f"{time:.{int(time < 100)}f}" for time in times)
            table.append([f"{int(row['voxels']):,}", row["in"], *cells])
    return table


TABLES: dict[str, Callable[[], Table]] = {
    "complex": lambda: complex_table(
        "64 4096 16384 32768 65536 2^17 2^18 2^20 2^22 2^24 2^27 "
        "16x16 256x256 128x4096 1024x1024 8192x8192"
    ),
    "volumes": lambda: complex_table(
        "16x16x16 64x64x64 256x256x256 512x512x512 columns:256x8001"
    ),
    "jobs": lambda: listing(read("jobs"), "tcfft speedup tcfft_error cufft_error", str),
} | {
    table.__name__: table
    for table in (
        headline,
        ordinary,
        losses,
        planes,
        real,
        bf16,
        lengths,
        options,
        small,
        planning,
        streamed,
        targets,
        distributed,
        sparse,
    )
}


def markdown(marked: re.Match[str]) -> str:
    heading, *body = TABLES[marked[1]]()
    lines = [
        re.sub(" +", " ", f"| {' | '.join(cells)} |") for cells in (heading, *body)
    ]
    lines.insert(1, "|---" * len(heading) + "|")
    return f"<!--{marked[1]}-->\n" + "".join(f"{line}\n" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if one is outdated")
    check = parser.parse_args().check
    for page in PAGES:
        old = (ROOT / page).read_text(encoding="utf-8")
        new = re.sub(r"<!--(\w+)-->\n(?:\|.*\n)*", markdown, old)
        if new != old and check:
            sys.exit(f"error: {page} differs from bench/results/; run make figures")
        if new != old:
            (ROOT / page).write_text(new, encoding="utf-8")


if __name__ == "__main__":
    main()
