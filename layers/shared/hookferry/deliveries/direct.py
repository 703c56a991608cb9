"""The direct path: first attempts for a webhook that has no backlog, with no row until the outcome.

Whatever must wait is handed to the webhook's backlog.
"""

from functools import partial

from hookferry.config import settings
from hookferry.deliveries import log, routing
from hookferry.deliveries.backlog import adding, entries
from hookferry.deliveries.batch import Batch
from hookferry.deliveries.capacity import Capacity
from hookferry.deliveries.delivery import new_chain, why_unwanted
from hookferry.deliveries.direct_sending import DirectSending
from hookferry.deliveries.dispatch import Dispatch, prepare
from hookferry.deliveries.payloads import Payloads
from hookferry.deliveries.snapshot import FRESH_FOR, Snapshot, webhook_keys
from hookferry.formats.profiles import MAX_TIMEOUT_SECONDS
from hookferry.platform import clock, ids
from hookferry.platform.grouping import grouped
from hookferry.platform.queues import Ticket
from hookferry.platform.telemetry import logger
from hookferry.platform.unit_of_work import commit
from hookferry.webhooks.webhook import Webhook
from hookferry.webhooks.webhook_secrets import unseal

_LATE_AFTER = 5 * clock.MINUTE
"""A ticket this old has probably come back from a worker that failed. A backlog can find out which
delivery is to blame, while a message fails again with all its tickets."""

Groups = dict[Ticket, tuple[Webhook, list[Ticket]]]
"""Each webhook and its tickets, under the first of them."""


def deliver(batch: Batch, capacity: Capacity) -> None:
    wanted = batch.each(partial(_needs_first_attempt, batch), batch.tickets)
    # The worker that stored a retry may have died before it woke the backlog.
    chains = batch.each(batch.chain, [ticket for ticket in wanted if not wanted[ticket]])
    waiting = {ticket: chain for ticket, chain in chains.items() if chain and chain.next_attempt_id}
    batch.side_by_side(lambda ticket: adding.take_over(waiting[ticket]), waiting)

    groups = _by_webhook(batch, [ticket for ticket in wanted if wanted[ticket]])
    # If a webhook's head cannot be read, its deliveries join the backlog, which is always safe.
    waits = batch.each(lambda first: _must_wait(batch, capacity, *groups[first]), groups)
    queued = [first for first in groups if waits.get(first, True)]
    _add_to_backlogs(batch, {first: groups.pop(first) for first in queued})

    dispatches = _prepare(batch, groups, capacity.payloads)
    _add_to_backlogs(batch, outdated := _outdated(batch, groups))
    for _, tickets in outdated.values():
        for ticket in tickets:
            dispatches.pop(ticket, None)
    if dispatches and clock.now() > capacity.last_start(MAX_TIMEOUT_SECONDS):
        raise TimeoutError("Too little time is left to give receivers their whole timeout.")
    DirectSending(batch, capacity).run(dispatches)


def _needs_first_attempt(batch: Batch, ticket: Ticket) -> bool:
    workspace, rows, now = batch.workspace(ticket), batch.rows, clock.now()
    if ticket.number or rows.delivery(workspace, ticket.delivery_id):
        return False
    if not rows.workspace_exists(workspace):
        return False
    event = rows.event(workspace, ticket.event_id, ticket.delivery_id)
    if event is None and now >= ids.time_of(ticket.delivery_id) + settings.config().retention:
        logger.warning("A ticket outlived its event", event=ticket.event_id)
        return False
    event = event or batch.event(ticket)
    # Past the event's own expiry, a missing row may be a success that has expired.
    return not event.erased and now < event.expires_at


def _by_webhook(batch: Batch, tickets: list[Ticket]) -> Groups:
    """A delivery whose webhook is disabled or deleted ends here, as skipped."""

    def skip(ticket: Ticket) -> None:
        chain = new_chain(batch.workspace(ticket), batch.event(ticket), ticket.delivery_id)
        commit(log.put_chain(chain.skipped(why_unwanted(batch.webhook(ticket)))))

    webhooks = batch.each(batch.webhook, tickets)
    enabled = {ticket: one for ticket, one in webhooks.items() if one and one.enabled}
    batch.side_by_side(skip, [ticket for ticket in webhooks if ticket not in enabled])
    by_tag = grouped(enabled, lambda ticket: enabled[ticket].tag)
    return {group[0]: (enabled[group[0]], group) for group in by_tag.values()}


def _must_wait(batch: Batch, capacity: Capacity, webhook: Webhook, tickets: list[Ticket]) -> bool:
    if capacity.is_small and not routing.is_light(webhook):  # It has changed since the publish.
        return True
    head, now = batch.head(tickets[0]), clock.now()
    at_once = max(len(tickets), *map(batch.queued_together, tickets))
    if head and (head.is_active(now) or at_once > head.pace.at_url_of(webhook).window):
        return True
    is_late = any(now - batch.event(ticket).accepted_at > _LATE_AFTER for ticket in tickets)
    return is_late or adding.must_wait(webhook, len(tickets), now)


def _add_to_backlogs(batch: Batch, groups: Groups) -> None:
    def add(first: Ticket) -> None:
        webhook, tickets = groups[first]
        added = [entries.first_attempt(batch.event(one), one.delivery_id) for one in tickets]
        adding.add(batch.workspace(first), webhook, added)

    done = batch.side_by_side(add, groups)
    batch.fail(ticket for first in groups.keys() - done.keys() for ticket in groups[first][1])


def _prepare(batch: Batch, groups: Groups, payloads: Payloads) -> dict[Ticket, Dispatch]:
    secrets = batch.each(lambda first: unseal(batch.workspace(first), groups[first][0]), groups)
    batch.fail(ticket for first in groups.keys() - secrets.keys() for ticket in groups[first][1])
    firsts = {ticket: first for first in secrets for ticket in groups[first][1]}

    def build(ticket: Ticket) -> Dispatch:
        first, event = firsts[ticket], batch.event(ticket)
        workspace, webhook = batch.workspace(ticket), groups[first][0]
        return prepare(
            workspace, webhook, secrets[first], event, ticket.delivery_id, payloads=payloads
        )

    payloads.fetch((batch.workspace(ticket), batch.event(ticket)) for ticket in firsts)
    # An event's deliveries go together, so that a format spells its data once for all of them.
    return batch.each(build, sorted(firsts, key=lambda ticket: batch.event(ticket).stamp))


def _outdated(batch: Batch, groups: Groups) -> Groups:
    """Those whose webhook has changed, if preparing took so long that it had to be read again."""
    if not groups or clock.now() - batch.read_at < FRESH_FOR:
        return {}
    rows = Snapshot(
        key for first in groups for key in webhook_keys(batch.workspace(first), first.webhook_id)
    )
    return {
        first: (webhook, tickets)
        for first, (webhook, tickets) in groups.items()
        if rows.webhook(batch.workspace(first), webhook.id, webhook.tag) != webhook
        or not rows.workspace_exists(batch.workspace(first))
    }
