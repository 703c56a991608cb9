"""Reaches a deployed stack through AWS, with the user's own credentials."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any
from unittest import mock

import boto3

from hookferry.platform import aws
from hookferry_cli.shared.project import default_config
from hookferry_cli.shared.stack_address import StackAddress
from hookferry_cli.shared.terminal import CommandError

_VARIABLES_FROM_OUTPUTS = {
    "TABLE_NAME": "TableName",
    "DELIVERIES_QUEUE_URL": "DeliveriesQueueUrl",
    "RETRIES_QUEUE_URL": "RetriesQueueUrl",
    "LIGHT_QUEUE_URL": "LightQueueUrl",
    "PROBES_QUEUE_URL": "ProbesQueueUrl",
    "PAYLOAD_BUCKET": "PayloadBucketName",
    "JOBS_QUEUE_URL": "JobsQueueUrl",
    "OPERATOR_KEY_ARN": "OperatorKeyArn",
    "MASTER_KEY_ARN": "MasterKeyArn",
}


@contextmanager
def inside_stack(stack: StackAddress) -> Iterator[dict[str, str]]:
    """Let the layer's code work on the stack's table and secrets. Yields the stack's outputs."""
    try:
        entries = _described(stack).get("Outputs", [])
        outputs = {entry["OutputKey"]: entry["OutputValue"] for entry in entries}
        if "OperatorKeyArn" not in outputs:
            raise CommandError(f"The stack {stack.name} is not a hookferry deployment.")
        # Its functions could not read the rows that this release writes.
        if not outputs.keys() >= set(_VARIABLES_FROM_OUTPUTS.values()):
            raise CommandError(f"The stack {stack.name} runs an earlier release. Upgrade it first.")
        variables = {variable: outputs[key] for variable, key in _VARIABLES_FROM_OUTPUTS.items()}
        with mock.patch.dict(
            os.environ,
            variables,
            DELIVERIES_DEAD_LETTER_QUEUE_URL="",
            INTAKE_DEAD_LETTER_QUEUE_URL="",
            MAIL_SENDER="",
            MAY_ASSUME_ROLES="false",
            HOOKFERRY_STACK=stack.name,
            HOOKFERRY_CONFIG=str(default_config()),
            HOOKFERRY_ALLOW_LOOPBACK="false",
        ):
            yield outputs
    except aws.AWS_ERRORS as error:
        advice = getattr(error, "__notes__", ())
        raise CommandError(" ".join([f"AWS: {error}", *advice])) from error


def parameters_of(stack: StackAddress) -> dict[str, str]:
    entries = _described(stack).get("Parameters", [])
    return {entry["ParameterKey"]: entry["ParameterValue"] for entry in entries}


def api_of(stack: StackAddress) -> tuple[str, str]:
    """The stack's URL and operator key."""
    with inside_stack(stack) as outputs:
        secret = aws.client("secretsmanager").get_secret_value(SecretId=outputs["OperatorKeyArn"])
        return outputs["ApiUrl"], json.loads(secret["SecretString"])["key"]


@cache
def _described(stack: StackAddress) -> dict[str, Any]:
    """Every client that is made after this has the stack's region and profile."""
    # Unlike AWS's own command, boto3 does not read AWS_REGION.
    region = stack.region or os.environ.get("AWS_DEFAULT_REGION") or os.environ.get("AWS_REGION")
    boto3.setup_default_session(region_name=region or None, profile_name=stack.aws_profile)
    if not boto3.DEFAULT_SESSION.region_name:
        raise CommandError("Name the stack's region with --region or AWS_REGION.")
    (described,) = aws.client("cloudformation").describe_stacks(StackName=stack.name)["Stacks"]
    return dict(described)
