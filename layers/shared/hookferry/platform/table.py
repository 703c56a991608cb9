"""Reads and unconditional writes. Every read of the table itself is consistent."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

from hookferry.platform import aws
from hookferry.platform.backoff import retry
from hookferry.platform.environment import environment
from hookferry.platform.grouping import chunks
from hookferry.platform.items import Item, live, readable
from hookferry.platform.records import Key, Record
from hookferry.platform.threads import side_by_side

KEYS_PER_READ = 100
_ITEMS_PER_WRITE = 25
_BATCH_TRIES = 8

R = TypeVar("R", bound=Record)


class BusyError(Exception):
    """The table kept putting a call off. Trying again later is safe."""


FAILURES = (*aws.AWS_ERRORS, BusyError)
"""What any call to AWS may raise through no fault of its caller."""


def client() -> Any:
    return aws.client("dynamodb")


def name() -> str:
    return environment().table_name


def has_refused_an_item(error: Exception) -> bool:
    """One item that the table refuses fails its whole batch, and trying again cannot help."""
    return aws.code_of(error) == "ValidationException"


def get_item(key: Key) -> Item | None:
    answer = client().get_item(TableName=name(), Key=key.attributes(), ConsistentRead=True)
    item: Item | None = answer.get("Item")
    return item


def get(key: Key, model: type[R]) -> R | None:
    return live(get_item(key), model)


def get_items(keys: Iterable[Key]) -> dict[Key, Item]:
    batches = side_by_side(_read_batch, chunks(list(dict.fromkeys(keys)), KEYS_PER_READ))
    return {Key.of(item): item for batch in batches for item in batch}


def get_all(keys: list[Key], model: type[R]) -> list[R]:
    """The live records among the keys, in the keys' order."""
    items = get_items(keys)
    return [record for key in keys if (record := readable(items.get(key), model))]


def put_items(items: Iterable[Item]) -> None:
    # DynamoDB refuses a batch that names a key twice.
    unique = {Key.of(item): item for item in items}
    _write([{"PutRequest": {"Item": item}} for item in unique.values()])


def delete_items(keys: Iterable[Key]) -> None:
    _write([{"DeleteRequest": {"Key": key.attributes()}} for key in dict.fromkeys(keys)])


def query(**request: Any) -> tuple[list[Item], Item | None]:
    """One page, and the key to go on from."""
    answer = client().query(TableName=name(), ConsistentRead="IndexName" not in request, **request)
    return answer["Items"], answer.get("LastEvaluatedKey")


def query_pages(**request: Any) -> Iterator[list[Item]]:
    while True:
        items, last_key = query(**request)
        yield items
        if last_key is None:
            return
        request["ExclusiveStartKey"] = last_key


def query_all(**request: Any) -> Iterator[Item]:
    return chain.from_iterable(query_pages(**request))


def partition(pk: str) -> Iterator[Item]:
    return query_all(
        KeyConditionExpression="pk = :pk", ExpressionAttributeValues={":pk": {"S": pk}}
    )


def keys_in(pk: str) -> Iterator[Key]:
    return map(Key.of, partition(pk))


def records_in(pk: str, model: type[R]) -> Iterator[R]:
    """The partition's live records. An unreadable one is left out."""
    return filter(None, (readable(item, model) for item in partition(pk)))


def between(pk: str, low: str, high: str) -> Item:
    """The part of a query that asks for the rows from one sort key to another, both included."""
    return {
        "KeyConditionExpression": "pk = :pk AND sk BETWEEN :low AND :high",
        "ExpressionAttributeValues": {":pk": {"S": pk}, ":low": {"S": low}, ":high": {"S": high}},
    }


def _read_batch(keys: list[Key]) -> list[Item]:
    request = {"Keys": [key.attributes() for key in keys], "ConsistentRead": True}
    answers = _until_processed(client().batch_get_item, request, "UnprocessedKeys")
    return [item for answer in answers for item in answer["Responses"].get(name(), [])]


def _write(requests: list[Item]) -> None:
    side_by_side(
        lambda batch: _until_processed(client().batch_write_item, batch, "UnprocessedItems"),
        chunks(requests, _ITEMS_PER_WRITE),
    )


def _until_processed(call: Callable[..., Item], request: object, remainder: str) -> list[Item]:
    """Repeat a batch until all is done. A try that makes progress does not count as failed."""
    answers: list[Item] = []
    pending = {name(): request}

    def get_some_done() -> Item:
        answer: Item = call(RequestItems=pending)
        if _size(answer.get(remainder, {})) == _size(pending):
            raise BusyError("the table processed nothing of a batch")
        return answer

    while _size(pending):
        answers.append(retry(get_some_done, tries=_BATCH_TRIES, on=BusyError))
        pending = answers[-1].get(remainder, {})
    return answers


def _size(request_items: Item) -> int:
    request = request_items.get(name(), [])
    return len(request["Keys"] if isinstance(request, dict) else request)
