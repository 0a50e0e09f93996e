"""A `cached_property` that does not make threads wait for one another."""

import functools
from contextlib import nullcontext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        """Behave on Python 3.11 as `functools.cached_property` does from 3.12 on.

        On 3.11 all instances of a class share one lock, so one visitor's long fit would hold up
        every other visitor's page.
        """

        def __init__(self, func):
            super().__init__(func)
            self.lock = nullcontext()
