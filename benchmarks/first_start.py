"""What a first start costs, and what `tnviz warm-up` does. Run it with `make bench`.

Each begins with an empty cache folder, and has no visitor.
"""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import sleep

import psutil
from servers import SECONDS_TO_START, TNVIZ, WARM_CACHE, tnviz_in
from tables import print_table

SECONDS_BETWEEN_LOOKS = 0.05
IDLE_SHARE = 0.02  # of a core


def processor_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def watch(process: psutil.Process, is_done: Callable[[], bool]) -> tuple[float, float]:
    """Give its seconds of processor time and its peak of memory, as last seen."""
    seconds = 0.0
    peak = 0
    while not is_done():
        seconds = processor_seconds(process)
        peak = max(peak, process.memory_info().rss)
        sleep(SECONDS_BETWEEN_LOOKS)
    return seconds, peak


def first_start(folder: str) -> tuple[float, float]:
    with tnviz_in(folder) as (_, server):
        process = psutil.Process(server.pid)
        used: list[float] = []

        def is_idle() -> bool:
            used.append(processor_seconds(process))
            looks = round(SECONDS_TO_START / SECONDS_BETWEEN_LOOKS)
            return len(used) > looks and used[-1] - used[-looks] < IDLE_SHARE * SECONDS_TO_START

        return watch(process, is_idle)


def full_warm_up(folder: str) -> tuple[float, float]:
    environment = {**os.environ, "TNVIZ_CACHE": folder, "TNVIZ_DISK_MB": ""}
    with subprocess.Popen([*TNVIZ, "warm-up"], env=environment) as command:
        costs = watch(psutil.Process(command.pid), lambda: command.poll() is not None)
    assert command.returncode == 0
    if WARM_CACHE in os.environ:
        shutil.copytree(folder, os.environ[WARM_CACHE], dirs_exist_ok=True)
    return costs


def row(name: str, measure: Callable[[str], tuple[float, float]]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        seconds, peak = measure(folder)
        written = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
    return [name, f"{seconds:.0f}", f"{peak / 1e6:,.0f}", f"{written / 1e6:.0f}"]


def main() -> None:
    rows = [row("A first start", first_start), row("tnviz warm-up", full_warm_up)]
    header = ["", "Processor time (s)", "Peak memory (MB)", "On disk (MB)"]
    print_table("With an empty cache", header, rows)


if __name__ == "__main__":
    main()
