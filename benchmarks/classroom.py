"""Thirty visitors on the teacher's links for five minutes, on loopback. Run it with `make bench`.

The yardstick is the same visitors one after another, on a server as fresh.
"""

import asyncio
import random
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter, sleep
from typing import NamedTuple

import numpy as np
import psutil
from tables import print_table
from visitor import Visitor

from tests.browser.driving import started
from tests.support import as_zip, png

VISITORS, UPLOADERS = 30, 3
CHANGES, PAUSE = 30, 10  # for each visitor; seconds
LATER_CLASSES, HURRIED_PAUSE = 4, 1
SECONDS_TO_START = 15  # between the command and the first student
TNVIZ = [str(Path(sys.executable).with_name("tnviz"))]
PLAN = re.findall(
    r"\| \[.*?localhost:8501(/[^)]*)",
    (Path(__file__).parents[1] / "docs/teaching.md").read_text("utf-8"),
)
SECRETS = [f"secret-of-visitor-{number}-".encode() for number in range(UPLOADERS)]
LARGEST_JOB = "/compare?tensor=pines&cpd=128&ll1=64,2&tucker=128,128,128&view=rising"


class Change(NamedTuple):
    link: str
    view: str
    seconds: float


def own_pictures(number: int) -> bytes:
    rng, name = np.random.default_rng(number), SECRETS[number].decode()
    return as_zip(
        {f"{name}{at % 5}/{at}.png": png(rng.integers(0, 255, (32, 32))) for at in range(40)}
    )


async def attend(visitor: Visitor, number: int, pause: float, changes: list[Change]) -> None:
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
            changes.append(Change(link, visitor.view, seconds))


async def hold_class(
    address: str, server: psutil.Process, first: int = 0, pause: float = PAUSE
) -> tuple[list[Change], list[Visitor], list[float]]:
    """`first` is the first visitor's number, which decides what they do."""
    changes: list[Change] = []
    visitors, megabytes = [Visitor(address, SECRETS) for _ in range(VISITORS)], []

    async def student(at: int) -> None:
        async with visitors[at]:
            await attend(visitors[at], first + at, pause, changes)

    lesson = asyncio.gather(*map(student, range(VISITORS)))
    while not lesson.done():
        megabytes.append(server.memory_info().rss / 1e6)
        await asyncio.sleep(1)
    await lesson
    return changes, visitors, megabytes


async def attend_alone(address: str) -> list[Change]:
    changes: list[Change] = []
    for number in range(VISITORS):
        async with Visitor(address, []) as visitor:
            await attend(visitor, number, 0, changes)
    return changes


async def beside_the_largest_job(address: str, server: psutil.Process) -> list[list[str]]:
    async def changes() -> float:
        return median([await student.change(random.Random(turn)) for turn in range(15)])

    async with Visitor(address, []) as student:
        await student.open("/learn?lesson=tensors")
        alone = await changes()
        async with Visitor(address, []) as researcher:
            await researcher.open(LARGEST_JOB, wait=False)
            await asyncio.sleep(3)
            beside, was_busy = await changes(), server.cpu_percent(0.5) > 50
        closed = perf_counter()
        while server.cpu_percent(0.25) > 20 and perf_counter() - closed < 60:
            pass
    assert was_busy, "The job ended too soon to tell."
    return [
        ["A change beside the largest job", f"{beside / alone:.1f} times the lone time"],
        ["That job, after its tab closed", f"ended within {perf_counter() - closed:.1f} s"],
    ]


def answer_rows(changes: list[Change], alone: list[Change]) -> list[list[str]]:
    # Only the first to ask for a view waits for its fit, as a visitor without classmates does.
    first = {each.view: each.seconds for each in reversed(alone)}
    links = {each.link for each in alone}
    usual = {link: median(each.seconds for each in alone if each.link == link) for link in links}

    def share(some: list[Change], lone: Callable[[Change], float]) -> str:
        return f"{np.mean([each.seconds <= 5 * lone(each) for each in some]):.1%}"

    def spread(some: list[Change]) -> str:
        times = [1000 * each.seconds for each in some]
        return f"median {median(times):.0f} ms, 95% within {quantiles(times, n=20)[-1]:.0f} ms"

    def same(each: Change) -> float:
        return first.get(each.view, usual[each.link])

    def typical(each: Change) -> float:
        return usual[each.link]

    return [
        ["Within 5 times the same change alone", share(changes, same)],
        ["Within 5 times the median change on that link, alone", share(changes, typical)],
        ["The lone visitors, by that second measure", share(alone, typical)],
        ["In the class", spread(changes)],
        ["Alone", spread(alone)],
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with started(TNVIZ, folder) as (address, _):
            sleep(SECONDS_TO_START)
            alone = asyncio.run(attend_alone(address))
        with started(TNVIZ, folder) as (address, process):
            sleep(SECONDS_TO_START)
            server = psutil.Process(process.pid)
            changes, visitors, megabytes = asyncio.run(hold_class(address, server))
            later = [
                asyncio.run(hold_class(address, server, VISITORS * count, HURRIED_PAUSE))
                for count in range(1, LATER_CLASSES + 1)
            ]
            largest = asyncio.run(beside_the_largest_job(address, server))
    assert all(SECRETS[number] in visitors[number].heard for number in range(UPLOADERS))
    visitors += [visitor for _, others, _ in later for visitor in others]
    errors = [error for visitor in visitors for error in visitor.errors]
    leaks = sum(len(v.heard - set(SECRETS[at : at + 1])) for at, v in enumerate(visitors))
    peaks = [max(megabytes), *(max(each) for *_, each in later)]
    rows = [
        ["Changes; errors; others' data seen", f"{len(changes)}; {len(errors)}; {leaks}"],
        *answer_rows(changes, alone),
        ["Memory at each minute (MB)", ", ".join(f"{each:.0f}" for each in megabytes[59::60])],
        ["Its peak in this class and later ones", ", ".join(f"{each:.0f}" for each in peaks)],
        *largest,
    ]
    print_table(f"{VISITORS} visitors", ["What", "Measured"], rows)
    print(*errors[:5], sep="\n")


if __name__ == "__main__":
    main()
