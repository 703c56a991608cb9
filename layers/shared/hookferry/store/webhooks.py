"""Webhooks, and the tags that lead from an attempt's id to its webhook."""

from hookferry.core import ids
from hookferry.core.records import Versioned
from hookferry.core.webhooks import RESTORE_WINDOW, Webhook
from hookferry.core.workspaces import WorkspaceRef
from hookferry.store import changes, paging, table, workspaces
from hookferry.store.items import Key, Place


class Tag(Versioned, frozen=True, kw_only=True):
    workspace: WorkspaceRef
    webhook_id: str


def key(workspace: WorkspaceRef, webhook_id: str) -> Key:
    return workspaces.webhook_key(workspace.id, workspace.generation, webhook_id)


def get(workspace: WorkspaceRef, webhook_id: str) -> Webhook | None:
    """The webhook, also while it is deleted but can be restored."""
    return table.get(key(workspace, webhook_id), Webhook)


def put(workspace: WorkspaceRef, webhook: Webhook) -> changes.Change[Webhook]:
    expires_at = None if webhook.deleted_at is None else webhook.deleted_at + RESTORE_WINDOW
    return changes.put(webhook, Place(key(workspace, webhook.id), expires_at=expires_at))


def claim_tag(workspace: WorkspaceRef, webhook: Webhook) -> changes.Change[Tag]:
    """Conflicts if another webhook has the tag."""
    place = Place(_tag_key(webhook.tag), view=Key(_tags_of(workspace), webhook.position))
    return changes.put(Tag(workspace=workspace, webhook_id=webhook.id), place)


def owner_of(attempt_id: str) -> tuple[WorkspaceRef, Webhook] | None:
    """The webhook that an attempt or delivery was made for, in whichever workspace."""
    tag = table.get(_tag_key(ids.tag_of(attempt_id)), Tag)
    if tag is None:
        return None
    webhook = get(tag.workspace, tag.webhook_id)
    return (tag.workspace, webhook) if webhook and webhook.owns(attempt_id) else None


def delete_all(workspace: WorkspaceRef) -> None:
    """Remove a deleted workspace's webhooks and tags."""
    partition, prefix = key(workspace, "")
    keys = map(Key.of, table.partition(partition))
    table.delete_items(found for found in keys if found.sk.startswith(prefix))
    table.delete_items(paging.all_keys(paging.Lane(_tags_of(workspace))))


def _tag_key(tag: int) -> Key:
    return Key(f"T#{tag:x}")


def _tags_of(workspace: WorkspaceRef) -> str:
    return f"T#{workspace.generation}"
