"""A hundred visitors on the teacher's links for five minutes. Run it with `make bench`.

The yardstick is some of the same visitors one after another, on a server as fresh.
"""

import asyncio
import random
import re
import shutil
import tempfile
from pathlib import Path
from statistics import median, quantiles
from subprocess import Popen
from time import perf_counter

import numpy as np
import psutil
from servers import TNVIZ, tnviz_in, wait_until_started, warm_up
from tables import print_table
from visitor import Visitor

from tests.browser.proxy import behind_nginx
from tests.support import as_zip, png

VISITORS, LONE_VISITORS, UPLOADERS = 100, 10, 3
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


async def hold_class(address: str, processes: list[Popen], alone: float) -> list[str]:
    servers = [psutil.Process(each.pid) for each in processes]
    changes: list[float] = []
    visitors, megabytes, cores = [Visitor(address, SECRETS) for _ in range(VISITORS)], [], []

    async def student(at: int) -> None:
        async with visitors[at]:
            await attend(visitors[at], at, PAUSE, changes)

    lesson = asyncio.gather(*map(student, range(VISITORS)))
    while not lesson.done():
        megabytes.append(sum(each.memory_info().rss for each in servers) / 1e6)
        cores.append(sum(each.cpu_percent() for each in servers) / 100)
        await asyncio.sleep(1)
    await lesson
    assert all(SECRETS[number] in visitors[number].heard for number in range(UPLOADERS))
    print(*(errors := [error for visitor in visitors for error in visitor.errors])[:5], sep="\n")
    leaks = sum(len(v.heard - set(SECRETS[at : at + 1])) for at, v in enumerate(visitors))
    return [
        f"{len(changes)}; {len(errors)}; {leaks}",
        *answers(changes, alone),
        f"{np.mean(cores):.2f}",
        f"{max(megabytes):.0f}",
    ]


async def attend_alone(address: str) -> list[float]:
    changes: list[float] = []
    for number in range(LONE_VISITORS):
        async with Visitor(address, []) as visitor:
            await attend(visitor, number, 0, changes)
    return changes


def answers(seconds: list[float], alone: float) -> list[str]:
    return [
        f"{np.mean(np.array(seconds) <= 10 * alone):.1%}",
        f"{1000 * median(seconds):.0f}, {1000 * quantiles(seconds, n=20)[-1]:.0f}",
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as warm:
        warm_up(warm)

        def copy() -> tempfile.TemporaryDirectory[str]:
            shutil.copytree(warm, (fresh := tempfile.TemporaryDirectory()).name, dirs_exist_ok=True)
            return fresh

        with copy() as folder, tnviz_in(folder) as (address, server):
            wait_until_started()
            alone = median(lone := asyncio.run(attend_alone(address)))
        with copy() as folder, tnviz_in(folder) as (address, server):
            wait_until_started()
            one = asyncio.run(hold_class(address, [server], alone))
        settings = {"TNVIZ_DISK_MB": "", "TNVIZ_MEMORY_MB": "400"}
        with copy() as folder, behind_nginx(TNVIZ, folder, **settings) as (address, servers):
            wait_until_started()
            two = asyncio.run(hold_class(address, servers, alone))
    header = [
        "",
        "Changes; errors; others' data seen",
        "Within 10 times the lone median",
        "Median and 95th percentile (ms)",
        "Cores at work",
        "Peak memory (MB)",
    ]
    rows = [
        ["Alone", "", *answers(lone, alone), "", ""],
        ["One process", *one],
        ["Two behind nginx", *two],
    ]
    print_table(f"{VISITORS} visitors", header, rows)


if __name__ == "__main__":
    main()
