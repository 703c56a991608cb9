"""A dump: all that a stack has stored, as JSON. Its keys and tokens open nothing else."""

import base64
import json
import time
from pathlib import Path

import boto3

from hookferry_cli.local.stack import forget_cached_state
from tests.support.token_server import as_json
from tests.support.world import DAY, MINUTE

FOLDER = Path(__file__).parent / "recorded"
QUEUES = ("Deliveries", "Retries", "Jobs")
TOKEN_PATH = "/token"

_TOKEN = as_json(200, access_token="token", token_type="Bearer")


def take(world):
    """Empties the queues."""
    secret = boto3.client("secretsmanager").get_secret_value(SecretId="MasterKey")
    messages = {queue: world.take_messages(queue) for queue in QUEUES}
    assert not any(map(world.queue_depth, QUEUES)), "A delayed message would be left out."
    return {
        "made_at": time.time(),
        "master_keys": secret["SecretString"],
        "operator_key": world.stack.operator_key,
        "items": [
            _repacked(item, lambda p: base64.b64encode(p).decode()) for item in world.table()
        ],
        "objects": {
            one.key: base64.b64encode(one.get()["Body"].read()).decode()
            for one in _bucket(world).objects.all()
        },
        "messages": messages,
    }


def restore(world, dump):
    world.stop_clock()
    world.skip(dump["made_at"] - time.time())
    boto3.client("secretsmanager").put_secret_value(
        SecretId="MasterKey", SecretString=dump["master_keys"]
    )
    if old_key := dump.get("operator_key"):  # The sessions that it opened end with it.
        until = (dump["made_at"] + DAY) * 1000
        keys = {"key": world.stack.operator_key, "old_key": old_key, "old_key_until": until}
        boto3.client("secretsmanager").put_secret_value(
            SecretId="OperatorKey", SecretString=json.dumps(keys)
        )
    forget_cached_state()
    table = boto3.client("dynamodb")
    for item in dump["items"]:
        table.put_item(TableName="Table", Item=_repacked(item, base64.b64decode))
    for name, body in dump.get("objects", {}).items():
        _bucket(world).put_object(Key=name, Body=base64.b64decode(body))
    for queue, bodies in dump["messages"].items():
        for body in bodies:
            world.put_message(queue, body)


def run_on(world, receiver):
    """Let the stack finish its stored work, and say what came of it."""
    receiver.answer = lambda request: _TOKEN if request.arrival.path == TOKEN_PATH else 200
    receiver.arrivals.clear()
    world.drain()
    world.wait(1.5 * MINUTE, step=30)
    assert [world.queue_depth(queue) for queue in QUEUES] == [0, 0, 0]
    return {
        "requests": sorted(map(_gist, receiver.arrivals)),
        "mail_to": sorted(mail.recipients for mail in world.stack.moto.sent_mail()),
        "erased_data_is_gone": b"to-be-erased" not in world.table_bytes(),
    }


def _gist(request):
    if request.path == TOKEN_PATH:
        return f"{request.path} {request.headers['Authorization']}"
    body = request.json
    if "svix-id" in request.headers:  # Its body is the data alone.
        return f"{request.path} {body}"
    return f"{request.path} {body.get('data') or body['event']['data']}"


def _bucket(world):
    return boto3.resource("s3").Bucket(world.stack.template.values["PayloadBucket"])


def _repacked(item, convert):
    return item | {"p": {"B": convert(item["p"]["B"])}} if "p" in item else item
