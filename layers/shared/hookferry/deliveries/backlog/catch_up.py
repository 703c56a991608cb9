"""Brings retries forward: one to try a receiver that is down, and an outage's once it is back."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from hookferry.config import settings
from hookferry.deliveries import log
from hookferry.deliveries.backlog import adding, entries
from hookferry.deliveries.backlog.entries import Row
from hookferry.deliveries.backlog.head import CatchUp, Head
from hookferry.deliveries.delivery import Chain
from hookferry.deliveries.snapshot import Snapshot
from hookferry.formats.profiles import Profile
from hookferry.platform import clock
from hookferry.platform.grouping import chunks, portions
from hookferry.platform.items import UnreadableError
from hookferry.platform.jobs import Job
from hookferry.platform.records import WorkspaceRef
from hookferry.platform.unit_of_work import ConflictError, commit, until_no_conflict
from hookferry.webhooks import webhook_rows
from hookferry.webhooks.webhook import Webhook

_ROWS_AT_A_TIME = 25
"""At three writes each, they fit one transaction with the head."""
_MOST_ROWS_FOR_A_PROBE = 500
_ROWS_PER_STEP = 500


def bring_one_forward(head: Head, profile: Profile, tried_last: Sequence[str]) -> Row | None:
    """Make one retry due now, if possible of a delivery not tried lately. It needs the lease."""
    now = clock.now()
    rows = entries.read(head.workspace, head.tag, entries.due_by(now), size=_ROWS_AT_A_TIME)
    places = {id_: place for place, id_ in enumerate(tried_last)}
    spare: list[Chain] = []
    for group in portions(islice(rows, _MOST_ROWS_FOR_A_PROBE), _ROWS_AT_A_TIME):
        spare += _with_spare_attempts(head.workspace, group, profile)
        if any(chain.id not in places for chain in spare):
            break
    if not spare:
        return None
    chain = min(spare, key=lambda chain: (places.get(chain.id, -1), len(chain.attempt_ids)))
    try:
        return entries.row_of(commit(*adding.requeued(chain, chain.due_now(now, "retry"))))
    except ConflictError:  # A user has just sent it again, which tries the receiver as well.
        return None


def step(job: Job, task: CatchUp) -> Job | None:
    now = clock.now()
    webhook = webhook_rows.get_with_tag(job.workspace, task.webhook_id, task.webhook_tag)
    if not (webhook and webhook.enabled):
        return None
    low = max(task.cursor or "", entries.due_by(now))
    found = entries.read(job.workspace, webhook.tag, low, size=_ROWS_PER_STEP)
    rows = list(islice(found, _ROWS_PER_STEP))
    for group in chunks(rows, _ROWS_AT_A_TIME):
        _bring_forward(job.workspace, webhook, task, group)
    if len(rows) < _ROWS_PER_STEP:
        return None
    return job.next_step(task.but(cursor=entries.after(rows[-1].key)), clock.now())


@until_no_conflict
def _bring_forward(
    workspace: WorkspaceRef, webhook: Webhook, task: CatchUp, rows: list[Row]
) -> None:
    now, profile = clock.now(), settings.config().profile(webhook.profile)
    changes = [
        change
        for chain in _with_spare_attempts(workspace, rows, profile)
        if task.since <= chain.failed_at <= task.until
        for change in adding.requeued(chain, chain.due_now(now, "retry"))
    ]
    if changes:
        adding.commit_and_wake(workspace, webhook, *changes)


def _with_spare_attempts(workspace: WorkspaceRef, rows: list[Row], profile: Profile) -> list[Chain]:
    delivery_ids = {entry.delivery_id: None for row in rows for entry in row.record.entries}
    snapshot = Snapshot(key for id_ in delivery_ids for key in log.delivery_keys(workspace, id_))
    chains = []
    for delivery_id in delivery_ids:
        with suppress(UnreadableError):
            found = snapshot.delivery(workspace, delivery_id)
            if found and found.chain and found.state == "retrying":
                chains.append(found.chain)
    return [chain for chain in chains if chain.can_spare_one(profile)]
