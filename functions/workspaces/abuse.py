"""Abuse reports."""

from hookferry import queues
from hookferry.core import clock, ids
from hookferry.core.reports import AbuseReport
from hookferry.core.urls import parse_url
from hookferry.flows.notices import Notices
from hookferry.store import changes, counters, jobs, log, reports, webhooks
from workspaces.models import ReportIn

REPORTS_PER_WEBHOOK_A_DAY = 10

_KEPT_FOR = 90 * clock.DAY


def report(body: ReportIn) -> None:
    """Store the report if its id is real. Anyone can call this, so what it stores is bounded."""
    attempt_id = ids.parse(body.delivery_id)
    owner = webhooks.owner_of(attempt_id) if attempt_id else None
    if attempt_id is None or owner is None:
        return
    workspace, webhook = owner
    attempts = log.get_attempts(workspace, [attempt_id])
    if not attempts or not counters.take(
        workspace, f"reports#{webhook.tag:x}", 1, limit=REPORTS_PER_WEBHOOK_A_DAY, window=clock.DAY
    ):
        return
    stored = AbuseReport(
        id=ids.new_id(),
        workspace_id=workspace.id,
        webhook_id=webhook.id,
        delivery_id=webhook.spell(attempt_id),
        host=parse_url(attempts[0].url).host,
        message=body.message,
        contact=body.contact,
        expires_at=clock.now() + _KEPT_FOR,
    )
    notices = Notices().about(
        workspace,
        "abuse.reported",
        webhook=webhook.id,
        event=attempts[0].event_id,
        report=stored.spelled,
        cause="reported",
    )
    changes.commit(reports.put(stored), *map(jobs.put, notices))
    queues.wake(notices)
