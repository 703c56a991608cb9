"""`hookferry restore`. moto's backups are of the moment at which they are asked for."""

import json
import random
import re
from datetime import datetime

import boto3
import pytest
from botocore.stub import Stubber

from hookferry.platform import table
from hookferry_cli.local.stack import forget_cached_state
from hookferry_cli.restoring.backup import opened
from tests.support import formats
from tests.support.counts import roll_up
from tests.support.world import MINUTE

AT = "2027-01-01T00:00:00+00:00"
COPY = "Table-at-1798761600"
LARGE = {"text": random.Random(1).randbytes(8000).hex()}


@pytest.fixture
def restore(with_stack):
    return lambda *options: with_stack.run("restore", "--stack", "prod", *options)


def back_up(name=COPY):
    """Under this name, the command finds it as if an earlier run had asked for it."""
    boto3.client("dynamodb").restore_table_to_point_in_time(
        SourceTableName="Table", TargetTableName=name, UseLatestRestorableTime=True
    )


def objects(bucket="payloadbucket"):
    return [
        one["Key"] for one in boto3.client("s3").list_objects_v2(Bucket=bucket).get("Contents", [])
    ]


def test_a_deleted_workspace_comes_back_only_by_name_and_its_retry_is_sent(
    world, acme, receivers, restore
):
    receiver = receivers(500)
    hook, key = acme.webhook(receiver, profile="standard"), world.key("read", workspace="acme")
    event = acme.publish(LARGE)
    batch = [{"workspace": "acme", "type": "a", "data": 1, "spam": True}] * 2
    world.operator("POST", "/v1/events/batch", {"events": batch})
    world.drain()
    back_up("saved")
    world.operator("DELETE", acme.path)

    assert "still being removed" in restore("--from-table", "saved", "-w", "acme").stdout
    world.wait(6 * MINUTE, step=3 * MINUTE)
    assert "only with --workspace" in restore("--from-table", "saved").stdout
    assert (world.operator.all("/v1/workspaces"), objects()) == ([], [])

    receiver.answer = 200
    result = restore("--from-table", "saved", "-w", "acme", "-w", "typo")
    world.wait(10 * MINUTE, step=5 * MINUTE)

    assert result.stdout.startswith("Restored acme.\nLeft out typo: it is not in the backup.\n")
    assert result.returncode == 1
    _, retry = receiver.arrivals
    assert formats.standard(hook.secret, retry, retry.at)
    assert retry.json["data"] == acme.event(event["id"])["data"] == LARGE
    assert len(world.operator.all(f"{acme.path}/events")) == 3
    for revoked in (key, acme.owner):
        assert revoked.refusal("GET", acme.path) == (401, "unauthorized")
    assert world.operator.all("/v1/audit")[0]["action"] == "workspace.restored"
    (usage,) = world.operator.all("/v1/usage")
    assert (usage["deleted_at"], usage["counts_lost"]) == (None, True)


def test_a_running_workspace_is_mended_and_nothing_that_it_removed_returns(
    world, acme, receiver, restore
):
    damaged, deleted, changed = (acme.webhook(receiver) for _ in range(3))
    kept, erased = acme.publish(LARGE), acme.publish({"secret": "to-be-erased"} | LARGE)
    world.drain()
    back_up()
    world.operator("DELETE", f"{acme.path}/events/{erased['id']}")
    acme.owner("DELETE", deleted.path)
    changed.change(enabled=False)
    world.wait(3 * MINUTE)
    (name,) = objects()
    boto3.client("s3").delete_object(Bucket="payloadbucket", Key=name)
    (row,) = [item for item in world.table() if item["sk"]["S"].endswith(f"#{damaged.id}")]
    boto3.client("dynamodb").put_item(TableName="Table", Item=row | {"p": {"B": b"damaged"}})

    result = restore("--at", AT)

    assert result.stdout == "Rows copied: 1. Payloads brought back: 1.\n", result.stderr
    listed = {one["id"]: one["enabled"] for one in acme.webhooks()}
    assert listed == {damaged.id: True, changed.id: False}
    assert (acme.event(kept["id"])["data"], objects()) == (LARGE, [name])
    # With no table from an earlier run, it asks for one. It leaves neither behind.
    assert restore("--at", "1h").stdout.startswith("Rows copied: 0.")
    assert boto3.client("dynamodb").list_tables()["TableNames"] == ["Table"]


def test_usage_says_that_a_restored_tally_lacks_what_came_after_the_backup(world, acme, restore):
    acme.publish()
    roll_up(world)
    back_up()
    acme.publish()
    roll_up(world)
    (tally,) = [one for one in world.table() if re.fullmatch("U#[^#]+", one["pk"]["S"])]
    boto3.client("dynamodb").put_item(TableName="Table", Item=tally | {"p": {"B": b"damaged"}})

    assert restore("--at", AT).stdout.startswith("Rows copied: 1.")

    (usage,) = world.operator.all("/v1/usage")
    assert (usage["events"], usage["counts_lost"]) == (1, True)


@pytest.mark.parametrize("status", ["CREATING", "DELETING"])
def test_a_second_run_asks_for_no_table_while_the_first_ones_holds_the_name(world, status):
    """DynamoDB would refuse that with TableInUseException. moto's tables have neither status."""
    with Stubber(table.client()) as dynamodb:
        dynamodb.add_response("describe_table", {"Table": {"TableStatus": status}})
        if status == "DELETING":
            dynamodb.add_client_error("describe_table", "ResourceNotFoundException")
            dynamodb.add_response("restore_table_to_point_in_time", {})
        dynamodb.add_response("describe_table", {"Table": {"TableStatus": "ACTIVE"}})
        dynamodb.add_response("delete_table", {}, {"TableName": COPY})

        with opened("Table", "payloadbucket", datetime.fromisoformat(AT)) as backup:
            assert backup.table_name == COPY

        dynamodb.assert_no_pending_responses()


def test_another_stacks_webhooks_sign_beside_ours_though_both_keys_are_named_key1(
    world, acme, receivers, restore
):
    theirs, ours = receivers(), receivers()
    their_hook = acme.webhook(theirs)
    event = acme.publish(LARGE)
    world.drain()
    # What the stack has so far becomes another's, and it starts again with a new key.
    back_up("theirs")
    s3, manager, (name,) = boto3.client("s3"), boto3.client("secretsmanager"), objects()
    s3.create_bucket(Bucket="theirs")
    s3.copy_object(Bucket="theirs", Key=name, CopySource=f"payloadbucket/{name}")
    (version,) = s3.list_object_versions(Bucket="payloadbucket")["Versions"]
    s3.delete_object(Bucket="payloadbucket", Key=name, VersionId=version["VersionId"])
    value = manager.get_secret_value(SecretId="MasterKey")["SecretString"]
    their_key = manager.create_secret(Name="Theirs", SecretString=value)["ARN"]
    new_key = json.dumps({"current": "key1", "key1": "new"})
    manager.put_secret_value(SecretId="MasterKey", SecretString=new_key)
    for item in world.table():
        key = {"pk": item["pk"], "sk": item["sk"]}
        boto3.client("dynamodb").delete_item(TableName="Table", Key=key)
    forget_cached_state()
    new = world.customer("new")
    our_hook = new.webhook(ours)

    assert "--from-key" in restore("--from-table", "theirs").stderr
    assert len(world.operator.all("/v1/workspaces")) == 1
    # This run fails halfway, and the next finishes it.
    source = ("--from-table", "theirs", "--from-key", their_key, "--from-bucket")
    assert "safe to run again" in restore(*source, "mistyped").stderr
    result = restore(*source, "theirs")

    assert (result.returncode, result.stdout.splitlines()[0]) == (0, "Restored acme.")
    assert acme.event(event["id"])["data"] == LARGE
    for customer, hook, receiver in ((acme, their_hook, theirs), (new, our_hook, ours)):
        customer.deliver()
        assert formats.linkharbor(hook.secret, receiver.arrivals[-1])
    assert len(theirs.arrivals) == 2
