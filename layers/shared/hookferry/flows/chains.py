"""Gives a delivery a further attempt, and keeps its event for as long as that needs."""

from hookferry import settings
from hookferry.core import clock
from hookferry.core.deliveries import (
    Chain,
    Delivery,
    already_delivered,
    check_redelivery,
    in_progress,
    new_chain,
)
from hookferry.core.events import Event
from hookferry.core.webhooks import Webhook
from hookferry.core.workspaces import WorkspaceRef
from hookferry.store import changes, events, log


def redeliver(workspace: WorkspaceRef, webhook: Webhook, delivery: Delivery, event: Event) -> Chain:
    """Make the next attempt due now; the caller queues it. Raises Problem or ConflictError."""
    check_redelivery(delivery, webhook, settings.config().profile(webhook.profile))
    if delivery.state != "succeeded":
        _require_no_other_way(workspace, webhook, delivery, event)
    chain = (
        delivery.chain or new_chain(workspace, webhook.id, event, delivery.id).with_first_success()
    )
    return changes.commit(log.put_chain(outlived_by(event, chain.sent_again(clock.now()))))


def _require_no_other_way(
    workspace: WorkspaceRef, webhook: Webhook, delivery: Delivery, event: Event
) -> None:
    """After a replay an event has several deliveries, whose ids a receiver cannot relate."""
    others = [id_ for id_ in webhook.delivery_ids(event) if id_ != delivery.id]
    states = {other.state for other in log.get_deliveries(workspace, others).values()}
    if "succeeded" in states:
        raise already_delivered()
    if states & {"pending", "retrying"}:
        raise in_progress()


def outlived_by(event: Event, chain: Chain) -> Chain:
    """Extend the event's expiry if the next attempt needs that, and give the chain the same."""
    if chain.schedule and event.kept_for(chain.schedule.due_at) is not event:
        event = _extend(chain.workspace, event, chain.schedule.due_at)
    return chain.but(expires_at=event.kept_until)


@changes.until_no_conflict
def _extend(workspace: WorkspaceRef, event: Event, due_at: int) -> Event:
    current = events.get_readable(workspace, event.id)
    if current is None:
        return event
    extended = current.kept_for(due_at)
    return current if extended is current else changes.commit(events.put(workspace, extended))
