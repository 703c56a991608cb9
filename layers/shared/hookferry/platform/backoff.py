"""The one retry loop, and the longer wait for work that is stored until its next try."""

import random
import time
from collections.abc import Callable
from typing import TypeVar

from hookferry.platform.clock import HOUR, MINUTE

T = TypeVar("T")


def retry(
    call: Callable[[], T],
    *,
    tries: int,
    on: type[Exception] = Exception,
    when: Callable[[Exception], bool] = lambda _: True,
    first_pause: float = 0.05,
    longest_pause: float = 0.5,
) -> T:
    """Call again, after growing, random pauses, while it raises an `on` that `when` accepts.

    The last try's error is raised as it is. Pauses are in seconds.
    """
    for number in range(tries - 1):
        try:
            return call()
        except on as error:
            if not when(error):
                raise
        pause = min(first_pause * 2**number, longest_pause)
        time.sleep(random.uniform(pause / 4, pause))  # noqa: S311 - jitter
    return call()


def wait_after(failures: int) -> int:
    """In milliseconds: a minute after the first failure, and then doubling up to an hour."""
    return min(MINUTE << (failures - 1), HOUR)
