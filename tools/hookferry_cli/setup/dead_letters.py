"""Reads why the intake queue's dead letters were refused, and moves any dead letters back."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from hookferry.platform import aws, intake_queue
from hookferry.platform.grouping import chunks
from hookferry.platform.intake_queue import FIRST_ID, FIRST_SENT, REASON
from hookferry.platform.threads import side_by_side

_MOST_READ = 100
_PER_CALL = 10
_HIDDEN_SECONDS = 60

Message = dict[str, Any]


def reasons(queue_url: str, count: int) -> dict[str | None, list[str]]:
    """The first ids of some of the messages, by their reason. The messages stay in the queue."""
    seen = [one for some in _received(queue_url, min(count, _MOST_READ)) for one in some]
    by_reason = defaultdict(list)
    for message in seen:
        by_reason[_attribute(message, REASON)].append(_first_id(message))
    for some in chunks(seen, _PER_CALL):
        entries = [
            {"Id": one["MessageId"], "ReceiptHandle": one["ReceiptHandle"], "VisibilityTimeout": 0}
            for one in some
        ]
        aws.client("sqs").change_message_visibility_batch(QueueUrl=queue_url, Entries=entries)
    return by_reason


def move(source: str, target: str, count: int) -> tuple[int, int]:
    """How many were moved, and how many stay because their first id and time would not fit.

    A message is deleted only once its copy is queued, so an interruption loses none.
    """

    def move_one(message: Message) -> bool:
        system = dict(message["Attributes"])
        sent_at = system.pop("SentTimestamp")
        kept = {
            FIRST_ID: _first_id(message),
            FIRST_SENT: _attribute(message, FIRST_SENT) or sent_at,
        }
        # Not in a batch, which holds no more bytes than a single message may have.
        copy = intake_queue.with_attributes(message["Body"], kept)
        if copy["MessageAttributes"].keys() != kept.keys():
            return False
        aws.client("sqs").send_message(QueueUrl=target, **copy, **system)
        aws.client("sqs").delete_message(QueueUrl=source, ReceiptHandle=message["ReceiptHandle"])
        return True

    moved = [one for some in _received(source, count) for one in side_by_side(move_one, some)]
    return moved.count(True), moved.count(False)


def _received(queue_url: str, count: int) -> Iterator[list[Message]]:
    while count > 0:
        answer = aws.client("sqs").receive_message(
            QueueUrl=queue_url,
            MaxNumberOfMessages=min(count, _PER_CALL),
            WaitTimeSeconds=1,  # Without a wait, SQS asks only some of its servers.
            VisibilityTimeout=_HIDDEN_SECONDS,
            MessageSystemAttributeNames=["MessageGroupId", "SentTimestamp"],
            MessageAttributeNames=[REASON, FIRST_ID, FIRST_SENT],
        )
        if not (messages := answer.get("Messages")):
            return
        count -= len(messages)
        yield messages


def _first_id(message: Message) -> str:
    return _attribute(message, FIRST_ID) or str(message["MessageId"])


def _attribute(message: Message, name: str) -> str | None:
    value: str | None = message.get("MessageAttributes", {}).get(name, {}).get("StringValue")
    return value
