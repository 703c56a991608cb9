"""Conditional writes. A row is written only over the revision that its writer read."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar

from botocore.exceptions import ClientError

from hookferry.core import clock
from hookferry.core.records import Record, Versioned
from hookferry.store import table
from hookferry.store.items import Item, Place, seconds, to_item

_ABSENT = "attribute_not_exists(pk)"
_EXPIRED = "#ttl <= :now"
_AS_READ = "r = :read"
# The SDK repeats a call whose answer was lost. Finding our own write is then no conflict.
_OUR_OWN_WRITE = "r = :new"

_PASSING_REASONS = frozenset(
    {"None", "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded"}
)
_WRITE_TRIES = 6
_CONFLICT_TRIES = 20

V = TypeVar("V", bound=Versioned)
R = TypeVar("R", bound=Record, covariant=True)
T = TypeVar("T")
P = ParamSpec("P")


class ConflictError(Exception):
    """A row was not as its writer had read it, so nothing was written."""


@dataclass(frozen=True)
class Change(Generic[R]):
    record: R
    """As it will be stored."""
    request: Item


def put(record: V, place: Place) -> Change[V]:
    """Write over the record's revision, or insert it if it has none."""
    stored = record.but(revision=secrets.token_urlsafe(6))
    new = {"S": stored.revision}
    request: Item = {"Item": to_item(stored, place) | {"r": new}}
    if record.revision:
        request["ConditionExpression"] = f"{_AS_READ} OR {_OUR_OWN_WRITE}"
        request["ExpressionAttributeValues"] = {":read": {"S": record.revision}, ":new": new}
    else:
        request["ConditionExpression"] = f"{_ABSENT} OR {_EXPIRED} OR {_OUR_OWN_WRITE}"
        request["ExpressionAttributeNames"] = {"#ttl": "ttl"}
        request["ExpressionAttributeValues"] = {":now": seconds(clock.now()), ":new": new}
    return Change(stored, request)


def put_item(record: Record, place: Place, *, overwrite: bool) -> Change[Record]:
    """Write a record that has no revisions, as part of a transaction."""
    condition = {} if overwrite else {"ConditionExpression": _ABSENT}
    return Change(record, {"Item": to_item(record, place), **condition})


def commit(first: Change[R], *others: Change[Any]) -> R:
    """Make all the changes or none, and return the first one's record. Raises ConflictError."""
    requests = [{"TableName": table.name(), **change.request} for change in (first, *others)]
    for _ in table.tries(_WRITE_TRIES):
        try:
            if others:
                table.client().transact_write_items(TransactItems=[{"Put": r} for r in requests])
            else:
                table.client().put_item(**requests[0])
            break
        except ClientError as error:
            _raise_unless_passing(error)
    return first.record


def until_no_conflict(step: Callable[P, T]) -> Callable[P, T]:
    """Run a function that reads, decides and commits again when another writer came between."""

    @wraps(step)
    def retrying(*args: P.args, **kwargs: P.kwargs) -> T:
        attempts = table.tries(_CONFLICT_TRIES)
        while True:
            next(attempts)
            try:
                return step(*args, **kwargs)
            except ConflictError:
                continue

    return retrying


def _raise_unless_passing(error: ClientError) -> None:
    """The SDK retries neither a clash with a transaction nor a throttled one."""
    code = error.response["Error"]["Code"]
    reasons = {reason.get("Code") for reason in error.response.get("CancellationReasons", [])}
    if code == "ConditionalCheckFailedException" or "ConditionalCheckFailed" in reasons:
        raise ConflictError from error
    clashed = code in ("TransactionConflictException", "TransactionInProgressException")
    if not (clashed or (reasons and reasons <= _PASSING_REASONS)):
        raise error
