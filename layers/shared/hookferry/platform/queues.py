"""The queues between our own functions. A message holds ids, never a payload."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Literal, NamedTuple

import msgspec

from hookferry.platform import aws, clock
from hookferry.platform.backoff import retry
from hookferry.platform.environment import environment
from hookferry.platform.grouping import chunks, grouped
from hookferry.platform.records import WorkspaceRef
from hookferry.platform.schedule import MAX_QUEUE_DELAY, Schedule
from hookferry.platform.telemetry import emit_metrics, logger
from hookferry.platform.threads import side_by_side

TICKETS_PER_MESSAGE = 25
PAYLOAD_BYTES_PER_MESSAGE = 1024 * 1024
BODY_BYTES_PER_MESSAGE = 25 * 256 * 1024
"""A worker holds each event's payload once, and again in each request."""

_MESSAGES_PER_CALL = 10
_SEND_TRIES = 2
_RECEIVES_UNTIL_AGELESS = 3

Queue = Literal["light", "probes", "deliveries", "retries", "jobs"]


class Ticket(NamedTuple):
    """Asks the worker for a delivery's first attempt."""

    event_id: str
    webhook_id: str
    delivery_id: str
    number: int | None = None
    """Set in the tickets that release 0.1 queued for later attempts."""


class Message(msgspec.Struct, frozen=True, omit_defaults=True):
    version: Literal[1]
    workspace: WorkspaceRef
    tickets: list[Ticket] = msgspec.field(default=[], name="orders")
    job_id: str | None = None
    backlog_tag: int | None = None
    """Asks the worker for a turn at the backlog of the webhook with this tag."""
    together: dict[str, int] = {}
    """By webhook id, how many tickets one call queued in all its messages, if more than one."""


class Wakeup(NamedTuple):
    """One thing to queue. Tickets that go the same way share a message."""

    queue: Queue
    workspace: WorkspaceRef
    subject: Ticket | str | int
    """A ticket, a job's id, or a backlog's tag."""
    delay_seconds: int = 0
    data_size: int = 0
    part: int = 0
    """Tickets of different parts never share a message."""
    together: int = 1
    """How many tickets are being queued for its webhook."""

    @classmethod
    def when_due(
        cls,
        schedule: Schedule | None,
        queue: Queue,
        workspace: WorkspaceRef,
        subject: str | int,
    ) -> "Wakeup | None":
        """None if the row has no work ahead, is being worked on, or is left to the scheduler."""
        now = clock.now()
        if not (schedule and schedule.wants_message and schedule.lease_until <= now):
            return None
        wait = min(max(schedule.due_at - now, 0), MAX_QUEUE_DELAY)
        return cls(queue, workspace, subject, math.ceil(wait / clock.SECOND))


class _RefusedError(Exception):
    """SQS took a call, but not all of its messages."""


def send(wakeups: Iterable[Wakeup]) -> set[Wakeup]:
    """Returns those that could not be queued."""
    by_queue = grouped(_packed(wakeups), lambda message: message[0].queue)
    batches = [batch for group in by_queue.values() for batch in chunks(group, _MESSAGES_PER_CALL)]
    unsent = side_by_side(_send_batch, batches)
    return {wakeup for batch in unsent for message in batch for wakeup in message}


def may_have_dead_tickets() -> bool:
    """Whether any message lies in the dead-letter queue of first attempts."""
    answer = aws.client("sqs").get_queue_attributes(
        QueueUrl=environment().deliveries_dead_letter_queue_url,
        AttributeNames=["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"],
    )
    return any(map(int, answer["Attributes"].values()))


def received(event: Mapping[str, Any]) -> dict[str, Message | None]:
    """A Lambda event's messages by id, with None for one that is not ours."""
    return {record["messageId"]: _decode(record) for record in records(event)}


def records(event: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Counts the messages that keep coming back, which SQS leaves out of a queue's age.

    They are counted as they arrive, so one that kills its function counts too.
    """
    found: list[dict[str, Any]] = event["Records"]
    receives = (one.get("attributes", {}).get("ApproximateReceiveCount", 1) for one in found)
    if failing := sum(int(count) >= _RECEIVES_UNTIL_AGELESS for count in receives):
        emit_metrics({"MessagesFailing": failing})
    return found


def batch_response(failed_ids: Iterable[str]) -> dict[str, Any]:
    """Tells Lambda which messages to hand out again, and in the end to the dead-letter queue."""
    return {"batchItemFailures": [{"itemIdentifier": id_} for id_ in sorted(set(failed_ids))]}


def _decode(record: Mapping[str, Any]) -> Message | None:
    try:
        return msgspec.json.decode(record["body"], type=Message)
    except msgspec.DecodeError:
        logger.error("Unreadable queue message", message_id=record["messageId"])
        return None


def _encode(wakeups: list[Wakeup]) -> str:
    workspace, subject = wakeups[0].workspace, wakeups[0].subject
    tickets = [wakeup.subject for wakeup in wakeups if isinstance(wakeup.subject, Ticket)]
    job_id = subject if isinstance(subject, str) else None
    backlog_tag = subject if isinstance(subject, int) else None
    together = {
        one.subject.webhook_id: one.together
        for one in wakeups
        if isinstance(one.subject, Ticket) and one.together > 1
    }
    message = Message(1, workspace, tickets, job_id, backlog_tag, together)
    return msgspec.json.encode(message).decode()


def _packed(wakeups: Iterable[Wakeup]) -> Iterator[list[Wakeup]]:
    """Fill messages, within the number of tickets and the payload bytes that one may stand for."""
    filling: dict[tuple[object, ...], tuple[list[Wakeup], dict[str, int]]] = {}
    for wakeup in wakeups:
        if not isinstance(wakeup.subject, Ticket):
            yield [wakeup]
            continue
        way = wakeup.queue, wakeup.workspace, wakeup.delay_seconds, wakeup.part
        message, sizes = filling.get(way, ([], {}))
        size = {wakeup.subject.event_id: wakeup.data_size}
        too_heavy = sum((sizes | size).values()) > PAYLOAD_BYTES_PER_MESSAGE
        too_heavy |= sum(one.data_size for one in (*message, wakeup)) > BODY_BYTES_PER_MESSAGE
        if message and (too_heavy or len(message) == TICKETS_PER_MESSAGE):
            yield message
            message, sizes = [], {}
        filling[way] = [*message, wakeup], sizes | size
    yield from (message for message, _ in filling.values())


def _send_batch(batch: list[list[Wakeup]]) -> list[list[Wakeup]]:
    queue, unsent = batch[0][0].queue, dict(enumerate(batch))

    def send_the_rest() -> None:
        nonlocal unsent
        entries = [
            {
                "Id": str(index),
                "MessageBody": _encode(message),
                "DelaySeconds": message[0].delay_seconds,
                # SQS fair queues: one workspace's messages do not delay the others'.
                "MessageGroupId": message[0].workspace.id,
            }
            for index, message in unsent.items()
        ]
        answer = aws.client("sqs").send_message_batch(QueueUrl=_url(queue), Entries=entries)
        unsent = {int(one["Id"]): batch[int(one["Id"])] for one in answer.get("Failed", [])}
        if unsent:
            raise _RefusedError

    try:
        with suppress(_RefusedError):
            retry(send_the_rest, tries=_SEND_TRIES, on=_RefusedError)
        if unsent:
            logger.error("SQS refused messages", queue=queue, count=len(unsent))
    except aws.AWS_ERRORS:
        logger.exception("Could not queue messages", queue=queue)
    return list(unsent.values())


def _url(queue: Queue) -> str:
    return str(getattr(environment(), f"{queue}_queue_url"))
