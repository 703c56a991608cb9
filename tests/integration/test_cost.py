"""What the table's layout costs, counted from the real calls by DynamoDB's billing rules."""

import math
import random
import string
import uuid

import pytest

from tests.support.formats import PROFILES

RESPONSE_HEADERS = {
    "Content-Type": "application/json; charset=utf-8",
    "X-Request-Id": "0f8fad5b-d9cb-469f-a165-70867728950e",
    "Strict-Transport-Security": "max-age=31536000; includeSubDomains",
    "Cache-Control": "no-store",
}


def item_bytes(item):
    def size(kind, value):
        return len(value) // 2 + 2 if kind == "N" else len(value.encode() if kind == "S" else value)

    return sum(len(name) + size(*next(iter(value.items()))) for name, value in item.items())


def write_units(item):
    """A unit per started KB, and one more for each index that the item enters."""
    return math.ceil(item_bytes(item) / 1024) + ("vp" in item) + ("dp" in item)


def varied_json(size):
    chance, data = random.Random(1), {}
    while len(str(data)) < size + len(data) * 2:
        key = "".join(chance.choices(string.ascii_lowercase, k=8))
        text = "".join(chance.choices(string.ascii_lowercase + " ", k=24))
        data[key] = chance.choice(
            [text, chance.randrange(10**9), str(uuid.UUID(int=chance.getrandbits(128)))]
        )
    return data


@pytest.mark.parametrize("profile", PROFILES)
def test_a_first_try_delivery_of_1_kb_costs_three_write_units(acme, receivers, aws_calls, profile):
    acme.webhook(receivers((200, b'{"received":true}', RESPONSE_HEADERS)), profile=profile)
    before = acme.world.table()
    aws_calls.made.clear()

    acme.deliver(varied_json(1024), id=str(uuid.uuid4()))

    written = {item["pk"]["S"][0]: item for item in acme.world.table() if item not in before}
    assert {kind: write_units(item) for kind, item in written.items()} == {"E": 2, "L": 1}
    assert [call.operation for call in aws_calls.made] == [
        *("Query", "PutItem", "SendMessageBatch"),
        *("BatchGetItem", "BatchWriteItem"),
    ]
