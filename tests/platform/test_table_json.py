"""The functions' client for the table says and hears what a stock one does."""

import boto3
import pytest
from botocore.exceptions import ClientError

from hookferry.platform import aws, table, table_json

KEY = {"pk": {"S": "é😀"}, "sk": {"S": "#"}}
ITEM = KEY | {
    "p": {"B": bytes(range(256))},
    "B": {"S": "AAAA"},
    "BS": {"BS": [b"\0\xff"]},
    "later": {"M": {"B": {"L": [{"B": b"\xfe"}, {"N": "1.5"}, {"NULL": True}, {"BOOL": False}]}}},
}


@pytest.fixture
def clients(world):
    """Of a session of their own, so that they call over a socket and skip no step."""
    session = boto3.Session()
    ours = session.client("dynamodb", config=aws._CONFIG)
    table_json.install(ours)
    return ours, session.client("dynamodb")


def test_each_reads_what_the_other_wrote(clients):
    name = table.name()
    for writer, reader in (clients, clients[::-1]):
        writer.put_item(TableName=name, Item=ITEM)
        assert reader.get_item(TableName=name, Key=KEY)["Item"] == ITEM
        writer.batch_write_item(RequestItems={name: [{"DeleteRequest": {"Key": KEY}}]})
        assert "Item" not in reader.get_item(TableName=name, Key=KEY)
        writer.batch_write_item(RequestItems={name: [{"PutRequest": {"Item": ITEM}}]})
        answer = reader.batch_get_item(RequestItems={name: {"Keys": [KEY]}})
        assert answer["Responses"] == {name: [ITEM]}


def test_a_refusal_keeps_its_code(clients):
    with pytest.raises(ClientError, match="ConditionalCheckFailedException"):
        clients[0].put_item(
            TableName=table.name(), Item=ITEM, ConditionExpression="attribute_exists(pk)"
        )
