"""The intake queue's messages, which others write, and its dead letters."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from hookferry.platform import aws, clock, ids, queues
from hookferry.platform.environment import environment

REASON = "hookferry-reason"
FIRST_ID = "hookferry-first-id"
"""A copy of a message has a new id. This attribute keeps the one that its event may have taken."""
FIRST_SENT = "hookferry-first-sent"
"""Likewise for its time, which tells its workspace from a later one with the same id."""

_MOST_BYTES = 1024 * 1024
"""Of a message's body and attributes together."""
_LONGEST_REASON = 1000
_REFUSED_BY_SQS = re.compile("[^\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class IntakeMessage(NamedTuple):
    id: str
    first_id: str
    body: str
    first_sent_at: int


def received(event: Mapping[str, Any]) -> list[IntakeMessage]:
    return [
        IntakeMessage(record["messageId"], _first_id(record), record["body"], _sent_at(record))
        for record in queues.records(event)
    ]


def dead_letter(message: IntakeMessage, reason: str) -> None:
    shown = _REFUSED_BY_SQS.sub("\ufffd", reason[:_LONGEST_REASON])
    kept = {FIRST_ID: message.first_id, FIRST_SENT: str(message.first_sent_at)}
    aws.client("sqs").send_message(
        QueueUrl=environment().intake_dead_letter_queue_url,
        **with_attributes(message.body, kept | {REASON: shown}),
    )


def with_attributes(body: str, attributes: Mapping[str, str]) -> dict[str, Any]:
    """A message to send. An attribute that a very large body leaves no room for is left out."""
    room, fitting = _MOST_BYTES - len(body.encode()), {}
    for name, value in attributes.items():
        if (size := len(f"{name}String{value}".encode())) <= room:
            room -= size
            fitting[name] = {"DataType": "String", "StringValue": value}
    return {"MessageBody": body, "MessageAttributes": fitting}


def _first_id(record: Mapping[str, Any]) -> str:
    """Any sender can set the attribute, and no route could reach an event with an unsound id."""
    given = _attribute(record, FIRST_ID)
    return str(given if re.fullmatch(ids.GIVEN_PATTERN, given) else record["messageId"])


def _sent_at(record: Mapping[str, Any]) -> int:
    if re.fullmatch("[0-9]{1,15}", given := _attribute(record, FIRST_SENT)):
        return int(given)
    return int(record.get("attributes", {}).get("SentTimestamp", clock.now()))


def _attribute(record: Mapping[str, Any], name: str) -> str:
    return str(record.get("messageAttributes", {}).get(name, {}).get("stringValue") or "")
