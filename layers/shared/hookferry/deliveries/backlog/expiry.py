"""Ends the messages that a poller did not acknowledge before their events expired."""

from contextlib import suppress
from typing import Any

from hookferry.deliveries import log
from hookferry.deliveries.backlog.entries import Entry
from hookferry.deliveries.delivery import Chain
from hookferry.deliveries.snapshot import Snapshot
from hookferry.platform import clock
from hookferry.platform.grouping import chunks
from hookferry.platform.items import UnreadableError
from hookferry.platform.records import WorkspaceRef
from hookferry.platform.unit_of_work import Change, commit, until_no_conflict
from hookferry.webhooks import webhook_rows
from hookferry.webhooks.notices import Notices
from hookferry.webhooks.webhook import Webhook

_SHOWN_FOR = 3 * clock.DAY
"""How long the log then has the delivery, whose event is gone."""
_PER_COMMIT = 40
"""A chain and a notice for each, and the webhook, fit one transaction."""


def end_lapsed(
    workspace: WorkspaceRef,
    webhook: Webhook,
    snapshot: Snapshot,
    some: list[Entry],
    notices: Notices,
) -> list[Entry]:
    """Returns the entries whose deliveries it has ended. The snapshot has their events."""
    lapsed = []
    for entry in some:
        with suppress(UnreadableError):
            if snapshot.event(workspace, entry.event_id, entry.delivery_id) is None:
                lapsed.append(entry)
    groups = chunks(lapsed, _PER_COMMIT)
    return [entry for group in groups for entry in _end(workspace, webhook, group, notices)]


@until_no_conflict
def _end(
    workspace: WorkspaceRef, webhook: Webhook, lapsed: list[Entry], notices: Notices
) -> list[Entry]:
    """Each is counted in the transaction that skips it, and so only once."""
    by_id = {entry.delivery_id: entry for entry in lapsed}
    chains = []
    for id_, delivery in log.readable_deliveries(workspace, by_id).items():
        chain = delivery.chain if delivery else _chain_for(workspace, webhook, by_id[id_])
        if chain and (delivery is None or chain.next_attempt_id):
            chains.append(chain.skipped("expired").but(expires_at=clock.now() + _SHOWN_FOR))
    current = webhook_rows.get_with_tag(workspace, webhook.id, webhook.tag)
    if not (chains and current):
        return []
    changes: list[Change[Any]] = [log.put_chain(chain) for chain in chains]
    for chain in chains:
        if not chain.test:
            changes += notices.delivery_exhausted(
                workspace, webhook, chain.event_id, chain.id, "expired"
            )
    counted = current.but(expired_messages=current.expired_messages + len(chains))
    commit(webhook_rows.put(workspace, counted), *changes)
    return [by_id[chain.id] for chain in chains]


def _chain_for(workspace: WorkspaceRef, webhook: Webhook, entry: Entry) -> Chain:
    return Chain(
        id=entry.delivery_id,
        workspace=workspace,
        webhook_id=webhook.id,
        event_id=entry.event_id,
        event_type=entry.event_type,
        data_size=entry.data_size,
        test=False,
        expires_at=entry.kept_until,
    )
