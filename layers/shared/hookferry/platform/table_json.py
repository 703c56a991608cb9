"""The JSON of the table's frequent calls, written and read in one step.

botocore walks every attribute through its model of the API, which for a batch is most of a call's
CPU. In these calls the only thing that it changes is bytes, to base64 and back.
"""

import json
from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

_OPERATIONS = ("GetItem", "PutItem", "UpdateItem", "Query", "BatchGetItem", "BatchWriteItem")

Json = dict[str, Any]


def install(client: Any) -> None:
    """Signing, retries and errors stay botocore's. Installing twice changes nothing."""
    for operation in _OPERATIONS:
        for step, handler in (
            ("provide-client-params", _set_parameters_aside),
            ("before-call", _write_body),
            ("before-parse", _read_body),
        ):
            event = f"{step}.dynamodb.{operation}"
            client.meta.events.register(event, handler, unique_id=f"{__name__}.{event}")


def _set_parameters_aside(params: Json, context: Json, **_: Any) -> Json:
    context[__name__] = params
    # Choosing the endpoint looks among a batch's tables for an ARN, and fails if it has no map.
    return {"RequestItems": {}} if "RequestItems" in params else {}


def _write_body(params: Json, context: Json, **_: Any) -> None:
    params["body"] = _encoder.encode(context[__name__]).encode()


def _read_body(response_dict: Json, customized_response_dict: Json, **_: Any) -> None:
    # An error or a damaged answer is left to botocore, which decides whether to call again.
    if response_dict["status_code"] == 200:
        with suppress(ValueError):
            customized_response_dict.update(_decoder.decode(response_dict["body"].decode()))
            response_dict["body"] = b""


def _with_bytes(value: Json) -> Json:
    """An item may have an attribute named `B` or `BS` too, but its value is then an object."""
    if isinstance(value.get("B"), str):
        return {"B": b64decode(value["B"])}
    if isinstance(value.get("BS"), list):
        return {"BS": list(map(b64decode, value["BS"]))}
    return value


_encoder = json.JSONEncoder(separators=(",", ":"), default=lambda raw: b64encode(raw).decode())
_decoder = json.JSONDecoder(object_hook=_with_bytes)
