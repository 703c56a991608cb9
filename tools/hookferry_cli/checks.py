"""Checks a deployment through its API."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from hookferry import __version__
from hookferry_cli.client import Client, ClientError, RefusedError


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "warning", "problem"]
    detail: str
    advice: str | None = None


def check_api(client: Client) -> Iterator[Finding]:
    try:
        version = client.request("GET", "/health")["version"]
    except ClientError as error:
        advice = "Use the stack's ApiUrl output, or the URL that `hookferry dev` prints."
        yield Finding("API", "problem", str(error), advice)
        return
    if version == __version__:
        yield Finding("API", "ok", f"{client.url} runs hookferry {version}")
    else:
        detail = f"{client.url} runs hookferry {version}, and this command is {__version__}"
        yield Finding("API", "warning", detail, "Upgrade the older one.")
    yield _check_key(client)


def _check_key(client: Client) -> Finding:
    try:
        me = client.request("GET", "/v1/me")
    except RefusedError:
        advice = "Set HOOKFERRY_KEY to a key of this deployment, or use --stack."
        return Finding("key", "problem", "wrong, expired or revoked", advice)
    except ClientError as error:
        return Finding("key", "problem", str(error), "The functions' log has the cause.")
    reach = me["workspace"]["id"] if me["workspace"] else "all workspaces"
    details = {
        "operator": "the operator key",
        "key": f"an API key for {reach}, with the scopes {', '.join(me['scopes'])}",
        "session": f"a session in {reach} as {me['role']}, until {me['expires_at']}",
    }
    return Finding("key", "ok", details[me["kind"]])
