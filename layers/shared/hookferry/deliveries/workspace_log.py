"""The attempts of all of a workspace's webhooks, read without asking each webhook.

An event leads to the first attempts that were sent on time, and signposts lead to all others.
"""

from collections.abc import Iterator
from itertools import islice

from hookferry.deliveries import log, log_pages, signposts
from hookferry.deliveries.attempt import ON_TIME_WITHIN, Attempt
from hookferry.deliveries.filters import AttemptFilter
from hookferry.events import event_rows
from hookferry.platform import ids, paging, table
from hookferry.platform.grouping import portions
from hookferry.platform.items import Item
from hookferry.platform.records import WorkspaceRef
from hookferry.platform.threads import side_by_side
from hookferry.webhooks import webhook_rows
from hookferry.webhooks.webhook import Webhook

_EVENTS_PER_READ = 25
_ATTEMPTS_PER_READ = 100

Leads = Iterator[tuple[str, list[str]]]
"""Attempts' ids, under an id from at most `ON_TIME_WITHIN` before they were sent."""


def page_attempts(
    workspace: WorkspaceRef, window: paging.Window, wanted: AttemptFilter
) -> paging.Page[Attempt]:
    wider = window.reaching_back(ON_TIME_WITHIN)
    streams = [
        paging.reordered(_followed(workspace, leads), window, ON_TIME_WITHIN)
        for leads in (_from_events(workspace, wider), signposts.read(workspace, wider))
    ]
    return paging.page([], window, log_pages.attempts_that_fit(wanted), also=streams)


def with_webhooks(attempts: list[Attempt]) -> list[tuple[Webhook, Attempt]]:
    """A deleted webhook's attempts are left out."""
    samples = {ids.tag_of(attempt.id): attempt.id for attempt in attempts}
    owners = filter(None, side_by_side(webhook_rows.owner_of, samples.values()))
    by_tag = {webhook.tag: webhook for _, webhook in owners if not webhook.deleted}
    return [(by_tag[tag], a) for a in attempts if (tag := ids.tag_of(a.id)) in by_tag]


def _from_events(workspace: WorkspaceRef, window: paging.Window) -> Leads:
    listed = event_rows.listed(workspace, window)
    while items := dict(islice(listed, _EVENTS_PER_READ)):
        events = event_rows.load_listed(items)
        for stamp in items:
            targets = events[stamp].first_targets if stamp in events else []
            yield stamp, [target.id for target in targets]


def _followed(workspace: WorkspaceRef, leads: Leads) -> Iterator[tuple[str, dict[str, Item]]]:
    for some in portions(leads, _EVENTS_PER_READ, lambda lead: len(lead[1]), _ATTEMPTS_PER_READ):
        keys = {at: [log.attempt_key(workspace, id_) for id_ in named] for at, named in some}
        items = table.get_items(key for named in keys.values() for key in named)
        for at, named in keys.items():
            yield at, log_pages.by_position(items[key] for key in named if key in items)
