"""Counters that all running functions share."""

from hookferry.platform import clock, table
from hookferry.platform.items import FORMAT_VERSION, seconds
from hookferry.platform.records import Key, WorkspaceRef

PREFIX = "N#"
_KEPT_AFTER_USE = clock.HOUR


def count(workspace: WorkspaceRef, name: str, amount: int, window: int) -> int:
    """Add to the current window's count, and return it."""
    start = clock.now() // window * window
    key = Key(f"{PREFIX}{workspace.generation}#{name}", str(start))
    return add(key, amount, expires_at=start + window + _KEPT_AFTER_USE)


def add(key: Key, amount: int, *, expires_at: int) -> int:
    """Returns the new count. A call that the SDK repeats may add twice."""
    answer = table.client().update_item(
        TableName=table.name(),
        Key=key.attributes(),
        UpdateExpression="ADD asked :amount SET v = :version, #ttl = :ttl",
        ExpressionAttributeNames={"#ttl": "ttl"},
        ExpressionAttributeValues={
            ":amount": {"N": str(amount)},
            ":version": {"N": str(FORMAT_VERSION)},
            ":ttl": seconds(expires_at),
        },
        ReturnValues="ALL_NEW",
    )
    return int(answer["Attributes"]["asked"]["N"])
