"""The heaviest batches that each worker can get: ten messages, on a cold start."""

import multiprocessing
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from typing import NamedTuple

from hookferry.deliveries.routing import LIGHT_BYTES, LIGHT_ENTRIES, LIGHT_TICKETS
from hookferry.platform.grouping import chunks
from tests.benchmarks import lone_worker
from tests.benchmarks.measuring import print_table
from tests.benchmarks.rig import on_stand_in

RECEIVER_MS = 2000
"""Long enough that all the requests are open together."""

KIB, MIB = 1024, 1024 * 1024
WORKERS = {"DeliveriesQueue": "delivery", "LightQueue": "lightdelivery"}


class Shape(NamedTuple):
    """What each message stands for."""

    queue: str
    data_bytes: int
    events: int
    webhooks: int
    least_sent: int
    settings: dict


def _light(events, least_sent):
    return Shape("LightQueue", LIGHT_BYTES // events, events, 1, least_sent, {})


SHAPES = {
    "250 of 256 KiB": Shape("DeliveriesQueue", 256 * KIB, 4, 7, 250, {}),
    "60 of 1 MiB": Shape("DeliveriesQueue", MIB, 1, 7, 60, {}),
    "10 backlogs of 1 MiB": Shape("DeliveriesQueue", MIB, 6, 1, 10, {"max_concurrency": 250}),
    "Small worker, 10 full messages": _light(LIGHT_TICKETS, least_sent=10 * LIGHT_TICKETS),
    "Small worker, 10 full turns": _light(LIGHT_ENTRIES, least_sent=100),
}
PROFILES = ("standard", "position")
"""The second respells its data, and all the others send it as the first does."""


def run(receiver):
    if sys.platform != "linux":
        print("The worst batch was not measured: its peak memory is read from /proc.\n")
        return {}
    rows, peaks = [], dict.fromkeys(WORKERS, 0)
    for (name, shape), profile in product(SHAPES.items(), PROFILES):
        peak, spent, attempts = _measure(receiver, profile, shape)
        delay = max(attempt.duration_ms for attempt in attempts) - RECEIVER_MS
        seconds = (f"{value:.1f}" for value in (spent.cpu, spent.wall, delay / 1000))
        rows.append([f"{name}, {profile}", peak, *seconds, len(attempts)])
        peaks[shape.queue] = max(peaks[shape.queue], peak)
    print_table(
        ["Worst batch", "Peak memory, MB", "CPU, s", "Invocation, s", "Longest delay, s", "Sent"],
        rows,
    )
    return {"worst_batch_mb": peaks["DeliveriesQueue"], "worst_light_batch_mb": peaks["LightQueue"]}


def _numbers(size):
    """The costliest data to respell for JavaScript, which also makes it three times as long."""
    return "[" + ",".join(f"{random.randrange(10, 99)}e19" for _ in range((size - 1) // 6)) + "]"


def _message(rig, receiver, profile, shape):
    """In a workspace of its own, because a webhook's window would spread its requests over time."""
    url = f"{receiver}/{RECEIVER_MS}/padded"
    workspace, *_ = rig.workspace(url, shape.webhooks, profile=profile, **shape.settings)
    events = [
        f'{{"workspace":"{workspace}","type":"a","data":{_numbers(shape.data_bytes)}}}'
        for _ in range(shape.events)
    ]
    for some in chunks(events, 3 * MIB // shape.data_bytes):
        rig.call("POST /v1/events/batch", rig.key, f'{{"events":[{",".join(some)}]}}')
    message = rig.take_messages()[0]
    if message.queue != shape.queue:  # The small worker has the first turn, and hands over.
        rig.worker([message])()
        (message,) = rig.take_messages()
    assert message.queue == shape.queue
    return str(message)


def _measure(receiver, profile, shape):
    with on_stand_in() as (rig, aws):
        messages = [_message(rig, receiver, profile, shape) for _ in range(10)]
        arguments = rig.template.functions[WORKERS[shape.queue]], messages
        # A process each, because a peak cannot be reset.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            measured = fresh.submit(lone_worker.invoke, *arguments, aws.partitions, aws.objects)
            attempts = measured.result().attempts
    assert sum(attempt.success for attempt in attempts) == len(attempts) >= shape.least_sent
    return measured.result()
