"""A dump: all that a stack has stored, as JSON. Its keys and tokens open nothing else."""

import base64
import time
from pathlib import Path

import boto3

from hookferry_cli.local.stack import forget_cached_state
from tests.support.world import MINUTE

FOLDER = Path(__file__).parent / "recorded"
QUEUES = ("Deliveries", "Retries", "Jobs")


def take(world):
    """Empties the queues."""
    secret = boto3.client("secretsmanager").get_secret_value(SecretId="MasterKey")
    return {
        "made_at": time.time(),
        "master_keys": secret["SecretString"],
        "items": [
            _repacked(item, lambda p: base64.b64encode(p).decode()) for item in world.table()
        ],
        "messages": {queue: world.take_messages(queue) for queue in QUEUES},
    }


def restore(world, dump):
    world.stop_clock()
    world.skip(dump["made_at"] - time.time())
    boto3.client("secretsmanager").put_secret_value(
        SecretId="MasterKey", SecretString=dump["master_keys"]
    )
    forget_cached_state()
    table = boto3.client("dynamodb")
    for item in dump["items"]:
        table.put_item(TableName="Table", Item=_repacked(item, base64.b64decode))
    for queue, bodies in dump["messages"].items():
        for body in bodies:
            world.put_message(queue, body)


def run_on(world, receiver):
    """Let the stack finish its stored work, and say what came of it."""
    receiver.answer = 200
    receiver.arrivals.clear()
    world.drain()
    world.wait(1.5 * MINUTE, step=30)
    assert [world.queue_depth(queue) for queue in QUEUES] == [0, 0, 0]
    requests = [(r.path, r.json.get("data") or r.json["event"]["data"]) for r in receiver.arrivals]
    return {
        "requests": sorted(f"{path} {data}" for path, data in requests),
        "mail_to": sorted(mail.recipients for mail in world.stack.moto.sent_mail()),
        "erased_data_is_gone": b"to-be-erased" not in world.table_bytes(),
    }


def _repacked(item, convert):
    return item | {"p": {"B": convert(item["p"]["B"])}} if "p" in item else item
