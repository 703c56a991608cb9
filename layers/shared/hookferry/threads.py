"""Runs independent AWS calls side by side, so that they cost one round trip."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

MAX_THREADS = 32

T = TypeVar("T")
R = TypeVar("R")


def side_by_side(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """The results in order. Every call has ended before any exception is raised."""
    todo = list(items)
    if len(todo) <= 1:
        return [work(item) for item in todo]
    # A pool of its own, so that work which calls this again cannot starve itself of threads.
    with ThreadPoolExecutor(MAX_THREADS) as pool:
        futures = [pool.submit(work, item) for item in todo]
    return [future.result() for future in futures]


def chunks(items: list[T], size: int) -> list[list[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
