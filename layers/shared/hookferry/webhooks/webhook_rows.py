"""Webhooks, and the tags that lead from an attempt's id to its webhook."""

import hashlib
from collections.abc import Iterator

from hookferry.config import settings
from hookferry.platform import clock, codec, ids, paging, table, unit_of_work
from hookferry.platform.items import Place
from hookferry.platform.records import Key, Versioned, WorkspaceRef
from hookferry.platform.schedule import Schedule
from hookferry.platform.unit_of_work import Change
from hookferry.webhooks import roster_revision, status_index
from hookferry.webhooks.webhook import RESTORE_WINDOW, Webhook
from hookferry.workspaces import workspace_rows

TAG_PREFIX = "T#"
_SORT_KEY_PREFIX = "H#"


class Tag(Versioned, frozen=True, kw_only=True):
    workspace: WorkspaceRef
    webhook_id: str
    id_prefix: str | None = None
    """Its webhook's, copied when that is deleted, because the tag outlives it."""


def key(workspace: WorkspaceRef, webhook_id: str) -> Key:
    sort_key = f"{_SORT_KEY_PREFIX}{workspace.generation}#{webhook_id}"
    return Key(workspace_rows.key(workspace.id).pk, sort_key)


def is_key(row_key: Key) -> bool:
    return row_key.pk.startswith(workspace_rows.PREFIX) and row_key.sk.startswith(_SORT_KEY_PREFIX)


def workspace_of(row_key: Key) -> WorkspaceRef:
    """Undoes `key`."""
    return WorkspaceRef(row_key.pk.partition("#")[2], row_key.sk.split("#")[1])


def get(workspace: WorkspaceRef, webhook_id: str) -> Webhook | None:
    """The webhook, also while it is deleted but can be restored."""
    in_use = table.get(key(workspace, webhook_id), Webhook)
    return in_use or table.get(_deleted_key(workspace, webhook_id), Webhook)


def get_with_tag(workspace: WorkspaceRef, webhook_id: str, tag: int) -> Webhook | None:
    """Like `get`, but None if the id has since been given to a new webhook."""
    found = get(workspace, webhook_id)
    return found if found and found.tag == tag else None


def each_deleted(workspace: WorkspaceRef) -> Iterator[Webhook]:
    """Those that can still be restored. No cap limits them, so they are read a page at a time."""
    return table.records_in(_deleted_key(workspace, "").pk, Webhook)


def put(workspace: WorkspaceRef, webhook: Webhook) -> Change[Webhook]:
    """One that is not deleted may have a deleted namesake's `origin`, and then replaces that."""
    row_key = (
        webhook.origin.key if webhook.origin and webhook.deleted else key(workspace, webhook.id)
    )
    return _put_at(row_key, workspace, webhook)


def claim_tag(workspace: WorkspaceRef, webhook: Webhook) -> Change[Tag]:
    """Conflicts if another webhook has the tag."""
    return _put_tag(Tag(workspace=workspace, webhook_id=webhook.id), webhook)


def move(workspace: WorkspaceRef, webhook: Webhook) -> Change[Webhook]:
    """Store a webhook that has just been deleted or restored, and set or lift its tag's expiry.

    A deleted one leaves the workspace's partition, which publishing reads whole.
    """
    row_key = (_deleted_key if webhook.deleted else key)(workspace, webhook.id)
    tag = table.get(_tag_key(webhook.tag), Tag) or Tag(workspace=workspace, webhook_id=webhook.id)
    tag = tag.but(id_prefix=webhook.id_prefix)
    return _put_at(row_key, workspace, webhook).along_with(_put_tag(tag, webhook))


def get_tag(attempt_id: str) -> Tag | None:
    """Says whose an attempt is for as long as it can be read, even if its webhook is gone."""
    return table.get(_tag_key(ids.tag_of(attempt_id)), Tag)


def id_prefix_of(tag: Tag) -> str:
    if tag.id_prefix is not None:
        return tag.id_prefix
    webhook = get(tag.workspace, tag.webhook_id)
    return webhook.id_prefix if webhook else ""


def all_tags(workspace: WorkspaceRef) -> list[int]:
    """Of every webhook that may still have a log."""
    keys = paging.all_keys(paging.Lane(_tags_of(workspace)))
    return [int(found.pk.removeprefix(TAG_PREFIX), 16) for found in keys]


def owner_of(attempt_id: str) -> tuple[WorkspaceRef, Webhook] | None:
    """The webhook that an attempt or delivery was made for, in whichever workspace."""
    tag = get_tag(attempt_id)
    if tag is None:
        return None
    webhook = get_with_tag(tag.workspace, tag.webhook_id, ids.tag_of(attempt_id))
    return (tag.workspace, webhook) if webhook else None


def delete_all(workspace: WorkspaceRef) -> None:
    """Remove a deleted workspace's webhooks and tags."""
    partition, prefix = key(workspace, "")
    table.delete_items(found for found in table.keys_in(partition) if found.sk.startswith(prefix))
    table.delete_items([roster_revision.key(workspace)])
    table.delete_items(table.keys_in(_deleted_key(workspace, "").pk))
    table.delete_items(paging.all_keys(paging.Lane(_tags_of(workspace))))


def _put_at(row_key: Key, workspace: WorkspaceRef, webhook: Webhook) -> Change[Webhook]:
    """Every write of a webhook comes here, so none can change what is cached of it unnoticed."""
    digest = hashlib.sha256(codec.encode(webhook.for_publishing())).digest()[:8]
    row = unit_of_work.put(webhook.but(published_as=digest), _place(row_key, webhook))
    if webhook.origin and digest == webhook.published_as:
        return row
    return row.along_with(roster_revision.move(workspace))


def _place(row_key: Key, webhook: Webhook) -> Place:
    report_at = webhook.report_due_at
    return Place(
        row_key,
        view=status_index.view_of(webhook, clock.now()),
        schedule=None if report_at is None else Schedule(due_at=report_at, check_at=report_at),
        expires_at=None if webhook.deleted_at is None else webhook.deleted_at + RESTORE_WINDOW,
    )


def _tag_expiry(webhook: Webhook) -> int | None:
    """A deleted webhook's tag outlasts all its attempts, so that each can still be reported."""
    if webhook.deleted_at is None:
        return None
    config = settings.config()
    waits = [wait for profile in config.profiles.values() for wait in profile.retry_waits]
    # Jitter can at most double a wait, and Retry-After and the event's margin add a day each.
    return webhook.deleted_at + config.retention + 2 * max(waits, default=0) + 2 * clock.DAY


def _put_tag(tag: Tag, webhook: Webhook) -> Change[Tag]:
    view = Key(_tags_of(tag.workspace), webhook.position)
    return unit_of_work.put(
        tag, Place(_tag_key(webhook.tag), view=view, expires_at=_tag_expiry(webhook))
    )


def _deleted_key(workspace: WorkspaceRef, webhook_id: str) -> Key:
    return Key(f"D#{workspace.generation}", webhook_id)


def _tag_key(tag: int) -> Key:
    return Key(f"{TAG_PREFIX}{tag:x}")


def _tags_of(workspace: WorkspaceRef) -> str:
    return TAG_PREFIX + workspace.generation
