"""Events, keyed by their publisher's id and listed by when they were accepted."""

from hookferry.core import ids
from hookferry.core.events import Event
from hookferry.core.workspaces import WorkspaceRef
from hookferry.store import changes, paging, table
from hookferry.store.items import Item, Key, Place, unpack


def key(workspace: WorkspaceRef, event_id: str) -> Key:
    return Key(f"E#{workspace.generation}#{event_id}")


def get(workspace: WorkspaceRef, event_id: str) -> Event | None:
    """The event, or its tombstone."""
    return table.get(key(workspace, event_id), Event)


def get_readable(workspace: WorkspaceRef, event_id: str) -> Event | None:
    event = get(workspace, event_id)
    return None if event is None or event.erased else event


def get_all(workspace: WorkspaceRef, event_ids: list[str]) -> list[Event]:
    found = table.get_all([key(workspace, event_id) for event_id in event_ids], Event)
    return [event for event in found if not event.erased]


def put(workspace: WorkspaceRef, event: Event) -> changes.Change[Event]:
    place = Place(
        key(workspace, event.id),
        view=Key(f"{_view(workspace)}#{ids.shard_of(event.stamp)}", event.stamp),
        event_type=event.content.type,
        # A tombstone stays, so that a publisher's late repeat cannot bring the data back.
        expires_at=None if event.erased else event.kept_until,
    )
    return changes.put(event, place)


def page(
    workspace: WorkspaceRef, window: paging.Window, event_type: str | None = None
) -> paging.Page[Event]:
    def load(items: dict[str, Item]) -> dict[str, Event]:
        found = paging.records(Event)(items).items()
        return {stamp: event for stamp, event in found if event.stamp == stamp and not event.erased}

    return paging.page(_lanes(workspace), window, load, event_type)


def page_of_all(workspace: WorkspaceRef, window: paging.Window) -> paging.Page[Event]:
    """With tombstones and expired events, for a sweep."""

    def load(items: dict[str, Item]) -> dict[str, Event]:
        whole = table.get_items(map(Key.of, items.values()))
        found = {stamp: whole.get(Key.of(item)) for stamp, item in items.items()}
        return {stamp: unpack(item, Event) for stamp, item in found.items() if item}

    return paging.page(_lanes(workspace), window, load)


def count(workspace: WorkspaceRef, window: paging.Window) -> int | None:
    return paging.count(_lanes(workspace), window)


def delete(workspace: WorkspaceRef, event_id: str) -> None:
    table.delete_items([key(workspace, event_id)])


def _view(workspace: WorkspaceRef) -> str:
    return f"E#{workspace.generation}"


def _lanes(workspace: WorkspaceRef) -> list[paging.Lane]:
    return paging.sharded(_view(workspace))
