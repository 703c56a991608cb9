"""Timing, and how figures are reported."""

import os
import statistics
import time
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Spent:
    wall: float
    cpu: float


@dataclass(frozen=True)
class Samples:
    values: list[float]

    @property
    def median(self):
        return statistics.median(self.values)

    def __format__(self, spec):
        low, _, high = statistics.quantiles(self.values, method="inclusive")
        return f"{self.median:{spec}} ({low:{spec}} to {high:{spec}})"


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return Spent(time.perf_counter() - wall, time.process_time() - cpu)


def in_turns(rounds, *contenders):
    """Samples of each contender, taken in turns so that a noisy moment hits all of them."""
    rows = [[contender() for contender in contenders] for _ in range(rounds + 1)]
    return [Samples(list(column)) for column in zip(*rows[1:], strict=True)]  # The first warms up.


@contextmanager
def on_one_core():
    """Threads started from here on share one core, where the system can arrange that."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


def verdict(holds):
    return "holds" if holds else "MISSED"


def print_table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    print(
        "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines),
        end="\n\n",
        flush=True,
    )
