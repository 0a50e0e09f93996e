"""Thirty visitors on the teacher's links for five minutes, on loopback. Run it with `make bench`.

The yardstick is one visitor who makes the first visitors' changes alone, on a server as fresh.
"""

import asyncio
import random
import re
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

import numpy as np
import psutil
from tables import print_table
from visitor import Visitor

from tests.browser.driving import started
from tests.support import as_zip, png

VISITORS, UPLOADERS, ALONE = 30, 3, 6
CHANGES, PAUSE = 30, 10  # for each visitor; seconds
TNVIZ = [str(Path(sys.executable).with_name("tnviz"))]
PLAN = re.findall(
    r"localhost:8501(/[^)]*)", (Path(__file__).parents[1] / "docs/teaching.md").read_text("utf-8")
)
SECRETS = [f"secret-of-visitor-{number}-".encode() for number in range(UPLOADERS)]
LARGEST_JOB = "/compare?tensor=pines&cpd=128&ll1=64,2&tucker=128,128,128&view=rising"

Times = dict[tuple[int, int], float]


def own_pictures(number: int) -> bytes:
    rng, name = np.random.default_rng(number), SECRETS[number].decode()
    return as_zip(
        {f"{name}{at % 5}/{at}.png": png(rng.integers(0, 255, (32, 32))) for at in range(40)}
    )


async def attend(visitor: Visitor, number: int, pause: float, times: Times) -> None:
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
            times[number, turn] = seconds


async def hold_class(
    address: str, server: psutil.Process
) -> tuple[Times, list[Visitor], list[float]]:
    times: Times = {}
    visitors, megabytes = [Visitor(address, SECRETS) for _ in range(VISITORS)], []

    async def student(number: int) -> None:
        async with visitors[number]:
            await attend(visitors[number], number, PAUSE, times)

    lesson = asyncio.gather(*map(student, range(VISITORS)))
    while not lesson.done():
        megabytes.append(server.memory_info().rss / 1e6)
        await asyncio.sleep(1)
    await lesson
    return times, visitors, megabytes


async def attend_alone(address: str) -> Times:
    times: Times = {}
    for number in range(ALONE):
        async with Visitor(address, []) as visitor:
            await attend(visitor, number, 0, times)
    return times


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


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with started(TNVIZ, folder) as (address, _):
            alone = asyncio.run(attend_alone(address))
        with started(TNVIZ, folder) as (address, process):
            server = psutil.Process(process.pid)
            times, visitors, megabytes = asyncio.run(hold_class(address, server))
            largest = asyncio.run(beside_the_largest_job(address, server))
    # A change is set against the lone visitor's typical one on the same link.
    usual = {
        turn: median(
            s
            for (_, t), s in alone.items()
            if t * len(PLAN) // CHANGES == turn * len(PLAN) // CHANGES
        )
        for _, turn in alone
    }
    ratios = [seconds / usual[turn] for (_, turn), seconds in times.items() if turn in usual]
    errors = [error for visitor in visitors for error in visitor.errors]
    leaks = sum(
        len(v.heard - set(SECRETS[number : number + 1])) for number, v in enumerate(visitors)
    )
    assert all(SECRETS[number] in visitors[number].heard for number in range(UPLOADERS))
    rows = [
        ["Changes; errors; others' data seen", f"{len(times)}; {len(errors)}; {leaks}"],
        ["Answered within 5 times the lone time", f"{np.mean(np.array(ratios) <= 5):.1%}"],
        *(
            [
                name,
                f"median {1000 * median(each):.0f} ms, 95% within "
                f"{1000 * quantiles(each, n=20)[-1]:.0f} ms",
            ]
            for name, each in (("In the class", times.values()), ("Alone", alone.values()))
        ),
        [
            "Memory at each minute (MB)",
            ", ".join(f"{each:.0f}" for each in megabytes[59::60]),
        ],
        ["Peak memory (MB)", f"{max(megabytes):.0f}"],
        *largest,
    ]
    print_table(f"{VISITORS} visitors", ["What", "Measured"], rows)
    print(*errors[:5], sep="\n")


if __name__ == "__main__":
    main()
