"""Keeps each webhook's health on its row, and disables one whose receiver has gone."""

from collections import defaultdict

from hookferry import queues
from hookferry.core import clock
from hookferry.core.health import after_attempts
from hookferry.core.jobs import MailDisabled, new_job
from hookferry.core.webhooks import Webhook
from hookferry.core.workspaces import WorkspaceRef
from hookferry.flows.attempt import Outcome
from hookferry.flows.notices import Notices
from hookferry.store import changes, jobs, log, paging, webhooks
from hookferry.telemetry import logger
from hookferry.threads import side_by_side


def update(outcomes: list[Outcome], notices: Notices) -> None:
    by_webhook: dict[int, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        by_webhook[outcome.ticket.webhook.tag].append(outcome)

    def try_to_write(group: list[Outcome]) -> None:
        try:
            _write(group, notices)
        except Exception:  # The outcomes are recorded, and the next one makes up for this.
            logger.exception("Could not update a webhook's health")

    side_by_side(try_to_write, filter(_changes_health, by_webhook.values()))


def _changes_health(group: list[Outcome]) -> bool:
    ticket = group[0].ticket
    attempts = [outcome.attempt for outcome in group]
    return after_attempts(ticket.webhook, ticket.profile, attempts) != ticket.webhook


@changes.until_no_conflict
def _write(group: list[Outcome], notices: Notices) -> None:
    ticket, attempts = group[0].ticket, [outcome.attempt for outcome in group]
    workspace = ticket.workspace
    before = webhooks.get(workspace, ticket.webhook.id)
    if before is None or before.tag != ticket.webhook.tag:
        return
    after = after_attempts(before, ticket.profile, attempts)
    if after.disabled_reason == "failing" and _has_succeeded(workspace, before):
        after = after_attempts(before.healthy(), ticket.profile, attempts)
    if after == before:
        return
    follow_ups = []
    if cause := after.disabled_reason:
        follow_ups = [
            new_job(workspace, MailDisabled(webhook_id=after.id), clock.now()),
            *notices.about(
                workspace, "webhook.disabled", webhook=after.id, event=ticket.event.id, cause=cause
            ),
        ]
    changes.commit(webhooks.put(workspace, after), *map(jobs.put, follow_ups))
    if cause:
        logger.warning("Webhook disabled", workspace=workspace.id, webhook=after.id, cause=cause)
    queues.wake(follow_ups)


def _has_succeeded(workspace: WorkspaceRef, webhook: Webhook) -> bool:
    """Whether the log holds a success that failed to clear `failing_since`."""
    window = paging.Window(limit=1, since=webhook.failing_since)
    return bool(log.page_attempts(workspace, webhook.tag, window, only_successes=True).items)
