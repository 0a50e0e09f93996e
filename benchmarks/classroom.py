"""A hundred visitors on the teacher's links for five minutes. Run it with `make bench`.

The yardstick is some of the same visitors one after another, on a server as fresh.
"""

import asyncio
import random
import re
import tempfile
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

import numpy as np
import psutil
from servers import tnviz_in, wait_until_idle
from tables import print_table
from visitor import Visitor

from tests.support import as_zip, png

VISITORS, LONE_VISITORS, UPLOADERS = 100, 20, 3
CHANGES, PAUSE = 30, 10  # for each visitor; seconds
PLAN = re.findall(
    r"\| \[.*?localhost:8501(/[^)]*)",
    (Path(__file__).parents[1] / "docs/teaching.md").read_text("utf-8"),
)
SECRETS = [f"secret-of-visitor-{number}-".encode() for number in range(UPLOADERS)]


def own_pictures(number: int) -> bytes:
    rng, name = np.random.default_rng(number), SECRETS[number].decode()
    return as_zip(
        {f"{name}{at % 5}/{at}.png": png(rng.integers(0, 255, (32, 32))) for at in range(40)}
    )


async def attend(visitor: Visitor, number: int, pause: float, changes: list[float]) -> None:
    """Everyone is on the same link at about the same time, as in a class."""
    rng, clock, start = random.Random(number), random.Random(-number), perf_counter()
    await asyncio.sleep(pause * clock.random())
    if number < UPLOADERS:
        await visitor.upload("mine.zip", own_pictures(number))
        await visitor.open("/common?data=own")
    link = None
    for turn in range(CHANGES):
        if link != (link := PLAN[turn * len(PLAN) // CHANGES]):
            await visitor.open(link)
        await asyncio.sleep(max(start + pause * (turn + 1 + clock.random()) - perf_counter(), 0))
        if seconds := await visitor.change(rng):
            changes.append(seconds)


async def hold_class(address: str, server: psutil.Process, alone: float) -> list[list[str]]:
    changes: list[float] = []
    visitors, megabytes = [Visitor(address, SECRETS) for _ in range(VISITORS)], []

    async def student(at: int) -> None:
        async with visitors[at]:
            await attend(visitors[at], at, PAUSE, changes)

    server.cpu_percent()
    lesson = asyncio.gather(*map(student, range(VISITORS)))
    while not lesson.done():
        megabytes.append(server.memory_info().rss / 1e6)
        await asyncio.sleep(1)
    await lesson
    assert all(SECRETS[number] in visitors[number].heard for number in range(UPLOADERS))
    errors = [error for visitor in visitors for error in visitor.errors]
    leaks = sum(len(v.heard - set(SECRETS[at : at + 1])) for at, v in enumerate(visitors))
    return [
        ["Changes; errors; others' data seen", f"{len(changes)}; {len(errors)}; {leaks}"],
        ["Within 10 times the lone median", f"{np.mean(np.array(changes) <= 10 * alone):.1%}"],
        ["In the class", spread(changes)],
        ["Cores at work", f"{server.cpu_percent() / 100:.2f}"],
        ["Memory at each minute (MB)", ", ".join(f"{each:.0f}" for each in megabytes[59::60])],
        ["Its peak", f"{max(megabytes):.0f}"],
        *(["Error", error] for error in errors[:5]),
    ]


async def attend_alone(address: str) -> list[float]:
    changes: list[float] = []
    for number in range(LONE_VISITORS):
        async with Visitor(address, []) as visitor:
            await attend(visitor, number, 0, changes)
    return changes


def spread(seconds: list[float]) -> str:
    times = [1000 * each for each in seconds]
    return f"median {median(times):.0f} ms, 95% within {quantiles(times, n=20)[-1]:.0f} ms"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, tnviz_in(folder) as (address, process):
        wait_until_idle(process)
        alone = asyncio.run(attend_alone(address))
    with tempfile.TemporaryDirectory() as folder, tnviz_in(folder) as (address, process):
        wait_until_idle(process)
        rows = asyncio.run(hold_class(address, psutil.Process(process.pid), median(alone)))
    print_table(f"{VISITORS} visitors", ["What", "Measured"], [*rows, ["Alone", spread(alone)]])


if __name__ == "__main__":
    main()
