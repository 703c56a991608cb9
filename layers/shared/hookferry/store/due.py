"""The due index: every chain and job that has work ahead of it, by when to look at it."""

from collections.abc import Iterator

from hookferry.core.deliveries import Chain
from hookferry.core.jobs import Job
from hookferry.store import changes, jobs, log, table
from hookferry.store.items import DUE_INDEX, Key, unpack

_PAGE_SIZE = 100


def pages(shard: int, now: int) -> Iterator[list[Chain | Job]]:
    """The shard's rows whose time to be looked at has come, longest waiting first."""
    request = {
        "IndexName": DUE_INDEX,
        "KeyConditionExpression": "dp = :shard AND ds <= :now",
        "ExpressionAttributeValues": {":shard": {"N": str(shard)}, ":now": {"N": str(now)}},
        "Limit": _PAGE_SIZE,
    }
    while True:
        entries, last_key = table.query(**request)
        # The index may lag, so the rows themselves decide.
        items = table.get_items(map(Key.of, entries)).items()
        rows: list[Chain | Job] = [
            unpack(item, Job) if key.pk.startswith(jobs.PREFIX) else unpack(item, Chain)
            for key, item in items
        ]
        yield [row for row in rows if row.schedule and row.schedule.check_at <= now]
        if last_key is None:
            return
        request["ExclusiveStartKey"] = last_key


def put(row: Chain | Job) -> changes.Change[Chain | Job]:
    return jobs.put(row) if isinstance(row, Job) else log.put_chain(row)
