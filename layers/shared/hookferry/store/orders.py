"""Reads all that the worker must know about a batch of orders, in one round trip."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from hookferry.core.attempts import Attempt
from hookferry.core.deliveries import Chain
from hookferry.core.events import Event
from hookferry.core.records import Record
from hookferry.core.webhooks import Webhook
from hookferry.core.workspaces import Workspace, WorkspaceRef
from hookferry.store import events, log, table, webhooks, workspaces
from hookferry.store.items import Key, live


class Wanted(NamedTuple):
    workspace: WorkspaceRef
    event_id: str
    webhook_id: str
    delivery_id: str


@dataclass(frozen=True)
class Facts:
    workspace_exists: bool
    event: Event | None
    webhook: Webhook | None
    first_attempt: Attempt | None
    chain: Chain | None


class Snapshot:
    def __init__(self, wanted: Sequence[Wanted]) -> None:
        self._keys = {one: _keys(one) for one in wanted}
        items = table.get_items(key for keys in self._keys.values() for key in keys)

        @cache  # Many orders share a row, and an event is costly to unpack.
        def read(key: Key, model: type[Record]) -> Any:
            return live(items.get(key), model)

        self._read = read

    def facts(self, wanted: Wanted) -> Facts:
        workspace_key, event_key, webhook_key, attempt_key, chain_key = self._keys[wanted]
        workspace = self._read(workspace_key, Workspace)
        webhook = self._read(webhook_key, Webhook)
        return Facts(
            workspace_exists=workspace is not None and workspace.ref == wanted.workspace,
            event=self._read(event_key, Event),
            webhook=webhook if webhook and webhook.owns(wanted.delivery_id) else None,
            first_attempt=self._read(attempt_key, Attempt),
            chain=self._read(chain_key, Chain),
        )


def _keys(wanted: Wanted) -> tuple[Key, Key, Key, Key, Key]:
    workspace = wanted.workspace
    return (
        workspaces.key(workspace.id),
        events.key(workspace, wanted.event_id),
        webhooks.key(workspace, wanted.webhook_id),
        *log.delivery_keys(workspace, wanted.delivery_id),
    )
