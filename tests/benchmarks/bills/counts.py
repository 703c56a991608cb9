"""What statistics and usage add to a month's bill, from two hours of the table's stream."""

import json
import random
import secrets
import time
from collections import Counter, defaultdict
from functools import cache
from itertools import accumulate

from hookferry.deliveries import log
from hookferry.deliveries.attempt import Attempt
from hookferry.destinations.reply import Reply
from hookferry.events import event_rows
from hookferry.events.event import Content, new_event
from hookferry.formats.envelopes import Envelope
from hookferry.insights import counting, counts
from hookferry.platform import ids, stream
from hookferry.platform.clock import DAY, HOUR, MINUTE, SECOND
from hookferry.platform.records import WorkspaceRef
from hookferry_cli.local.stream import record_of
from tests.benchmarks.bills import prices
from tests.benchmarks.bills.meter import CPU_SECONDS_A_CALL
from tests.benchmarks.bills.traffic import EVENTS_A_MONTH, shares
from tests.simulation.loop import START, Loop
from tests.simulation.stack import Stack
from tests.simulation.timing import Steady
from tests.support import billing

HOURS_A_MONTH = prices.SECONDS_A_MONTH // 3600
SHARDS = 64
"""Assumed. A usual month's 400 GB need 40 partitions, and the stream has a shard for each."""


@cache
def usd_per_million(webhooks, seed):
    """`webhooks` has each workspace's number of them, from the busiest on."""
    hour = _second_hour(webhooks, seed)
    cpu = hour["writes"] * _cpu_seconds_a_write() + hour["calls"] * CPU_SECONDS_A_CALL
    gb_seconds = (cpu * prices.MB_FOR_A_CORE + hour["MB milliseconds"] / SECOND) / 1024
    stored = hour["hour bytes"] * HOURS_A_MONTH + hour["day bytes"] * 400
    usd = (
        hour["write units"] * prices.WRITE_UNIT
        + hour["read units"] * prices.READ_UNIT
        + hour["invocations"] * prices.LAMBDA_REQUEST
        + gb_seconds * prices.LAMBDA_GB_SECOND
        + stored * (prices.TABLE_BYTE + prices.BACKUP_BYTE) / HOURS_A_MONTH
    )
    return usd * 1e6 / hour["deliveries"]


def _second_hour(webhooks, seed):
    """The real function and job, but that unpacking the records is left out, and timed apart."""
    loop, chance, seen = Loop(), random.Random(seed), Counter()
    stack = Stack(loop, chance, Steady(chance), None, note=lambda *_: seen.update(["calls"]))
    runtime, function = stack._runtime, stack.template.functions["counting"]
    window, real_invoke = function.streams[0].batching_seconds * SECOND, runtime.invoke

    def invoke(invoked, event):
        started_at = loop.now
        result = real_invoke(invoked, event)
        seen.update({"invocations": 1, "MB milliseconds": invoked.memory * (loop.now - started_at)})
        return result

    with stack.installed(config="") as patch:
        patch.setattr(runtime, "invoke", invoke)
        patch.setattr(stream, "received", lambda event: event["Records"])
        patch.setattr(counting, "_by_workspace", _sum_by_workspace)
        traffic = _Traffic(webhooks, chance)
        for at in range(START, START + 2 * HOUR + 6 * MINUTE, window):
            loop.sleep(at - loop.now)
            if at <= START + HOUR + 6 * MINUTE:
                seen.clear()
                stack.table.write_units = stack.table.read_units = 0
            for shard, writes in traffic.batches(at, window, seen).items():
                loop.start(invoke, function, {"shardId": f"shard-{shard}", "Records": writes})
            # A window in 15 minutes ends with a call of its own, which has no records.
            seen["invocations"] += SHARDS * window / (15 * MINUTE)
        loop.sleep(window)
        loop.raise_failures()
    assert stack.surprises == stack.strict_aws.refused == []
    seen.update({"write units": stack.table.write_units, "read units": stack.table.read_units})
    for key, item in stack.table.items.items():
        if key.pk.startswith("U#") and key.sk.endswith(ids.first_at(START + HOUR)):
            # A day's row is taken to be twice an hour's.
            seen.update(
                {"hour bytes": (size := billing.stored_bytes([item])), "day bytes": 2 * size}
            )
    return seen


def _sum_by_workspace(writes):
    found = defaultdict(list)
    for write in writes:
        found[write.after[0]].append(write.after[1])
    return {generation: counts.total(parts) for generation, parts in found.items()}


class _Traffic:
    """Zipf volumes, log-normal answers, and 2% of attempts that fail."""

    def __init__(self, webhooks, chance):
        self._chance, self._sequence = chance, 10**30
        self._weights = list(accumulate(shares(len(webhooks))))
        self._workspaces = [
            (secrets.token_urlsafe(9), [ids.new_tag() for _ in range(count)]) for count in webhooks
        ]

    def batches(self, at, window, seen):
        chance, hour, found = self._chance, counts.start_of(at, HOUR), defaultdict(list)
        events = round(EVENTS_A_MONTH * window / (HOURS_A_MONTH * HOUR))

        def write(shard, generation, counted):
            self._sequence += 1
            found[shard].append(stream.Write(self._sequence, at, None, (generation, counted)))
            seen["writes"] += 1

        for generation, tags in chance.choices(
            self._workspaces, cum_weights=self._weights, k=events
        ):
            write(chance.randrange(SHARDS), generation, counts.Counts(events={hour: 1}))
            for tag in tags:
                seen["deliveries"] += 1
                shard = (tag + chance.randrange(ids.SHARDS)) % SHARDS
                for success in [False, True] if chance.random() < 0.02 else [True]:
                    band = counts.band_of(chance.lognormvariate(5.3, 1.16))
                    count = counts.AttemptCount(hour, tag, success, band, 1)
                    write(shard, generation, counts.Counts(attempts=[count]))
        return found


@cache
def _cpu_seconds_a_write():
    """From the JSON that Lambda hands over to the batch's sums, for events of 2.5 KB."""
    workspace, records = WorkspaceRef("acme", "generation"), []
    for sequence in range(400):
        data = json.dumps(billing.varied_json(2500)).encode()
        event = new_event(None, Content(type="order.paid", data=data), DAY)
        changes = [event_rows.put(workspace, event), log.put_attempt(workspace, _attempt(event))]
        items = [change.actions[0]["Put"]["Item"] for change in changes]
        records += [record_of(sequence, event.accepted_at, None, item) for item in items]
    text, started = json.dumps({"Records": records}), time.process_time()
    counting._by_workspace(stream.received(json.loads(text)))
    return (time.process_time() - started) / len(records)


def _attempt(event):
    return Attempt(
        **dict.fromkeys(("id", "delivery_id"), event.stamp),
        event_id=event.id,
        event_type=event.content.type,
        number=1,
        trigger="event",
        success=True,
        sent_at=event.accepted_at,
        duration_ms=200,
        url="https://example.com/hook",
        request_headers={name: secrets.token_hex(20) for name in "abcdef"},
        envelope=Envelope(head=b"{", tail=b"}", javascript_json=False),
        reply=Reply(status_code=200),
        expires_at=event.expires_at,
    )
