"""Sets stored events' deliveries on their way: as tickets, or into their webhooks' backlogs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from hookferry.deliveries import routing
from hookferry.deliveries.backlog import adding, entries
from hookferry.events.event import Event, Target
from hookferry.platform import aws, clock, ids, queues, table
from hookferry.platform.items import UnreadableError
from hookferry.platform.queues import Ticket, Wakeup
from hookferry.platform.records import WorkspaceRef
from hookferry.platform.schedule import LEASE
from hookferry.platform.telemetry import logger
from hookferry.platform.threads import side_by_side
from hookferry.webhooks import webhook_rows
from hookferry.webhooks.roster import Roster
from hookferry.webhooks.webhook import Webhook


class Stored(NamedTuple):
    roster: Roster
    event: Event
    is_repeat: bool
    """Whether an earlier call stored the event."""


class _Outgoing(NamedTuple):
    """A delivery, with its event's place in the call."""

    place: int
    workspace: WorkspaceRef
    event: Event
    target: Target
    is_repeat: bool


def queue_deliveries(published: Sequence[Stored]) -> list[bool]:
    """Returns, for each event, whether all its deliveries are queued.

    A repeat is queued too, because the first call may have died before it got that far.
    """
    rosters = {roster.workspace.id: roster for roster, _, _ in published}.values()
    webhooks = {webhook.tag: webhook for roster in rosters for webhook in roster.webhooks}
    by_tag: dict[int, list[_Outgoing]] = defaultdict(list)
    for place, (roster, event, is_repeat) in enumerate(published):
        for target in event.first_targets:
            one = _Outgoing(place, roster.workspace.ref, event, target, is_repeat)
            by_tag[ids.tag_of(target.id)].append(one)

    failed: set[int] = set()
    tickets: list[_Outgoing] = []
    steps: list[Callable[[], list[_Outgoing]]] = []
    for tag, group in by_tag.items():
        try:
            # A repeat may be for a deleted webhook, whose order counts again if it is restored.
            webhook = webhooks.get(tag) or webhook_rows.get_with_tag(
                group[0].workspace, group[0].target.webhook_id, tag
            )
        except (*aws.AWS_ERRORS, UnreadableError):
            logger.exception("Could not read a webhook", workspace=group[0].workspace.id)
            failed.update(one.place for one in group)
            continue
        waiting = _for_backlog(webhook, group) if webhook else []
        places = {one.place for one in waiting}
        tickets += [one for one in group if one.place not in places]
        steps += [partial(_add, webhook, waiting)] if webhook and waiting else []
    tickets.sort(key=lambda one: one.place)
    steps += [partial(_send, webhooks, tickets)] if tickets else []
    failed |= {one.place for some in side_by_side(lambda step: step(), steps) for one in some}
    return [place not in failed for place in range(len(published))]


def _for_backlog(webhook: Webhook, group: list[_Outgoing]) -> list[_Outgoing]:
    # SQS would reorder tickets. That matters while disabled too, as it may be enabled by then.
    if webhook.ordered:
        return group
    if not webhook.enabled:
        return []
    if webhook.is_polled:  # Nothing can be on its way, and a repeat's ticket would be overtaken.
        return group
    fresh = [one for one in group if not one.is_repeat]
    return fresh if adding.must_wait(webhook, len(fresh), clock.now()) else []


def _add(webhook: Webhook, group: list[_Outgoing]) -> list[_Outgoing]:
    """Returns those that may not have been added."""
    added = [entries.first_attempt(o.event, o.target.id, ordered=webhook.ordered) for o in group]
    try:
        adding.add(group[0].workspace, webhook, added)
    except (*table.FAILURES, UnreadableError):
        logger.exception("Could not add to a backlog", workspace=group[0].workspace.id)
        return group
    return []


def _send(webhooks: Mapping[int, Webhook], group: list[_Outgoing]) -> list[_Outgoing]:
    """Returns those that could not be queued."""
    parts = _light_messages(webhooks, group)
    together = Counter((ids.tag_of(one.target.id), one.is_repeat) for one in group)
    wakeups = [
        Wakeup(
            "light" if one.place in parts else "deliveries",
            one.workspace,
            Ticket(one.event.id, one.target.webhook_id, one.target.id),
            # By then the first call's request has its outcome, and the worker sends nothing.
            delay_seconds=LEASE // clock.SECOND if one.is_repeat else 0,
            data_size=one.event.data_size,
            part=parts.get(one.place, 0),
            together=together[ids.tag_of(one.target.id), one.is_repeat],
        )
        for one in group
    ]
    unsent = queues.send(wakeups)
    return [one for one, wakeup in zip(group, wakeups, strict=True) if wakeup in unsent]


def _light_messages(webhooks: Mapping[int, Webhook], group: list[_Outgoing]) -> dict[int, int]:
    """The places of the events that go to the small worker, each with the number of its message."""
    together: dict[tuple[WorkspaceRef, bool], dict[int, list[routing.Weight]]] = defaultdict(dict)
    for one in group:
        weight = webhooks.get(ids.tag_of(one.target.id)), one.event.data_size
        together[one.workspace, one.is_repeat].setdefault(one.place, []).append(weight)
    return {
        place: number
        for events in together.values()
        if (numbers := routing.light_messages(list(events.values())))
        for place, number in zip(events, numbers, strict=True)
    }
