"""Starts the app on loopback with its disk cache on, as it is for users."""

import os
import shutil
import subprocess
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from subprocess import Popen
from time import sleep

from tests.browser.driving import started

SECONDS_TO_START = 8  # between the command and the first visitor
WARM_CACHE = "BENCH_WARM_CACHE"  # the variable with the folder that the scripts of one run share
TNVIZ = [str(Path(sys.executable).with_name("tnviz"))]


def tnviz_in(folder: str) -> AbstractContextManager[tuple[str, Popen]]:
    return started(TNVIZ, folder, TNVIZ_DISK_MB="")


def warm_up(folder: str) -> None:
    """Fill the disk cache in `folder`, as a teacher does before a class.

    In a whole run, `first_start.py` has made such a cache already.
    """
    earlier = Path(os.environ.get(WARM_CACHE, folder))
    if any(earlier.iterdir()):
        shutil.copytree(earlier, folder, dirs_exist_ok=True)
        return
    environment = {**os.environ, "TNVIZ_CACHE": folder, "TNVIZ_DISK_MB": ""}
    subprocess.run([*TNVIZ, "warm-up"], env=environment, check=True)


def wait_until_started() -> None:
    """Give the servers time to load their libraries."""
    sleep(SECONDS_TO_START)
