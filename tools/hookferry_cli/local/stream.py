"""Lambda's reader of the table's stream: filter the records, and invoke with a batch of them."""

import itertools
import json
from base64 import b64encode
from typing import Any

from hookferry.platform import clock
from hookferry.platform.grouping import chunks
from hookferry.platform.items import Item
from hookferry.platform.records import Key
from hookferry_cli.local.cloud import Moto
from hookferry_cli.local.drivers import Driver
from hookferry_cli.local.template import Function, StreamTrigger

Record = dict[str, Any]


class StreamReader:
    def __init__(
        self, moto: Moto, function: Function, trigger: StreamTrigger, driver: Driver
    ) -> None:
        self._moto, self._function, self._trigger, self._driver = moto, function, trigger, driver
        self._sequence = itertools.count(1)
        self._batches: list[list[Record]] = []

    def poll(self) -> None:
        """Handle all that is new. A batch that raises FunctionError is first in the next poll."""
        writes = self._moto.take_writes(self._trigger.table)
        records = [record_of(next(self._sequence), *write) for write in writes]
        wanted = [record for record in records if passes(self._trigger, record)]
        self._batches += chunks(wanted, self._trigger.batch_size)
        while self._batches:
            self._driver.invoke(self._function, event_of(self._trigger, "local", self._batches[0]))
            del self._batches[0]


def record_of(sequence: int, at: int, before: Item | None, after: Item | None) -> Record:
    images = {"OldImage": before, "NewImage": after}
    return {
        "eventName": "REMOVE" if after is None else "INSERT" if before is None else "MODIFY",
        "dynamodb": {
            "Keys": Key.of(after or before or {}).attributes(),
            "ApproximateCreationDateTime": at // clock.SECOND,
            "SequenceNumber": str(sequence),
            **{name: _image(item) for name, item in images.items() if item},
        },
    }


def passes(trigger: StreamTrigger, record: Record) -> bool:
    return any(_fits(json.loads(pattern), record) for pattern in trigger.patterns)


def event_of(trigger: StreamTrigger, shard_id: str, records: list[Record]) -> dict[str, Any]:
    of_window = {"shardId": shard_id, "state": {}} if trigger.has_tumbling_window else {}
    return {"Records": records, **of_window}


def _image(item: Item) -> Item:
    return {
        name: {"B": b64encode(value["B"]).decode()} if "B" in value else value
        for name, value in item.items()
    }


def _fits(pattern: Any, value: Any) -> bool:
    """Of Lambda's filter rules, this knows those that the template uses: equality and `prefix`."""
    if isinstance(pattern, dict):
        return all(name in value and _fits(rules, value[name]) for name, rules in pattern.items())
    return any(
        value.startswith(rule["prefix"]) if isinstance(rule, dict) else value == rule
        for rule in pattern
    )
