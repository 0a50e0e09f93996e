"""Starts the app on loopback with its disk cache on, as it is for users."""

import os
import subprocess
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from subprocess import Popen
from time import sleep

from tests.browser.driving import started

SECONDS_TO_START = 15  # between the command and the first visitor
TNVIZ = [str(Path(sys.executable).with_name("tnviz"))]


def tnviz_in(folder: str) -> AbstractContextManager[tuple[str, Popen]]:
    return started(TNVIZ, folder, TNVIZ_DISK_MB="")


def warm_up(folder: str) -> None:
    """Fill the disk cache in `folder`, as a teacher does before a class."""
    environment = {**os.environ, "TNVIZ_CACHE": folder, "TNVIZ_DISK_MB": ""}
    subprocess.run([*TNVIZ, "warm-up"], env=environment, check=True)


def wait_until_started() -> None:
    """Give the servers time to load their libraries."""
    sleep(SECONDS_TO_START)
