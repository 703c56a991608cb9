"""Answers AWS calls at botocore's transport, after a fixed latency.

A backlog on moto would measure moto. This keeps only what the happy path reads back, and checks no
condition. Everything above the transport, boto3 included, is real.
"""

# ruff: noqa: N802, N803 - the operations and their parameters have AWS's names
import json
import time
from collections import defaultdict
from contextlib import contextmanager
from unittest import mock

from botocore.awsrequest import AWSResponse
from botocore.httpsession import URLLib3Session

OPERATOR_KEY = "k" * 48


class StandIn:
    def __init__(self):
        self.latency = 0.005
        self.partitions = defaultdict(dict)
        self.messages = []
        self.calls = []
        """(operation, start, end)"""

    def send(self, request):
        started = time.perf_counter()
        operation = request.headers["X-Amz-Target"].decode().partition(".")[2]
        time.sleep(self.latency)
        answer = AWSResponse(request.url, 200, {}, None)
        answer._content = json.dumps(
            getattr(self, operation)(**json.loads(request.body)) or {}
        ).encode()
        self.calls.append((operation, started, time.perf_counter()))
        return answer

    def _find(self, key):
        return self.partitions[key["pk"]["S"]].get(key["sk"]["S"])

    def GetItem(self, Key, **_):
        return self._find(Key) and {"Item": self._find(Key)}

    def PutItem(self, Item, **_):
        self.partitions[Item["pk"]["S"]][Item["sk"]["S"]] = Item

    def Query(self, ExpressionAttributeValues, **_):
        partition = self.partitions[ExpressionAttributeValues[":pk"]["S"]]
        return {"Items": [partition[key] for key in sorted(partition)]}

    def BatchGetItem(self, RequestItems):
        found = {
            name: list(filter(None, map(self._find, asked["Keys"])))
            for name, asked in RequestItems.items()
        }
        return {"Responses": found}

    def BatchWriteItem(self, RequestItems):
        for write in RequestItems["Table"]:
            self.PutItem(**write["PutRequest"])

    def TransactWriteItems(self, TransactItems, **_):
        for write in TransactItems:
            self.PutItem(**write["Put"])

    def SendMessageBatch(self, Entries, **_):
        self.messages += [entry["MessageBody"] for entry in Entries]

    def GetSecretValue(self, **_):
        return {"SecretString": json.dumps({"key": OPERATOR_KEY, "current": "key"})}


@contextmanager
def standing_in():
    stand_in = StandIn()
    with mock.patch.object(URLLib3Session, "send", lambda _, request: stand_in.send(request)):
        yield stand_in
