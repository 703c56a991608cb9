"""Keeps each webhook's health on its row, and disables one whose receiver has gone."""

from collections.abc import Mapping, Sequence

from hookferry.deliveries import log_pages
from hookferry.deliveries.attempt import Attempt
from hookferry.deliveries.dispatch import Dispatch
from hookferry.formats.profiles import Profile
from hookferry.platform import clock, jobs
from hookferry.platform.grouping import grouped
from hookferry.platform.jobs import Job
from hookferry.platform.records import WorkspaceRef
from hookferry.platform.telemetry import logger
from hookferry.platform.threads import side_by_side
from hookferry.platform.unit_of_work import Change, commit, until_no_conflict
from hookferry.webhooks import webhook_rows
from hookferry.webhooks.notices import Notices
from hookferry.webhooks.tasks import MailDisabled
from hookferry.webhooks.webhook import Webhook

_QUIET_ENDS_FAILING = 2 * clock.DAY
"""After this long with no attempt, the next failure starts a new count towards disabling."""
_LAST_FAILURE_PRECISION = clock.HOUR
"""So that a webhook which keeps failing is not written for each attempt."""


def after_attempts(webhook: Webhook, profile: Profile, attempts: Sequence[Attempt]) -> Webhook:
    """The webhook with its health brought up to date, and disabled if the profile says so."""
    # An attempt says nothing about a URL that was saved since, or that it never tried.
    tried = [a for a in attempts if a.url == webhook.address and a.reply.verdict != "not_tried"]
    failures = [attempt for attempt in tried if not attempt.success and attempt.trigger != "test"]
    if not webhook.enabled:
        return webhook
    if profile.disable_on_gone and any(attempt.reply.verdict == "gone" for attempt in failures):
        return webhook.but(disabled_reason="gone")
    if any(attempt.success for attempt in tried):
        return webhook.recovered()
    if not failures:
        return webhook

    first, last = min(a.sent_at for a in failures), max(a.sent_at for a in failures)
    since, noted = webhook.failing_since, webhook.last_failed_at or webhook.failing_since or first
    if since is None or first - noted >= _QUIET_ENDS_FAILING:
        since = noted = first
    given_up = profile.disable_after is not None and last - since >= profile.disable_after
    return webhook.but(
        failing_since=since,
        last_failed_at=last if last - noted >= _LAST_FAILURE_PRECISION else noted,
        disabled_reason="failing" if given_up else None,
    )


def recovery_notice(
    workspace: WorkspaceRef, before: Webhook, after: Webhook, cause: Attempt, notices: Notices
) -> list[Change[Job]]:
    """To commit with a webhook's new health, if that ends an outage that was reported."""
    if before.outage_since is None or after.outage_since is not None:
        return []
    details = {"webhook": after.id, "event": cause.event_id, "cause": "succeeded"}
    since = clock.rfc3339(before.outage_since)
    return notices.about(workspace, "webhook.recovered", **details, since=since)


class Health:
    """For one sender's attempts. It writes only when they may have changed something."""

    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self._written: set[int] = set()
        """The webhooks whose rows may no longer be as their dispatches have them."""

    def update(self, attempts: Mapping[Dispatch, Attempt]) -> None:
        by_tag = grouped(attempts, lambda dispatch: dispatch.webhook.tag)
        groups = {tag: [attempts[one] for one in group] for tag, group in by_tag.items()}

        def changes_health(tag: int) -> bool:
            webhook = by_tag[tag][0].webhook
            return after_attempts(webhook, by_tag[tag][0].profile, groups[tag]) != webhook

        def try_to_write(tag: int) -> None:
            try:
                _write(by_tag[tag][0], groups[tag], self._notices)
            except Exception:  # The outcomes are recorded, and the next one makes up for this.
                logger.exception("Could not update a webhook's health")

        changed = set(filter(changes_health, groups))
        side_by_side(try_to_write, [tag for tag in groups if tag in changed | self._written])
        self._written = self._written - groups.keys() | changed


@until_no_conflict
def _write(dispatch: Dispatch, attempts: list[Attempt], notices: Notices) -> None:
    workspace = dispatch.workspace
    before = webhook_rows.get_with_tag(workspace, dispatch.webhook.id, dispatch.webhook.tag)
    if before is None:
        return
    after = after_attempts(before, dispatch.profile, attempts)
    # The log may hold a success whose own write of the webhook was lost.
    if after.disabled_reason == "failing" and log_pages.latest_attempt(
        workspace, before.tag, before.failing_since, only_successes=True
    ):
        after = after_attempts(before.recovered(), dispatch.profile, attempts)
    if after == before:
        return
    last = max(attempts, key=lambda attempt: (attempt.success, attempt.sent_at))
    follow_ups = recovery_notice(workspace, before, after, last, notices)
    row = webhook_rows.put(workspace, after)
    if cause := after.disabled_reason:
        # Imported late, so that the worker starts without the audit log and access rules.
        from hookferry.webhooks.auditing import put_audited

        row = put_audited(None, workspace, "webhook.disabled", before, after)
        follow_ups += [
            jobs.start(workspace, MailDisabled(webhook_id=after.id)),
            *notices.about(
                workspace,
                "webhook.disabled",
                webhook=after.id,
                event=dispatch.event.id,
                cause=cause,
            ),
        ]
    commit(row, *follow_ups)
    if cause:
        logger.warning("Webhook disabled", workspace=workspace.id, webhook=after.id, cause=cause)
