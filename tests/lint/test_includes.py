"""Runs includes.py on small made-up trees."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).with_name("includes.py")

# Each file and what it includes, from its second line on.
CLEAN = {
    "include/tcfft.h": [],
    "include/tcfft_cufft.h": ["tcfft.h"],
    "include/tcfft_mp.h": ["tcfft.h"],
    "include/tcsparse.h": [],
    "src/device/primitives.h": ["device/cuda/math.cuh"],
    "src/device/cuda/math.cuh": [],
    "src/runtime/status.h": [],
    "src/runtime/cuda/probe.c": ["runtime/status.h", "device/primitives.h"],
    "src/fft/api/call.h": ["tcfft.h", "fft/plan/plan.h", "runtime/status.h"],
    "src/fft/plan/plan.h": ["fft/plan/text.h", "fft/plan/solvers/sums.h"],
    "src/fft/plan/text.h": ["plan.h"],
    "src/fft/plan/solvers/sums.h": ["device/primitives.h", "generated.h"],
    "src/mp/api.c": ["tcfft_mp.h", "tcfft.h", "runtime/status.h"],
    "src/sparse/map.h": ["tcsparse.h", "runtime/status.h"],
    "src/stencil/plan.h": [],
    "codegen/common/writer.h": [],
    "codegen/fft/main.h": ["codegen/common/writer.h", "fft/plan/plan.h"],
    "tests/checks.h": ["fft/api/call.h"],
    "bench/timer.h": [],
}

# A new file, what it includes, the folder of that, and the reason.
FORBIDDEN = [
    ("src/device/new.h", "runtime/status.h", "src/runtime", "nothing else"),
    ("src/device/cuda/new.cuh", "stencil/plan.h", "src/stencil", "nothing else"),
    ("src/device/new.h", "tcfft.h", "include", "nothing else"),
    ("src/runtime/cuda/new.c", "fft/plan/plan.h", "src/fft/plan", "no library"),
    ("src/runtime/sort/new.cu", "sparse/map.h", "src/sparse", "no library"),
    ("src/runtime/new.c", "stencil/plan.h", "src/stencil", "no library"),
    ("src/runtime/new.c", "tcfft.h", "include", "no library"),
    ("src/fft/new/new.c", "sparse/map.h", "src/sparse", "another"),
    ("src/mp/new.c", "fft/plan/plan.h", "src/fft/plan", "another"),
    ("src/fft/new/new.c", "tcfft_mp.h", "include", "another"),
    ("src/sparse/new.c", "../stencil/plan.h", "src/stencil", "another"),
    ("src/stencil/new.c", "tcfft_cufft.h", "include", "another"),
    ("src/fft/new.c", "codegen/common/writer.h", "codegen/common", "alone"),
    ("src/sparse/new.c", "tests/checks.h", "tests", "alone"),
    ("src/runtime/new.c", "bench/timer.h", "bench", "alone"),
]


class Includes(unittest.TestCase):
    def complaints(self, added: dict[str, list[str]]) -> list[str]:
        with tempfile.TemporaryDirectory() as root:
            for name, includes in (CLEAN | added).items():
                file = Path(root, name)
                file.parent.mkdir(parents=True, exist_ok=True)
                lines = [f'#include "{included}"' for included in includes]
                file.write_text("\n".join(['// #include "bench/timer.h"', *lines]))
            run = subprocess.run(
                [sys.executable, CHECK, root],
                capture_output=True,
                text=True,
                check=False,
            )
        self.assertEqual(run.returncode, 1 if run.stderr else 0)
        return run.stderr.splitlines()

    def test_a_clean_tree_passes(self) -> None:
        self.assertEqual(self.complaints({}), [])

    def test_each_forbidden_include_fails(self) -> None:
        for source, included, folder, reason in FORBIDDEN:
            with self.subTest(source=source, included=included):
                (complaint,) = self.complaints({source: [included]})
                start = f"{source}:2: {Path(source).parent} includes {folder}: "
                self.assertRegex(complaint, f"^{start}.*{reason}")

    def test_a_cycle_of_three_names_each_include(self) -> None:
        api, plan, solvers = "src/fft/api", "src/fft/plan", "src/fft/plan/solvers"
        found = self.complaints({f"{solvers}/new.c": ["fft/api/call.h"]})
        self.assertEqual(
            [complaint.partition(": a cycle, ")[0] for complaint in found],
            [
                f"{api}/call.h:3: {api} includes {plan}",
                f"{plan}/plan.h:3: {plan} includes {solvers}",
                f"{solvers}/new.c:2: {solvers} includes {api}",
            ],
        )
        self.assertTrue(found[0].endswith(f"{api} -> {plan} -> {solvers} -> {api}"))

    def test_two_folders_can_make_a_cycle(self) -> None:
        for source, included in [
            ("src/device/cuda/new.cuh", "device/primitives.h"),
            ("codegen/common/new.c", "codegen/fft/main.h"),
        ]:
            with self.subTest(source=source):
                found = self.complaints({source: [included]})
                self.assertEqual(["a cycle" in line for line in found], [True, True])


if __name__ == "__main__":
    unittest.main()
