"""Events, keyed by their publisher's id and listed by when they were accepted.

An event is listed by its entry in the index, by a line in a listing, or by both.
"""

from dataclasses import replace
from functools import partial
from itertools import islice

from hookferry.events import listings, tag_rows
from hookferry.events.event import Event
from hookferry.platform import clock, ids, paging, table, unit_of_work
from hookferry.platform.backoff import retry
from hookferry.platform.items import Item, Place, to_item
from hookferry.platform.records import Key, Record, WorkspaceRef
from hookferry.platform.threads import side_by_side
from hookferry.platform.unit_of_work import Change, commit, until_no_conflict

PREFIX = "E#"

_INDEX_MAY_LAG = 10 * clock.SECOND
_INDEX_TRIES = 7
"""With their pauses, one to two seconds."""
_MOST_COMPARED = 20_000
"""Entries that a count looks for in the listings. It takes the oldest, as those get extended."""
_MARK = "~"
"""Sorts after every stamp, so that no list reads a mark."""


class _NotListedError(Exception):
    """Nothing is listed under a stamp, or nothing yet."""


def key(workspace: WorkspaceRef, event_id: str) -> Key:
    return Key(f"{PREFIX}{workspace.generation}#{event_id}")


def get(workspace: WorkspaceRef, event_id: str) -> Event | None:
    """The event, or its tombstone."""
    return table.get(key(workspace, event_id), Event)


def get_readable(workspace: WorkspaceRef, event_id: str) -> Event | None:
    event = get(workspace, event_id)
    return None if event is None or event.erased else event


def get_by_stamp(workspace: WorkspaceRef, stamp: str) -> Event | None:
    """The readable event. If it can only just have been stored, the index is given a moment."""

    def look() -> list[Key]:
        if found := paging.keys_at(paging.Lane(_partition(workspace, stamp)), stamp):
            return found
        moment = ids.time_of(stamp)
        lines = dict(
            _in_listings(workspace, paging.Window(limit=0, since=moment, until=moment + 1))
        )
        if lines.get(stamp):
            return [Key.of(lines[stamp])]
        raise _NotListedError

    is_new = abs(clock.now() - ids.time_of(stamp)) <= _INDEX_MAY_LAG
    try:
        keys = retry(look, tries=_INDEX_TRIES if is_new else 1, on=_NotListedError)
    except _NotListedError:
        return None
    return next((e for e in table.get_all(keys, Event) if e.stamp == stamp and not e.erased), None)


def get_all(workspace: WorkspaceRef, event_ids: list[str]) -> list[Event]:
    found = table.get_all([key(workspace, event_id) for event_id in event_ids], Event)
    return [event for event in found if not event.erased]


def put(workspace: WorkspaceRef, event: Event) -> Change[Event]:
    """The tags of an event that is kept longer are kept with it."""
    change = unit_of_work.put(event, _place(workspace, event))
    tags = tag_rows.put(workspace, event, overwrite=True) if event.extended_to else []
    return change.along_with(*tags)


def put_over_unreadable(workspace: WorkspaceRef, event: Event) -> Change[Event]:
    return unit_of_work.put_over_unreadable(event, _place(workspace, event))


def keep(workspace: WorkspaceRef, event: Event, due_at: int) -> Event:
    """Extend the event's expiry, if it would not outlast an attempt at `due_at`."""
    return event if event.kept_for(due_at) is event else _extend(workspace, event, due_at)


def page(
    workspace: WorkspaceRef, window: paging.Window, event_type: str | None = None
) -> paging.Page[Event]:
    return paging.page([], window, load_listed, event_type, also=[listed(workspace, window)])


def page_tagged(
    workspace: WorkspaceRef, tag: str, window: paging.Window, event_type: str | None = None
) -> paging.Page[Event]:
    def load(items: dict[str, Item]) -> dict[str, Event]:
        event_ids = {stamp: tag_rows.event_id_in(item) for stamp, item in items.items()}
        keys = {stamp: key(workspace, id_).attributes() for stamp, id_ in event_ids.items() if id_}
        return load_listed(keys)

    return paging.page([tag_rows.lane(workspace, tag)], window, load, event_type)


def listed(workspace: WorkspaceRef, window: paging.Window) -> paging.Stream:
    """Events' keys and types by stamp, for a list that events lead to."""
    sources = partial(paging.merged, _lanes(workspace)), partial(_in_listings, workspace)
    return paging.merged([], window, side_by_side(lambda read: read(window), sources))


def load_listed(items: dict[str, Item]) -> dict[str, Event]:
    """The readable events of what `listed` gives, both by stamp."""
    found = paging.records(Event)({stamp: item for stamp, item in items.items() if item}).items()
    return {stamp: event for stamp, event in found if event.stamp == stamp and not event.erased}


def page_of_indexed(workspace: WorkspaceRef, window: paging.Window) -> paging.Page[Item]:
    """The rows themselves, for a sweep: tombstones, expired and unreadable events too."""

    def load(items: dict[str, Item]) -> dict[str, Item]:
        whole = table.get_items(map(Key.of, items.values()))
        found = {stamp: whole.get(Key.of(item)) for stamp, item in items.items()}
        return {stamp: item for stamp, item in found.items() if item}

    return paging.page(_lanes(workspace), window, load)


def count(workspace: WorkspaceRef, window: paging.Window) -> int | None:
    """An estimate: it includes tombstones, and lines whose events were never stored."""
    oldest = replace(window, limit=_MOST_COMPARED // ids.SHARDS, oldest_first=True)
    entries = islice(paging.merged(_lanes(workspace), oldest), _MOST_COMPARED)
    shared = listings.count(workspace, window, known={stamp for stamp, _ in entries})
    indexed = paging.count(_lanes(workspace), window)
    return None if indexed is None or shared is None else indexed + shared


def index_has_caught_up(workspace: WorkspaceRef, mark_id: str) -> bool:
    """With the first call for this id, which writes a mark behind the events of each partition."""
    lanes = paging.sharded(_view(workspace), prefix=_MARK)
    marks = [
        Place(
            Key(f"M#mark#{mark_id}#{shard}"),
            view=Key(lane.partition, _MARK + mark_id),
            expires_at=clock.now() + clock.DAY,
        )
        for shard, lane in enumerate(lanes)
    ]
    table.put_items(to_item(Record(), mark) for mark in marks)
    are_shown = all(side_by_side(lambda lane: paging.keys_at(lane, mark_id), lanes))
    if are_shown:
        table.delete_items(mark.key for mark in marks)
    return are_shown


def _in_listings(workspace: WorkspaceRef, window: paging.Window) -> paging.Stream:
    def as_index_entry(line: listings.ListedEvent) -> Item:
        return key(workspace, line.event_id).attributes() | {"t": {"S": line.type}}

    return listings.read(workspace, window, as_index_entry)


@until_no_conflict
def _extend(workspace: WorkspaceRef, event: Event, due_at: int) -> Event:
    current = get_readable(workspace, event.id)
    if current is None:
        return event
    extended = current.kept_for(due_at)
    return current if extended is current else commit(put(workspace, extended))


def _place(workspace: WorkspaceRef, event: Event) -> Place:
    if event.in_listing and not (event.erased or event.extended_to):  # Those outlast their listing.
        return Place(key(workspace, event.id), expires_at=event.expires_at)
    return Place(
        key(workspace, event.id),
        view=Key(_partition(workspace, event.stamp), event.stamp),
        event_type=event.content.type,
        # A tombstone stays, so that a publisher's late repeat cannot bring the data back.
        expires_at=None if event.erased else event.kept_until,
    )


def _view(workspace: WorkspaceRef) -> str:
    return PREFIX + workspace.generation


def _partition(workspace: WorkspaceRef, stamp: str) -> str:
    return f"{_view(workspace)}#{ids.shard_of(stamp)}"


def _lanes(workspace: WorkspaceRef) -> list[paging.Lane]:
    return paging.sharded(_view(workspace))
