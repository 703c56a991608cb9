"""Release 0.1 put no webhook in the status index. This goes once through all that it stored."""

from collections.abc import Callable
from contextlib import suppress

from hookferry.platform import clock, paging, table, unit_of_work
from hookferry.platform.items import Place, readable
from hookferry.platform.records import Key, Versioned
from hookferry.platform.threads import side_by_side
from hookferry.platform.unit_of_work import ConflictError, commit
from hookferry.webhooks import status_index, webhook_rows
from hookferry.webhooks.webhook import Webhook
from hookferry.workspaces import workspace_rows

_KEY = Key("M#status_index")
_WORKSPACES_PER_STEP = 100


class Progress(Versioned, frozen=True, kw_only=True):
    cursor: str | None = None
    done: bool = False


def step(if_upgraded: Callable[[], None]) -> bool:
    """Safe to repeat. Returns whether there is more to do. Tells when it meets a row of 0.1."""
    progress = table.get(_KEY, Progress) or Progress()
    if progress.done:
        return False
    window = paging.Window(limit=_WORKSPACES_PER_STEP, cursor=progress.cursor)
    page = paging.page([workspace_rows.LANE], window, lambda entries: entries)
    if any(side_by_side(_index_webhooks, map(Key.of, page.items))):
        if_upgraded()
    progress = progress.but(cursor=page.next_cursor, done=page.next_cursor is None)
    try:
        commit(unit_of_work.put(progress, Place(_KEY)))
    except ConflictError:  # Another run is at it.
        return False
    return not progress.done


def _index_webhooks(workspace_key: Key) -> bool:
    """Returns whether any of the rows is in format 1."""
    items = list(table.partition(workspace_key.pk))
    for item in items:
        key = Key.of(item)
        is_unlisted = webhook_rows.is_key(key) and "vp" not in item
        webhook = readable(item, Webhook) if is_unlisted else None
        if webhook and status_index.view_of(webhook, clock.now()):
            with suppress(ConflictError):  # Whoever changed it has listed it.
                commit(webhook_rows.put(webhook_rows.workspace_of(key), webhook))
    return any(item.get("v") == {"N": "1"} for item in items)
