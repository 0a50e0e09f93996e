"""A hundred visitors on the teacher's links for two minutes. Run it with `make bench`.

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

VISITORS = 100
LONE_VISITORS = 10
UPLOADERS = 3
CHANGES = 10  # by each visitor
SECONDS_BETWEEN_CHANGES = 10
PLAN = re.findall(
    r"\| \[.*?localhost:8501(/[^)]*)",
    (Path(__file__).parents[1] / "docs/teaching.md").read_text("utf-8"),
)[::3]  # so that a page lasts for two changes
SECRETS = [f"secret-of-visitor-{number}-".encode() for number in range(UPLOADERS)]


def own_pictures(number: int) -> bytes:
    """Give a zip of pictures, whose classes are named after the visitor's secret."""
    pictures = np.random.default_rng(number).integers(0, 255, (40, 32, 32))
    secret = SECRETS[number].decode()
    return as_zip(
        {f"{secret}{index % 5}/{index}.png": png(pixels) for index, pixels in enumerate(pictures)}
    )


async def attend(visitor: Visitor, number: int, pause: float, changes: list[float]) -> None:
    """Follow the plan, and add the seconds that each change takes to `changes`.

    Everyone is on the same link at about the same time, as in a class.
    """
    choices = random.Random(number)
    delays = random.Random(-number)
    start = perf_counter()
    await asyncio.sleep(pause * delays.random())
    if number < UPLOADERS:
        await visitor.upload("mine.zip", own_pictures(number))
        await visitor.open("/common?data=own")
    open_link = None
    for turn in range(CHANGES):
        link = PLAN[turn * len(PLAN) // CHANGES]
        if link != open_link:
            await visitor.open(link)
            open_link = link
        due = start + pause * (turn + 1 + delays.random())
        await asyncio.sleep(max(due - perf_counter(), 0))
        seconds = await visitor.change(choices)
        if seconds:
            changes.append(seconds)


async def hold_class(address: str, processes: list[Popen], alone: float) -> list[str]:
    servers = [psutil.Process(process.pid) for process in processes]
    changes: list[float] = []
    visitors = [Visitor(address, SECRETS) for _ in range(VISITORS)]
    megabytes = []
    cores = []

    async def student(number: int) -> None:
        async with visitors[number]:
            await attend(visitors[number], number, SECONDS_BETWEEN_CHANGES, changes)

    lesson = asyncio.gather(*map(student, range(VISITORS)))
    while not lesson.done():
        megabytes.append(sum(server.memory_info().rss for server in servers) / 1e6)
        cores.append(sum(server.cpu_percent() for server in servers) / 100)
        await asyncio.sleep(1)
    await lesson
    assert all(SECRETS[number] in visitors[number].heard for number in range(UPLOADERS))
    errors = [error for visitor in visitors for error in visitor.errors]
    print(*errors[:5], sep="\n")
    leaks = 0
    for number, visitor in enumerate(visitors):
        own_secret = SECRETS[number : number + 1]  # none, for most
        leaks += len(visitor.heard.difference(own_secret))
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
            fresh = tempfile.TemporaryDirectory()
            shutil.copytree(warm, fresh.name, dirs_exist_ok=True)
            return fresh

        with copy() as folder, tnviz_in(folder) as (address, server):
            wait_until_started()
            lone_changes = asyncio.run(attend_alone(address))
        alone = median(lone_changes)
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
        ["Alone", "", *answers(lone_changes, alone), "", ""],
        ["One process", *one],
        ["Two behind nginx", *two],
    ]
    print_table(f"{VISITORS} visitors", header, rows)


if __name__ == "__main__":
    main()
