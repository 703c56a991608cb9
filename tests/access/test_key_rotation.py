"""Rotating the master key and the operator key, with the real command."""

import json
import subprocess
import sys

import boto3
import pytest
from cryptography.exceptions import InvalidTag

from hookferry.webhooks import webhook_secrets
from hookferry.webhooks.roster import get_roster
from hookferry_cli.local.stack import forget_cached_state
from tests.support import formats
from tests.support.forking import run_forked
from tests.support.programs import HOOKFERRY
from tests.support.world import MINUTE

WITHOUT_WAITING = """
import sys, time
from hookferry_cli.__main__ import main
time.sleep = print
sys.exit(main())
"""


@pytest.fixture
def rotate(deployed, serve, monkeypatch):
    """Runs the command in a process of its own, so the handlers' caches know nothing of it."""
    for name, value in deployed.variables(serve).items():
        monkeypatch.setenv(name, value)

    def run(*arguments):
        ended = run_forked([HOOKFERRY, "rotate", *arguments, "--stack", "prod"])
        assert ended.returncode == 0, ended.stderr
        return ended.stdout.strip()

    return run


def test_webhooks_sign_during_and_after_a_rotation_and_so_does_a_backup(
    world, acme, receiver, rotate
):
    hook = acme.webhook(receiver, headers={"X-Key": "value"})
    backup = [item for item in world.table() if item["sk"]["S"].startswith("H#")]

    def signs():
        acme.deliver()
        request = receiver.arrivals.pop()
        return formats.linkharbor(hook.secret, request) and request.headers["X-Key"] == "value"

    assert signs()
    assert rotate("master-key") == "The master key is now key2. Webhooks encrypted again: 1."
    assert signs()  # A warm function, which has never seen key2.
    assert b"key2" in world.table_bytes()
    assert b"key1" not in world.table_bytes()
    assert "key3" in rotate("master-key")
    forget_cached_state()
    assert signs()

    boto3.client("dynamodb").put_item(TableName="Table", Item=backup[0])
    forget_cached_state()
    assert signs()


def test_both_operator_keys_work_until_the_overlap_ends(world, acme, rotate):
    old, session = world.operator, acme.owner
    assert old("GET", "/v1/me")["kind"] == "operator"

    new = world.caller(rotate("operator-key", "--overlap-minutes", "10"))

    assert new("GET", "/v1/me") == old("GET", "/v1/me")
    assert session("GET", acme.path)["id"] == "acme"
    world.skip(11 * MINUTE)
    assert session.refusal("GET", acme.path) == (401, "unauthorized")
    assert old.refusal("GET", "/v1/me") == (401, "unauthorized")
    assert new("GET", "/v1/me")["kind"] == "operator"


@pytest.mark.usefixtures("rotate")
def test_with_no_overlap_the_old_key_and_its_sessions_have_ended_when_the_command_has(world, acme):
    world.stop_clock()
    console, backend = world.console(), world.key("sessions")
    visit = world.caller(console("PUT", f"{acme.path}/visit")["token"])
    opened = backend("POST", f"{acme.path}/sessions", {"user_id": "user", "role": "admin"})
    ended = [console, visit, acme.owner, world.operator]
    arguments = ["rotate", "operator-key", "--overlap-minutes", "0", "--stack", "prod"]

    output = subprocess.check_output([sys.executable, "-c", WITHOUT_WAITING, *arguments], text=True)
    wait, new_key, *further_waits = output.split()
    world.skip(sum(map(float, [wait, *further_waits])))

    assert [one.send("GET", "/v1/me").status_code for one in ended] == [401] * 4
    assert world.caller(new_key)("GET", "/v1/me")["kind"] == "operator"
    assert world.caller(opened["token"])("GET", acme.path)["id"] == "acme"


def test_a_webhooks_encrypted_secret_does_not_open_in_another_row(acme, receiver):
    acme.webhook(receiver), acme.webhook(receiver)
    roster = get_roster("acme")
    own, other = roster.webhooks

    with pytest.raises(InvalidTag):
        webhook_secrets.unseal(roster.workspace.ref, own.but(sealed=other.sealed))


def test_a_warm_function_follows_its_key_id_to_another_stacks_key(world, acme, receiver):
    hook, manager = acme.webhook(receiver), boto3.client("secretsmanager")
    original = manager.get_secret_value(SecretId="MasterKey")["SecretString"]
    another = json.dumps({"current": "key1", "key1": "of another stack"})
    manager.put_secret_value(SecretId="MasterKey", SecretString=another)
    forget_cached_state()
    world.customer("other").webhook(receiver)  # The functions now know the wrong key1.

    manager.put_secret_value(SecretId="MasterKey", SecretString=original)
    acme.deliver()

    assert formats.linkharbor(hook.secret, receiver.arrivals.pop())
