"""Recover: redeliver a webhook's failed and skipped deliveries."""

from hookferry.core.deliveries import Chain, State
from hookferry.core.errors import Problem
from hookferry.core.jobs import Job, Pick, Recover
from hookferry.core.webhooks import Webhook
from hookferry.core.workspaces import WorkspaceRef
from hookferry.flows import chains
from hookferry.store import changes, events, log, paging

_STATES: tuple[State, ...] = ("failed", "skipped")


def pick(workspace: WorkspaceRef, webhook: Webhook, task: Recover, room: int) -> Recover:
    window = paging.Window(
        limit=room, cursor=task.cursor, since=task.since, until=task.until, oldest_first=True
    )
    if task.cursor is None:
        task = task.but(total=log.count_chains(workspace, webhook.tag, window, _STATES))
    page = log.page_deliveries(workspace, webhook.tag, window, states=_STATES)
    picks: dict[str, Pick] = {}
    for found in page.items:
        # After a replay an event can have two failed deliveries, and only one is to go.
        if not (found.chain and found.chain.test) and found.event_id not in picks:
            picks[found.event_id] = Pick(
                delivery_id=found.id,
                event_id=found.event_id,
                attempts_before=len(found.attempt_ids),
            )
    task = task.with_picks(list(picks.values()), examined=len(page.items))
    return task.but(cursor=page.next_cursor, all_picked=page.next_cursor is None)


@changes.until_no_conflict
def start(job: Job, webhook: Webhook, picked: Pick) -> Chain | None:
    """The chain to queue, unless the delivery has moved on since it was picked."""
    delivery = log.get_deliveries(job.workspace, [picked.delivery_id]).get(picked.delivery_id)
    event = events.get_readable(job.workspace, picked.event_id)
    if not (delivery and event) or len(delivery.attempt_ids) != picked.attempts_before:
        return None
    if delivery.in_progress:  # A step that died may have started it and not queued it.
        return delivery.chain
    try:
        return chains.redeliver(job.workspace, webhook, delivery, event)
    except Problem:
        return None
