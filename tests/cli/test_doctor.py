import json

import boto3
import pytest

from tests.support.aws_accounts import AWS_OFFERED
from tests.support.stacks import TOPIC


def problems(command, *options):
    result = command.run("doctor", "--json", *options)
    found = {one["check"]: one for one in json.loads(result.stdout) if one["status"] == "problem"}
    assert result.returncode == bool(found)
    return found


def set_alarm(name, state, topic=TOPIC):
    cloudwatch = boto3.client("cloudwatch")
    cloudwatch.put_metric_alarm(
        AlarmName=name,
        AlarmActions=[topic],
        ComparisonOperator="GreaterThanThreshold",
        EvaluationPeriods=1,
        Threshold=0,
    )
    cloudwatch.set_alarm_state(AlarmName=name, StateValue=state, StateReason="a test")


def test_doctor_tells_a_wrong_key_from_a_wrong_url(cli, world):
    assert "the operator key" in cli("doctor")
    assert list(problems(cli.using(HOOKFERRY_KEY="wrong" * 8))) == ["key"]
    assert "ApiUrl" in problems(cli.using(HOOKFERRY_URL=world.url + "/v1"))["API"]["advice"]


def test_doctor_names_a_console_session(cli):
    token = cli.json("console")["token"]
    assert "key: a console session, until " in cli.using(HOOKFERRY_KEY=token)("doctor")


def test_a_stacks_name_is_enough_to_reach_its_api(with_stack, acme):
    stale = with_stack.using(HOOKFERRY_URL="http://127.0.0.1:1", HOOKFERRY_KEY="stale")
    assert stale.json("workspace", "list", "--stack", "prod")[0]["id"] == "acme"
    assert "Stack does not exist" in with_stack.error("workspace", "list", "--stack", "other")


def test_doctor_finds_dead_letters_and_alarms_and_redrives(with_stack, world, acme, receiver):
    acme.webhook(receiver)
    acme.publish()
    world.put_message("DeliveriesDeadLetter", *world.take_messages("Deliveries"))
    set_alarm("prod-SchedulerSilentAlarm-1", "ALARM")
    set_alarm("prod-2-ApiErrorsAlarm-1", "ALARM", TOPIC + "-2")

    found = problems(with_stack, "--stack", "prod")
    assert list(found) == ["deliveries dead letters", "alarm"]
    assert "--redrive" in found["deliveries dead letters"]["advice"]
    assert "scheduler's rule" in found["alarm"]["advice"]

    set_alarm("prod-SchedulerSilentAlarm-1", "OK")
    assert problems(with_stack, "--stack", "prod", "--redrive") == {}
    world.drain()
    assert (len(receiver.arrivals), world.queue_depth("DeliveriesDeadLetter")) == (1, 0)


def test_doctor_shows_why_messages_were_refused_and_a_redrive_sends_each_once(
    with_stack, world, acme, receiver, aws_calls
):
    acme.webhook(receiver)
    event = {"workspace": "acme", "type": "page.published", "data": "x" * 250_000}
    for body in [event | {"workspace": "late"}] * 2 + [event | {"data": 1}]:
        world.put_message("Intake", json.dumps(body))
    # The last is stored, but its deliveries can never be queued.
    aws_calls.fail("SendMessageBatch", times=100)
    for _ in range(21):
        world.stack.pollers["IntakeQueue"].poll()
        world.skip(200)
    aws_calls.heal()

    found = problems(with_stack, "--stack", "prod")

    assert found.pop("intake dead letters")["detail"].startswith("3 waiting")
    (refused, why), (_, why_not) = found.items()
    assert refused.endswith(" and 1 more")
    assert "There is no workspace late" in why["detail"]
    assert "kept failing on our side" in why_not["detail"]

    world.customer("late").webhook(receiver)
    assert problems(with_stack, "--stack", "prod", "--redrive") == {}
    world.wait(240, step=120)
    assert (len(receiver.arrivals), len(world.operator.all(f"{acme.path}/events"))) == (3, 1)


def test_a_redrive_leaves_a_message_that_has_no_room_for_its_first_id_and_time(
    with_stack, world, receiver
):
    event = json.dumps({"workspace": "late", "type": "page.published", "data": 1})
    for body in (event, event.ljust(1024 * 1024)):
        world.put_message("Intake", body)
    world.drain()
    world.customer("late").webhook(receiver)

    (found,) = problems(with_stack, "--stack", "prod", "--redrive").values()
    world.drain()

    assert found["detail"].startswith("1 of 2 moved")
    assert "too near 1 MiB" in found["advice"]
    assert (len(receiver.arrivals), world.queue_depth("IntakeDeadLetter")) == (1, 1)


def findings(command):
    result = command.run("doctor", "--json", "--stack", "prod")
    return {one["check"]: one for one in json.loads(result.stdout)}


@pytest.mark.config(AWS_OFFERED)
def test_doctor_names_a_new_accounts_limits_and_queues_that_cannot_be_reached(with_stack, deployed):
    found = findings(with_stack)
    assert (found["concurrency"]["status"], found["mail"]["status"]) == ("ok", "ok")
    assert "destinations" not in found

    deployed.parameters["AssumeRoles"] = "false"
    deployed.account["AccountLimit"]["UnreservedConcurrentExecutions"] = 10
    deployed.account["ProductionAccessEnabled"] = False
    found = problems(with_stack, "--stack", "prod")

    assert list(found) == ["destinations", "concurrency", "mail"]
    assert "AssumeRoles=true" in found["destinations"]["advice"]
    assert "can take 270, and the account has 10" in found["concurrency"]["detail"]
    assert "or lower" not in found["concurrency"]["advice"]
    assert "sandbox" in found["mail"]["detail"]

    deployed.account["AccountLimit"]["UnreservedConcurrentExecutions"] = 100
    assert "or lower LightConcurrency" in findings(with_stack)["concurrency"]["advice"]


def test_doctor_goes_on_when_it_may_not_read_the_account(with_stack, deployed):
    deployed.account = None
    deployed.parameters["MailSender"] = ""

    found = findings(with_stack)

    assert (found["concurrency"]["status"], found["jobs queue"]["status"]) == ("warning", "ok")
    assert "No leave" in found["concurrency"]["detail"]
    assert found["destinations"]["status"] == "warning"  # It may assume roles, and need not.
    assert "mail" not in found


def test_a_redrive_brings_back_nothing_that_was_erased(with_stack, world, acme):
    world.customer("reused")
    acme.publish(id="erased")
    for workspace, id_ in [("acme", "erased"), ("reused", "old"), ("acme", "kept")]:
        event = {"workspace": workspace, "id": id_, "type": "page.published", "data": {"n": 1}}
        world.put_message("IntakeDeadLetter", json.dumps(event))
    world.operator("DELETE", f"{acme.path}/events/erased")
    world.operator("DELETE", "/v1/workspaces/reused")
    namesake = world.customer("reused")

    problems(with_stack, "--stack", "prod", "--redrive")
    world.drain()

    assert world.operator.all(f"{namesake.path}/events") == []
    assert [one["id"] for one in world.operator.all(f"{acme.path}/events")] == ["kept"]
    assert world.queue_depth("IntakeDeadLetter") == 0
