"""Runs AWS calls and requests side by side on a bounded number of threads."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

MAX_THREADS = 32

_BACKGROUND_THREADS = 300
"""For a worker's 250 requests, and for the reads and writes that its turns make meanwhile."""
_ASSISTANT_THREADS = 5 * MAX_THREADS
"""They help `side_by_side`, which a worker and each of a turn's four steps may call at once."""

T = TypeVar("T")
R = TypeVar("R")


class _Allowance(threading.local):
    threads = MAX_THREADS


_allowance = _Allowance()
_pool = ThreadPoolExecutor(_BACKGROUND_THREADS, thread_name_prefix="background")
_assistants = ThreadPoolExecutor(_ASSISTANT_THREADS, thread_name_prefix="assistant")


class Background:
    """Work on other threads, whose results are handled on the thread that calls `wait`."""

    def __init__(self) -> None:
        self._ended: SimpleQueue[tuple[Callable[[Future[Any]], None], Future[Any]]] = SimpleQueue()
        self.running = 0

    def start(self, work: Callable[[], R], then: Callable[[Future[R]], None]) -> None:
        allowed = _allowance.threads

        def within_share() -> R:
            _allowance.threads = allowed
            return work()

        _pool.submit(within_share).add_done_callback(lambda ended: self._ended.put((then, ended)))
        self.running += 1

    def wait(self, longest: int | None) -> bool:
        """Wait, in milliseconds, for some work to end, and handle all that has. Was there any?"""
        handled = False
        with suppress(Empty):
            then, ended = self._ended.get(timeout=None if longest is None else longest / 1000)
            while True:
                self.running, handled = self.running - 1, True
                then(ended)
                then, ended = self._ended.get_nowait()
        return handled


def side_by_side(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """The results in order. No call is still running when an exception is raised.

    Work that calls this again shares out its caller's threads, so that pools do not multiply.
    """
    todo, allowed = list(items), _allowance.threads
    width = min(len(todo), allowed)
    if width <= 1:
        return [work(item) for item in todo]

    waiting = enumerate(todo)
    ended: SimpleQueue[int] = SimpleQueue()
    results: dict[int, R] = {}
    errors: dict[int, BaseException] = {}

    def work_through() -> None:
        _allowance.threads = allowed // width
        for index, item in waiting:
            try:
                results[index] = work(item)
            except BaseException as error:
                errors[index] = error
            ended.put(index)
        _allowance.threads = allowed

    # The caller takes part, so the work ends even if no thread is free or can be started.
    with suppress(RuntimeError):
        for _ in range(width - 1):
            _assistants.submit(work_through)
    work_through()
    for _ in todo:
        ended.get()
    if errors:
        raise errors[min(errors)]
    return [results[index] for index in range(len(todo))]


def threads_allowed() -> int:
    """How many calls `side_by_side` would make at once, if this thread called it."""
    return _allowance.threads
