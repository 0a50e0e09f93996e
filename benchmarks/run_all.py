"""Runs every benchmark of speed and memory, one after another. `make bench` calls it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from servers import WARM_CACHE
from tables import print_table

LIBRARY = (
    *("solvers", "measured", "nonnegative", "ring", "completion_speed", "calibration_speed"),
    *("reading", "fusion", "scaling", "sample_scaling", "first_result"),
)
APP = ("first_start", "repaint", "opening", "busy", "classroom")


def main() -> None:
    seconds = {}
    failed = []
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or (*APP, *LIBRARY):
            start = perf_counter()
            command = [sys.executable, Path(__file__).with_name(f"{name}.py")]
            if subprocess.run(command, env={**os.environ, WARM_CACHE: folder}).returncode:
                failed.append(name)
            seconds[name] = perf_counter() - start
            print(f"\n{name}.py took {seconds[name]:.0f} s.", flush=True)
    print_table("The whole run", ["Minutes"], [[f"{sum(seconds.values()) / 60:.1f}"]])
    if failed:
        raise SystemExit(f"These failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
