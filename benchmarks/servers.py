"""Starts the app on loopback with its disk cache on, as it is for users."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path
from subprocess import Popen
from time import sleep

import psutil

from tests.browser.driving import started

SECONDS_TO_START = 15  # between the command and the first visitor
TNVIZ = [str(Path(sys.executable).with_name("tnviz"))]


def tnviz_in(folder: str) -> AbstractContextManager[tuple[str, Popen]]:
    return started(TNVIZ, folder, TNVIZ_DISK_MB="")


def warm_up(folder: str) -> None:
    """Leave a server idle until it has filled the disk cache in `folder`, and stop it."""
    with tnviz_in(folder) as (_, server):
        wait_until_idle(server)


def wait_until_idle(*servers: Popen) -> None:
    sleep(SECONDS_TO_START)
    while any(psutil.Process(server.pid).children() for server in servers):
        sleep(0.5)
