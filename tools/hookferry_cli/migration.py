"""Creates webhooks from another system's export, with their ids, secrets and ages."""

import json

from hookferry.core.urls import UrlError, parse_url
from hookferry_cli.client import BadIdError, RefusedError
from hookferry_cli.json_lines import Line, LinesJob
from hookferry_cli.json_text import JsonText
from hookferry_cli.output import Output
from hookferry_cli.remote import Remote
from hookferry_cli.terminal import one_line, uninterrupted


def import_lines(remote: Remote, out: Output, job: LinesJob, workspace: str | None) -> None:
    """One at a time, so that webhooks with no `created_at` get the file's order of age."""
    default = remote.own_workspace if workspace is None else workspace
    for line in job.lines():
        try:
            own = _text(line.fields.pop("workspace", None), "workspace")
            chosen = default if own is None else own
            if chosen is None:
                raise _BadLineError("workspace: required, here or as --workspace")
            with uninterrupted():
                _import(remote, out, job, line, chosen)
        except RefusedError as error:
            if error.code in ("unauthorized", "forbidden"):  # No other line would fare better.
                raise
            job.refused(line.number, str(error))
        except (_BadLineError, BadIdError) as error:
            job.refused(line.number, str(error))


class _BadLineError(Exception):
    pass


def _import(remote: Remote, out: Output, job: LinesJob, line: Line, workspace: str) -> None:
    webhook_id, secret = (_text(line.fields.get(name), name) for name in ("id", "secret"))
    path = remote.path(workspace, "webhooks")
    try:
        # A repeat would find the id taken, and a secret made by the first call would be lost.
        repeatable = bool(webhook_id and secret)
        made = remote.manager(workspace).request("POST", path, line.fields, repeatable=repeatable)
    except RefusedError as error:
        if error.code != "exists" or webhook_id is None:
            raise
        _require_same_url(remote, workspace, webhook_id, _text(line.fields["url"], "url") or "")
        job.accepted(line.number, is_new=False, id=webhook_id)
        return
    new_secret = {} if secret else {"secret": made["secret"]}
    job.accepted(line.number, is_new=True, id=made["id"], **new_secret)
    if new_secret and not out.as_json:
        message = f"line {line.number}: {made['id']} has the new secret {made['secret']}"
        print(one_line(message), flush=True)


def _require_same_url(remote: Remote, workspace: str, webhook_id: str, url: str) -> None:
    """Two webhooks under one id must not pass for one that was imported before."""
    try:
        path = remote.path(workspace, "webhooks", webhook_id)
        existing = remote.manager(workspace).request("GET", path)
        if existing["url"] != parse_url(url).text:
            raise _BadLineError(f"id: {webhook_id} is taken by a webhook with another URL")
    except UrlError as error:
        raise _BadLineError(f"url: {error}") from error
    except RefusedError as error:
        if error.code != "not_found":  # Else it was deleted since, and stays so.
            raise


def _text(field: JsonText | None, name: str) -> str | None:
    if field is None or field.compact == b"null":
        return None
    if not field.compact.startswith(b'"'):
        raise _BadLineError(f"{name}: must be a string, in quotes")
    return str(json.loads(field.compact))
