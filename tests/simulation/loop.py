"""Threads that take turns on a simulated clock, so that a seed fixes every interleaving."""

import heapq
import itertools
import threading
from concurrent.futures import Future

START = 1_800_000_000_000


class Task(Future):
    def __init__(self, number, invocation, work=None):
        super().__init__()
        self.number, self.invocation = number, invocation
        self.unstarted_work = work
        self.waiter = None
        self.turn = threading.Semaphore(0)


class Loop:
    """One task runs at a time, until it sleeps or waits. Times are milliseconds."""

    def __init__(self):
        self.now = START
        self._numbers = itertools.count()
        self._sleepers = []
        self._actors = []
        self.task = Task(next(self._numbers), None)

    @property
    def next_wake(self):
        """When another task goes on, or None if there is none."""
        return self._sleepers[0][0] if self._sleepers else None

    def start(self, work, *args, delay=0):
        """Start an actor: a task that belongs to no invocation and must not fail."""
        self._actors.append(self._spawn(None, lambda: work(*args), delay))

    def raise_failures(self):
        for actor in self._actors:
            actor.result()

    def submit(self, work, *args):
        """Start a thread of the running invocation."""
        return self._spawn(self.task.invocation, lambda: work(*args), 0)

    def sleep(self, duration):
        self._wake(self.task, duration)
        self._block()

    def wait_for_any(self, tasks):
        """Like `concurrent.futures.wait`, but in an order that does not depend on addresses."""
        tasks = sorted(tasks, key=lambda task: task.number)
        if not any(task.done() for task in tasks):
            for task in tasks:
                task.waiter = (self.task, tasks)
            self._block()
        return [t for t in tasks if t.done()], [t for t in tasks if not t.done()]

    def _spawn(self, invocation, work, delay):
        task = Task(next(self._numbers), invocation, work)
        self._wake(task, delay)
        return task

    def _wake(self, task, delay):
        heapq.heappush(self._sleepers, (self.now + round(delay), next(self._numbers), task))

    def _block(self):
        task = self.task
        self._hand_over()
        task.turn.acquire()

    def _hand_over(self):
        if self.task.invocation:
            self.task.invocation.suspend()
        self.now, _, task = heapq.heappop(self._sleepers)
        self.task = task
        if task.invocation:
            task.invocation.resume()
        if work := task.unstarted_work:
            task.unstarted_work = None
            threading.Thread(target=self._run, args=(task, work), daemon=True).start()
        else:
            task.turn.release()

    def _run(self, task, work):
        try:
            task.set_result(work())
        except BaseException as error:
            task.set_exception(error)
        if task.waiter:
            waiter, awaited = task.waiter
            for other in awaited:
                other.waiter = None
            self._wake(waiter, 0)
        self._hand_over()


class Pool:
    """Stands in for a `ThreadPoolExecutor`."""

    def __init__(self, loop):
        self._loop, self._running = loop, []

    def submit(self, work, *args):
        self._running.append(self._loop.submit(work, *args))
        return self._running[-1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        while self._running:
            _, self._running = self._loop.wait_for_any(self._running)
