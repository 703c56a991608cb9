"""Checks a deployment's AWS side, and moves dead letters back to their queues."""

import json
from collections.abc import Iterator

from hookferry.platform import aws
from hookferry_cli.setup import dead_letters
from hookferry_cli.setup.api_checks import Finding

_QUEUES = {
    "intake": ("IntakeQueueUrl", "Raise the stack's IntakeConcurrency."),
    "light": ("LightQueueUrl", "Raise the stack's LightConcurrency."),
    "deliveries": ("DeliveriesQueueUrl", "Raise the stack's DeliveriesConcurrency."),
    "probes": (
        "ProbesQueueUrl",
        "Raise the stack's ProbesConcurrency. Only webhooks whose receivers hang wait here.",
    ),
    "retries": (
        "RetriesQueueUrl",
        "Raise the stack's RetriesConcurrency. Only webhooks whose receivers hang wait here.",
    ),
    "jobs": ("JobsQueueUrl", "Look for errors of the jobs function."),
}
_SHARE_DEAD_LETTERS = ("light", "probes")
"""These use the dead-letter queues of `deliveries` and `retries`, and are redriven to those."""
_MANY_MESSAGES = 1000
_MOST_REASONS = 10
_NO_REASON = "no reason is attached: it kept failing on our side, or is too large to carry one"
_ALARM_ADVICE = {
    "DeadLetters": "Fix the cause, then run `hookferry doctor --redrive`.",
    "Age": "Check the queue's trigger, its concurrency and the account's Lambda quota.",
    "Throttles": "Raise the account's Lambda concurrency, or lower the workers'.",
    "Silent": "Check that the scheduler's rule is enabled.",
}


def check_stack(outputs: dict[str, str], *, redrive: bool) -> Iterator[Finding]:
    read_log = f"The cause is in `aws logs tail {outputs['LogGroupName']} --since 1d`."
    for name, (output, remedy) in _QUEUES.items():
        attributes = _attributes(outputs[output])
        yield _check_depth(name, attributes, remedy)
        if name in _SHARE_DEAD_LETTERS:
            continue
        yield from _check_dead_letters(name, outputs[output], attributes, read_log, redrive=redrive)
    yield from _check_alarms(outputs["AlarmTopicArn"], read_log)


def _attributes(queue_url: str) -> dict[str, str]:
    answer = aws.client("sqs").get_queue_attributes(QueueUrl=queue_url, AttributeNames=["All"])
    return dict(answer["Attributes"])


def _check_depth(name: str, attributes: dict[str, str], remedy: str) -> Finding:
    waiting, working, delayed = (
        int(attributes[f"ApproximateNumberOfMessages{kind}"])
        for kind in ("", "NotVisible", "Delayed")
    )
    # Not deliveries: one message can stand for a webhook's whole backlog.
    detail = f"messages: {waiting:,} waiting, {working:,} being handled, {delayed:,} due later"
    if waiting < _MANY_MESSAGES:
        return Finding(f"{name} queue", "ok", detail)
    return Finding(f"{name} queue", "warning", detail, f"If it does not shrink: {remedy}")


def _check_dead_letters(
    name: str, queue_url: str, attributes: dict[str, str], read_log: str, *, redrive: bool
) -> Iterator[Finding]:
    check = f"{name} dead letters"
    dead_name = json.loads(attributes["RedrivePolicy"])["deadLetterTargetArn"].rpartition(":")[2]
    dead_url = aws.client("sqs").get_queue_url(QueueName=dead_name)["QueueUrl"]
    count = int(_attributes(dead_url)["ApproximateNumberOfMessages"])
    waiting, fix = f"{count:,} waiting, for 14 days at most", _ALARM_ADVICE["DeadLetters"]
    if not count:
        yield Finding(check, "ok", "none")
    elif redrive:
        yield _redrive(check, dead_url, queue_url, count)
    elif name == "intake":
        drop = f"To drop them all instead: `aws sqs purge-queue --queue-url {dead_url}`."
        yield Finding(check, "problem", waiting, f"{fix} {drop}")
        yield from _refusals(dead_url, count, read_log)
    else:
        yield Finding(check, "problem", waiting, f"{read_log} {fix}")


def _redrive(check: str, dead_url: str, queue_url: str, count: int) -> Finding:
    moved, too_large = dead_letters.move(dead_url, queue_url, count)
    detail = f"{moved:,} of {count:,} moved back to the queue"
    if moved + too_large < count:
        return Finding(check, "problem", detail, "Run it again for the rest.")
    if too_large:
        advice = (
            "The rest are too near 1 MiB to carry their first id and time, without which they "
            f"could go out twice or to a newer workspace. Read them from {dead_url}, and publish "
            "those that are still wanted through the API."
        )
        return Finding(check, "problem", detail, advice)
    return Finding(check, "ok", detail)


def _refusals(dead_url: str, count: int, read_log: str) -> Iterator[Finding]:
    """The commonest reasons among the messages that were read."""
    found = sorted(dead_letters.reasons(dead_url, count).items(), key=lambda pair: -len(pair[1]))
    for reason, (first, *others) in found[:_MOST_REASONS]:
        check = f"intake message {first}" + (f" and {len(others)} more" if others else "")
        yield Finding(check, "problem", reason or _NO_REASON, "" if reason else read_log)


def _check_alarms(topic: str, read_log: str) -> Iterator[Finding]:
    # Found by their topic, because one stack's name can be the start of another's.
    pages = aws.client("cloudwatch").get_paginator("describe_alarms").paginate(ActionPrefix=topic)
    alarms = [
        alarm for page in pages for alarm in page["MetricAlarms"] if topic in alarm["AlarmActions"]
    ]
    firing = [alarm for alarm in alarms if alarm["StateValue"] == "ALARM"]
    for alarm in firing:
        name = alarm["AlarmName"]
        advice = next((text for kind, text in _ALARM_ADVICE.items() if f"{kind}Alarm" in name), "")
        detail = f"{name}: {alarm.get('AlarmDescription', '')}"
        yield Finding("alarm", "problem", detail, f"{read_log} {advice}".strip())
    if not alarms:
        yield Finding("alarms", "warning", "none found", "Deploy the stack again to restore them.")
    elif not firing:
        yield Finding("alarms", "ok", f"none of {len(alarms)} is firing")
