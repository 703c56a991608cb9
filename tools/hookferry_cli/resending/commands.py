"""`hookferry redeliver`, `recover`, `replay` and `job`."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import typer

from hookferry_cli.shared.log_reading import newest
from hookferry_cli.shared.options import (
    AnyAttempt,
    Limit,
    Since,
    Until,
    Webhook,
    Workspace,
    api_command,
    given,
    group,
    time_option,
)
from hookferry_cli.shared.output import Output, Row, progress_bar
from hookferry_cli.shared.remote import Remote
from hookferry_cli.shared.terminal import CommandError, if_cut_short, tell
from hookferry_client import Client

app = typer.Typer()
jobs = group(app, "job", "List, watch or cancel recovers and replays.")

JobId = Annotated[str, typer.Argument(help="The job's id.")]
Wait = Annotated[bool, typer.Option(help="Show progress until the job ends.")]

_POLL_SECONDS = 0.5
_STOP_REASONS = {
    "receiver_failing": "The job stopped because the receiver keeps failing.",
    "webhook_disabled": "The job stopped because the webhook is disabled.",
    "only_last_attempts": (
        "The job left last attempts unused, because no request has succeeded. "
        "Once `hookferry webhook test` succeeds, recover again."
    ),
}
_HOLDS = {
    "paused": "The job waits until the webhook is resumed.",
    "down": "The job waits, because the receiver seems to be down.",
    "retry_after": "The job waits for as long as the receiver has asked.",
}


@api_command(app, "redeliver", "redeliver -w acme DELIVERY")
def redeliver(
    remote: Remote, out: Output, delivery: AnyAttempt, workspace: Workspace = None
) -> None:
    """Queue one more attempt of a delivery, to the webhook's current URL."""
    manager = remote.manager(workspace)
    webhook = manager.request("GET", remote.path(workspace, "deliveries", delivery))["webhook_id"]
    path = remote.path(workspace, "webhooks", webhook, "deliveries", delivery, "redeliver")
    out.record(manager.request("POST", path))


@api_command(app, "recover", "recover -w acme WEBHOOK", "recover -w acme WEBHOOK --since 6h")
def recover(
    remote: Remote,
    out: Output,
    webhook: Webhook,
    since: Annotated[
        str | None, time_option("Such as 6h for so long ago. By default, all that is kept.")
    ] = None,
    until: Until = None,
    wait: Wait = True,
    workspace: Workspace = None,
) -> None:
    """Give a webhook's failed, skipped and retrying deliveries an attempt now."""
    job = remote.manage(workspace, "POST", webhook, "recover", body=given(since=since, until=until))
    _show(lambda: remote.manager(workspace), remote.path(workspace, "jobs"), job, out, wait=wait)


@api_command(
    app, "replay", "replay -w acme WEBHOOK --since 7d", "replay -w acme WEBHOOK --event-id order-42"
)
def replay(
    remote: Remote,
    out: Output,
    webhook: Webhook,
    since: Since = None,
    until: Until = None,
    event_id: Annotated[list[str] | None, typer.Option(help="In place of --since.")] = None,
    types: Annotated[
        list[str] | None, typer.Option("--type", help="Only this type, or a group such as order.*.")
    ] = None,
    include_succeeded: Annotated[
        bool, typer.Option("--include-succeeded", help="Also send what the webhook has received.")
    ] = False,
    wait: Wait = True,
    workspace: Workspace = None,
) -> None:
    """Send stored events that a webhook never got."""
    if bool(since) == bool(event_id):
        raise typer.BadParameter("give either --since or --event-id")
    path = remote.path(workspace, "webhooks", webhook, "replay")
    body = given(since=since, until=until, event_ids=event_id, types=types)
    body["include_succeeded"] = include_succeeded
    client = partial(_operator_or_manager, remote, workspace)
    job = client().request("POST", path, body)
    _show(client, remote.path(workspace, "jobs"), job, out, wait=wait)


@api_command(jobs, "list", "job list -w acme", "job list -w acme WEBHOOK --running")
def list_jobs(
    remote: Remote,
    out: Output,
    webhook: Annotated[str | None, typer.Argument(help="By default, every webhook.")] = None,
    running: Annotated[bool, typer.Option("--running", help="Leave out those that ended.")] = False,
    limit: Limit = 50,
    workspace: Workspace = None,
) -> None:
    """List the jobs that are running or ended in the last 7 days, newest first."""
    path, state = remote.path(workspace, "jobs"), "running" if running else None
    counts = ("total", "succeeded", "failed")
    columns = ("created_at", "id", "kind", "webhook_id", "state", "waiting_for", *counts)
    out.rows(newest(remote.client, [path], limit, webhook=webhook, state=state), columns)


@api_command(jobs, "show", "job show -w acme JOB --wait")
def show_job(
    remote: Remote, out: Output, job: JobId, wait: Wait = False, workspace: Workspace = None
) -> None:
    """Show a job's progress."""
    found = remote.client.request("GET", remote.path(workspace, "jobs", job))
    _show(lambda: remote.client, remote.path(workspace, "jobs"), found, out, wait=wait)


@api_command(jobs, "cancel", "job cancel -w acme JOB")
def cancel_job(remote: Remote, out: Output, job: JobId, workspace: Workspace = None) -> None:
    """Cancel a job. The deliveries that it has started still go out."""
    path = remote.path(workspace, "jobs", job)
    out.record(_operator_or_manager(remote, workspace).request("DELETE", path, repeatable=True))


def _operator_or_manager(remote: Remote, workspace: str | None) -> Client:
    """The operator key is used as it is even under `dashboard_only`, as a session may do less."""
    return remote.client if remote.me["kind"] == "operator" else remote.manager(workspace)


def _show(
    client: Callable[[], Client], jobs_path: str, job: Row, out: Output, *, wait: bool
) -> None:
    if not wait:
        out.record(job)
        return
    advice = f"The job goes on. `hookferry job cancel {job['id']}` stops it."
    with if_cut_short(advice), progress_bar(job["kind"].capitalize()) as show:
        waiting_for = ""
        while job["finished_at"] is None:
            if job["waiting_for"] != waiting_for and (waiting_for := job["waiting_for"]) in _HOLDS:
                tell(_HOLDS[waiting_for])
            show(job["succeeded"] + job["failed"] + job["passed_over"], job["total"])
            time.sleep(_POLL_SECONDS)
            job = client().request("GET", f"{jobs_path}/{job['id']}")
    out.record(job)
    if job["state"] == "failed":
        raise CommandError(f"The job failed on hookferry's side before its end. {job['error']}")
    if shortfalls := list(_shortfalls(job)):
        raise CommandError(" ".join(shortfalls))


def _shortfalls(job: Row) -> Iterator[str]:
    if job["state"] != "done":
        yield _STOP_REASONS.get(job["stop_reason"], f"The job was {job['state']}.")
    if job["failed"]:
        yield f"{job['failed']:,} failed again. `hookferry log` shows how."
    if job["undelivered"]:
        yield f"Still undelivered: {job['undelivered']:,}."
    if job["dead"]:
        yield f"With no attempt left: {job['dead']:,}, which only `hookferry replay` can send."
