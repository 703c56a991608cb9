"""What only a poll webhook has: its token, and an end of its own when nobody polls it."""

import hmac
from contextlib import suppress

from hookferry.access.actors import Actor, unauthorized
from hookferry.access.credentials import POLL_PREFIX, new_token
from hookferry.destinations.kinds import Poll
from hookferry.platform import clock, jobs
from hookferry.platform.errors import Problem
from hookferry.platform.jobs import Job
from hookferry.platform.records import WorkspaceRef
from hookferry.platform.unit_of_work import Change, ConflictError, Decision, commit
from hookferry.platform.vault import hash_token
from hookferry.webhooks import webhook_rows
from hookferry.webhooks.auditing import put_audited
from hookferry.webhooks.lookup import find_webhook
from hookferry.webhooks.tasks import DeleteWhenIdle
from hookferry.webhooks.webhook import Webhook
from hookferry.workspaces.workspace import Workspace

_NOTED_EVERY = 30 * clock.SECOND
"""So that few polls write. An idle webhook lasts this much longer, and so never ends early."""


def find_polled(actor: Actor, workspace_id: str, webhook_id: str) -> tuple[Workspace, Webhook]:
    """A poll token is checked here. A wrong one learns nothing about what exists."""
    if actor.poll_token_hash is None:
        workspace, webhook = find_webhook(actor, workspace_id, webhook_id)
        if not webhook.is_polled:
            raise Problem(
                "not_polled", "This webhook is sent to. Only a poll webhook has messages."
            )
        return workspace, webhook
    with suppress(Problem):
        workspace, webhook = find_webhook(actor, workspace_id, webhook_id)
        if hmac.compare_digest(webhook.poll_token_hash or "", actor.poll_token_hash):
            return workspace, webhook
    raise unauthorized()


def with_token(webhook: Webhook) -> tuple[Webhook, str | None]:
    """A webhook has a token for as long as it is polled. Returns the token if it is new."""
    if not webhook.is_polled:
        return webhook.but(poll_token_hash=None), None
    return (webhook, None) if webhook.poll_token_hash else _with_new_token(webhook)


def rotate_token(actor: Actor, workspace_id: str, webhook_id: str) -> Decision[str]:
    workspace, before = find_polled(actor, workspace_id, webhook_id)
    webhook, token = _with_new_token(before)
    row = put_audited(actor, workspace.ref, "webhook.poll_token_rotated", before, webhook)
    return Decision(token, [row])


def idle_timeout(webhook: Webhook) -> int | None:
    """In milliseconds, from the last poll that was noted."""
    destination = webhook.destination
    if not (isinstance(destination, Poll) and destination.idle_timeout_seconds):
        return None
    return destination.idle_timeout_seconds * clock.SECOND + _NOTED_EVERY


def watch_for_idleness(
    workspace: WorkspaceRef, before: Webhook | None, after: Webhook
) -> list[Change[Job]]:
    """The job to commit with a webhook that has just been given its timeout, or been restored."""
    timeout = idle_timeout(after)
    if timeout is None or (before and not before.deleted and idle_timeout(before) == timeout):
        return []
    task = DeleteWhenIdle(webhook_id=after.id, webhook_tag=after.tag, timeout=timeout)
    return [jobs.start(workspace, task, timeout)]


def note_poll(workspace: WorkspaceRef, webhook: Webhook) -> None:
    now = clock.now()
    if idle_timeout(webhook) and now - webhook.polled_at >= _NOTED_EVERY:
        with suppress(ConflictError):  # The next poll makes up for it.
            commit(webhook_rows.put(workspace, webhook.but(polled_at=now)))


def _with_new_token(webhook: Webhook) -> tuple[Webhook, str]:
    token = new_token(POLL_PREFIX, f"{webhook.tag:x}")
    return webhook.but(poll_token_hash=hash_token(token)), token
