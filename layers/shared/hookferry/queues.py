"""The only code that knows SQS. A message holds ids, never a payload."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from hookferry import aws, settings
from hookferry.core import clock
from hookferry.core.deliveries import Chain
from hookferry.core.jobs import Job
from hookferry.core.schedule import MAX_QUEUE_DELAY, Schedule
from hookferry.core.workspaces import WorkspaceRef
from hookferry.telemetry import logger
from hookferry.threads import chunks, side_by_side

ORDERS_PER_MESSAGE = 25
PAYLOAD_BYTES_PER_MESSAGE = 1024 * 1024

_MESSAGES_PER_CALL = 10
_SEND_TRIES = 2

Queue = Literal["deliveries", "retries", "jobs"]


class Order(msgspec.Struct, frozen=True, array_like=True):
    """Asks the worker for one attempt."""

    event_id: str
    webhook_id: str
    delivery_id: str
    number: int | None = None
    """The attempt's number in its chain, or None for a first attempt, which has no chain."""


class Message(msgspec.Struct, frozen=True, omit_defaults=True):
    version: Literal[1]
    workspace: WorkspaceRef
    orders: list[Order] = []
    job_id: str | None = None


@dataclass(frozen=True)
class Parcel:
    """An order, and how to queue it."""

    queue: Queue
    workspace: WorkspaceRef
    order: Order
    data_size: int
    delay_seconds: int = 0


@dataclass(frozen=True)
class Received:
    """One record of a Lambda event. `message` is None if it is not one of ours."""

    id: str
    message: Message | None
    from_retries: bool


@dataclass(frozen=True)
class _Outgoing:
    queue: Queue
    message: Message
    delay_seconds: int


def send_orders(parcels: Iterable[Parcel]) -> set[Order]:
    """Pack and queue the orders. Returns those that could not be queued."""
    groups: dict[tuple[Queue, WorkspaceRef, int], list[Parcel]] = defaultdict(list)
    for parcel in parcels:
        groups[parcel.queue, parcel.workspace, parcel.delay_seconds].append(parcel)
    unsent = _send(
        _Outgoing(queue, Message(1, workspace, orders), delay_seconds)
        for (queue, workspace, delay_seconds), group in groups.items()
        for orders in _packed(group)
    )
    return {order for outgoing in unsent for order in outgoing.message.orders}


def wake(rows: Iterable[Chain | Job], chain_queue: Queue = "retries") -> None:
    """Queue the stored rows that are due soon. The scheduler finds any that this misses."""
    parcels, jobs = [], []
    now = clock.now()
    for row in rows:
        if not (row.schedule and row.schedule.wants_message):
            continue
        delay = _delay_seconds(row.schedule, now)
        if isinstance(row, Job):
            jobs.append(_Outgoing("jobs", Message(1, row.workspace, job_id=row.id), delay))
        else:
            order = Order(row.event_id, row.webhook_id, row.id, row.next_number)
            parcels.append(Parcel(chain_queue, row.workspace, order, row.data_size, delay))
    send_orders(parcels)
    _send(jobs)


def received(event: Mapping[str, Any]) -> list[Received]:
    retries_name = _url("retries").rpartition("/")[2]
    return [
        Received(
            record["messageId"],
            _decode(record),
            from_retries=record["eventSourceARN"].endswith(f":{retries_name}"),
        )
        for record in event["Records"]
    ]


def batch_response(failed_ids: Iterable[str]) -> dict[str, Any]:
    """Tells Lambda which messages to hand out again, and in the end to the dead-letter queue."""
    return {"batchItemFailures": [{"itemIdentifier": id_} for id_ in sorted(set(failed_ids))]}


def _decode(record: Mapping[str, Any]) -> Message | None:
    try:
        return msgspec.json.decode(record["body"], type=Message)
    except msgspec.DecodeError:
        logger.error("Unreadable queue message", message_id=record["messageId"])
        return None


def _delay_seconds(schedule: Schedule, now: int) -> int:
    return math.ceil(min(max(schedule.due_at - now, 0), MAX_QUEUE_DELAY) / clock.SECOND)


def _packed(parcels: list[Parcel]) -> Iterator[list[Order]]:
    """Fill messages, within the number of orders and the payload bytes that one may stand for."""
    orders: list[Order] = []
    sizes: dict[str, int] = {}
    for parcel in parcels:
        size = {parcel.order.event_id: parcel.data_size}
        too_heavy = sum((sizes | size).values()) > PAYLOAD_BYTES_PER_MESSAGE
        if orders and (too_heavy or len(orders) == ORDERS_PER_MESSAGE):
            yield orders
            orders, sizes = [], {}
        orders.append(parcel.order)
        sizes |= size
    yield orders


def _send(messages: Iterable[_Outgoing]) -> list[_Outgoing]:
    by_queue: dict[Queue, list[_Outgoing]] = defaultdict(list)
    for outgoing in messages:
        by_queue[outgoing.queue].append(outgoing)
    batches = [batch for group in by_queue.values() for batch in chunks(group, _MESSAGES_PER_CALL)]
    return [outgoing for unsent in side_by_side(_send_batch, batches) for outgoing in unsent]


def _send_batch(batch: list[_Outgoing]) -> list[_Outgoing]:
    queue = batch[0].queue
    for _ in range(_SEND_TRIES):
        entries = [
            {
                "Id": str(index),
                "MessageBody": msgspec.json.encode(outgoing.message).decode(),
                "DelaySeconds": outgoing.delay_seconds,
                # SQS fair queues: one workspace's backlog does not delay the others.
                "MessageGroupId": outgoing.message.workspace.id,
            }
            for index, outgoing in enumerate(batch)
        ]
        try:
            answer = aws.client("sqs").send_message_batch(QueueUrl=_url(queue), Entries=entries)
        except aws.AWS_ERRORS:
            logger.exception("Could not queue messages", queue=queue)
            return batch
        batch = [batch[int(failure["Id"])] for failure in answer.get("Failed", [])]
        if not batch:
            return []
    logger.error("SQS refused messages", queue=queue, count=len(batch))
    return batch


def _url(queue: Queue) -> str:
    environment = settings.environment()
    return {
        "deliveries": environment.deliveries_queue_url,
        "retries": environment.retries_queue_url,
        "jobs": environment.jobs_queue_url,
    }[queue]
