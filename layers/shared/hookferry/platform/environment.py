"""The function's environment, read and checked once."""

import os
from functools import cache

import msgspec


class Environment(msgspec.Struct, frozen=True, rename="upper"):
    """The variables that `template.yaml` gives every function."""

    table_name: str
    light_queue_url: str
    probes_queue_url: str
    deliveries_queue_url: str
    retries_queue_url: str
    jobs_queue_url: str
    deliveries_dead_letter_queue_url: str
    intake_dead_letter_queue_url: str
    payload_bucket: str
    operator_key_arn: str
    master_key_arn: str
    mail_sender: str
    may_assume_roles: bool
    hookferry_stack: str
    hookferry_config: str
    hookferry_allow_loopback: bool


@cache
def environment() -> Environment:
    return msgspec.convert(dict(os.environ), Environment, strict=False)
