"""A server with too much to do, and one with large uploads. Run it with `make bench`."""

import asyncio
import io
import random
import sys
import tempfile
from contextlib import AsyncExitStack
from itertools import count
from statistics import median
from time import perf_counter

import numpy as np
import psutil
from servers import tnviz_in, wait_until_started
from tables import print_table
from visitor import Visitor

from tests.browser.driving import started

CROWD = 20
TURNS = 7
# The number is one that nobody has used, so the work is in no cache.
CROWD_LINKS = ["/compare?seed={}", "/classify?seed={}&repeats=50"]
NEW_LINKS = ["/compare?seed={}", "/classify?seed={}", "/common?seed={}", "/fusion?seed={}"]
LARGEST_JOB = "/compare?tensor=pines&cpd=128&ll1=64,2&tucker=128,128,128&view=rising"
# The app, with an upload's hour and a closed session's two minutes cut to five seconds.
HURRIED = """
from tnviz.app.runtime import housekeeping, kept_uploads as uploads
uploads._recent = uploads.TTLCache(uploads._recent.maxsize, 5, getsizeof=uploads._recent.getsizeof)
housekeeping.SECONDS_BETWEEN_ROUNDS = 2
from tnviz.cli import main
main()
"""
_unused = count(1)


async def first_pictures(address: str) -> list[float]:
    async def first_picture(link: str) -> float:
        async with Visitor(address, []) as visitor:
            await visitor.open(link.format(next(_unused)), wait=False)
            return await visitor.first_picture()

    return [median([await first_picture(link) for _ in range(TURNS)]) for link in NEW_LINKS]


async def beside_a_crowd(address: str, server: psutil.Process) -> list[list[str]]:
    alone = await first_pictures(address)
    async with AsyncExitStack() as stack:
        crowd = [await stack.enter_async_context(Visitor(address, [])) for _ in range(CROWD)]
        for index, visitor in enumerate(crowd):
            await visitor.open(CROWD_LINKS[index % 2].format(next(_unused)), wait=False)
        own = await asyncio.gather(*(visitor.first_picture() for visitor in crowd))
        server.cpu_percent()
        beside = await first_pictures(address)
        cores = server.cpu_percent() / 100
        was_busy = is_busy(server)
    assert was_busy, "The crowd finished too soon to tell."
    assert not any(visitor.errors for visitor in crowd)
    return [
        *(
            [f"A first picture of {link}", f"{busy / lone:.1f} times the lone {lone:.2f} s"]
            for link, lone, busy in zip(NEW_LINKS, alone, beside, strict=True)
        ),
        ["The crowd's own first pictures", f"median {median(own):.1f} s, last {max(own):.1f} s"],
        ["Cores at work", f"{cores:.1f} of {psutil.cpu_count()}"],
        ["The crowd's work, after its tabs closed", time_to_rest(server)],
    ]


async def beside_the_largest_job(address: str, server: psutil.Process) -> list[list[str]]:
    async def changes() -> float:
        return median([await student.change(random.Random(turn)) for turn in range(15)])

    async with Visitor(address, []) as student:
        await student.open("/learn?lesson=tensors")
        alone = await changes()
        async with Visitor(address, []) as researcher:
            await researcher.open(LARGEST_JOB, wait=False)
            await asyncio.sleep(3)
            beside = await changes()
            was_busy = is_busy(server)
    assert was_busy, "The job ended too soon to tell."
    return [
        ["A change beside the largest job", f"{beside / alone:.1f} times the lone time"],
        ["That job, after its tab closed", time_to_rest(server)],
    ]


def is_busy(server: psutil.Process) -> bool:
    return server.cpu_percent(0.5) > 50


def time_to_rest(server: psutil.Process) -> str:
    closed = perf_counter()
    while server.cpu_percent(0.25) > 20 and perf_counter() - closed < 60:
        pass
    return f"ended within {perf_counter() - closed:.1f} s"


async def with_uploads(address: str, server: psutil.Process) -> list[list[str]]:
    await asyncio.sleep(10)
    sizes = [server.memory_info().rss]
    async with AsyncExitStack() as stack:
        for seed in range(3):
            file = io.BytesIO()
            np.save(file, np.random.default_rng(seed).random((300, 250, 250)))
            visitor = await stack.enter_async_context(Visitor(address, []))
            await visitor.upload("mine.npy", file.getvalue())
            if seed:  # the first stays at the question of what the file holds
                await visitor.choose("A tensor")
                await visitor.choose("Use this tensor")
                await visitor.open("/analyse?tensor=own")
        sizes.append(server.memory_info().rss)
    await asyncio.sleep(20)
    sizes.append(server.memory_info().rss)
    megabytes = ", ".join(f"{size / 1e6:.0f}" for size in sizes)
    return [["MB before three uploads of 150 MB, with them, and after their time", megabytes]]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with tnviz_in(folder) as (address, process):
            wait_until_started()
            server = psutil.Process(process.pid)
            rows = asyncio.run(beside_a_crowd(address, server))
            rows += asyncio.run(beside_the_largest_job(address, server))
        command = [sys.executable, "-c", HURRIED, "--server.disconnectedSessionTTL=5"]
        with started(command, folder) as (address, process):
            rows += asyncio.run(with_uploads(address, psutil.Process(process.pid)))
    print_table(f"Beside {CROWD} visitors with uncached work", ["What", "Measured"], rows)


if __name__ == "__main__":
    main()
