"""A backlog's entries. Each names one attempt, and those that come together share a row.

| Sort key | Holds |
| --- | --- |
| `0#attempt id#…` | What a user sends by hand. It goes first, also while the backlog is held |
| `1#attempt id#…` | All other entries. An attempt's id starts with the time at which it is due |
| `2#key#count` | The line of one ordering key: see `lines.py` |
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from hookferry.deliveries.backlog import partition
from hookferry.deliveries.backlog.partition import END
from hookferry.deliveries.delivery import Chain
from hookferry.events.event import Event
from hookferry.events.payload import MAX_DATA_BYTES
from hookferry.platform import clock, ids, table, unit_of_work
from hookferry.platform.grouping import chunks
from hookferry.platform.items import Place, readable, to_item
from hookferry.platform.records import Key, Record, WorkspaceRef
from hookferry.platform.unit_of_work import Change, ConflictError, commit

BY_HAND, IN_TURN, IN_LINE = "0#", "1#", "2#"

ENTRIES_PER_ROW = 100


class Entry(Record, frozen=True, kw_only=True):
    event_id: str
    event_type: str = ""
    """For the log, should the event expire first."""
    delivery_id: str
    attempt_id: str | None = None
    """None for a first attempt that has no chain yet."""
    ordering_key: str | None = None
    """As a digest, for an ordered webhook."""
    data_size: int
    kept_until: int
    """Its event is kept at least this long."""
    claims: int = 0
    """How often it was taken up and got no outcome, by a death or by a failure of ours."""

    @property
    def sort_id(self) -> str:
        return self.attempt_id or self.delivery_id

    @property
    def is_reminder(self) -> bool:
        """Whether it stands for whatever is at the front of its key's line."""
        return self.ordering_key is not None and self.attempt_id is None

    @property
    def most_data_size(self) -> int:
        """A reminder may lead to any payload, since the front of its line is not known yet."""
        return MAX_DATA_BYTES if self.is_reminder else self.data_size


class Entries(Record, frozen=True, kw_only=True):
    entries: list[Entry]


class Row(NamedTuple):
    key: Key
    record: Entries

    @property
    def by_hand(self) -> bool:
        return self.key.sk.startswith(BY_HAND)

    @property
    def due_at(self) -> int:
        return ids.time_of(self.key.sk[len(IN_TURN) :])

    def with_entries(self, entries: list[Entry]) -> "Row":
        return Row(self.key, self.record.but(entries=entries))

    def sibling(self, entry: Entry, due_at: int) -> "Row":
        """A new row in the same backlog."""
        sort_key = f"{IN_TURN}{ids.first_at(due_at)}#{ids.new_id()}"
        return Row(Key(self.key.pk, sort_key), Entries(entries=[entry]))

    def reminder_after(self, retry: Entry) -> "Row":
        """A new row that sets a parked line moving, because the retry at its front is over."""
        return self.sibling(retry.but(attempt_id=None, claims=0), clock.now())


def first_attempt(event: Event, delivery_id: str, *, ordered: bool = False) -> Entry:
    return Entry(
        event_id=event.id,
        event_type=event.content.type,
        delivery_id=delivery_id,
        ordering_key=line_of(event.content.ordering_key) if ordered else None,
        data_size=event.data_size,
        kept_until=event.kept_until,
    )


def next_attempt(chain: Chain) -> Entry:
    return Entry(
        event_id=chain.event_id,
        delivery_id=chain.id,
        attempt_id=chain.next_attempt_id,
        ordering_key=chain.ordering_key,
        data_size=chain.data_size,
        kept_until=chain.expires_at,
    )


def line_of(ordering_key: str | None) -> str:
    return digest(ordering_key or "")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def rows_for(
    workspace: WorkspaceRef, tag: int, entries: Iterable[Entry], salt: str = ""
) -> list[Row]:
    """A row's key follows from what it holds and `salt`, so adding it again adds nothing."""
    rows = []
    oldest_first = sorted(entries, key=lambda entry: ids.time_of(entry.sort_id))
    for group in chunks(oldest_first, ENTRIES_PER_ROW):
        held = "".join(entry.sort_id + (entry.ordering_key or "") for entry in group)
        suffix = digest(held + salt)[:8]
        key = Key(partition.name(workspace, tag), f"{IN_TURN}{group[0].sort_id}#{suffix}")
        rows.append(Row(key, Entries(entries=group)))
    return rows


def key_of(chain: Chain) -> Key:
    """Each time that a chain is queued it gets a new key, so deleting an old entry spares it."""
    lane = BY_HAND if chain.by_hand else IN_TURN
    sort_key = f"{lane}{chain.next_attempt_id}#{chain.times_queued}"
    return Key(partition.name(chain.workspace, ids.tag_of(chain.id)), sort_key)


def row_of(chain: Chain) -> Row:
    return Row(key_of(chain), Entries(entries=[next_attempt(chain)]))


def put_next_attempt(chain: Chain) -> list[Change[Record]]:
    """The entry to store with a chain, if it has an attempt ahead."""
    return [put(row_of(chain))] if chain.next_attempt_id else []


def put(row: Row) -> Change[Record]:
    return unit_of_work.put_item(row.record, Place(row.key), overwrite=True)


def store(rows: Iterable[Row]) -> None:
    """Write the rows, and delete those that have no entry left."""
    rows = list(rows)
    table.put_items(to_item(row.record, Place(row.key)) for row in rows if row.record.entries)
    table.delete_items(row.key for row in rows if not row.record.entries)


def shorten(row: Row) -> None:
    """Like `store`, for one who holds no lease: a row that a turn has deleted stays deleted."""
    if row.record.entries:
        with suppress(ConflictError):
            commit(unit_of_work.put_present(row.record, Place(row.key)))
    else:
        store([row])


def due_by(moment: int) -> str:
    """A sort key that follows all that is due by then."""
    return IN_TURN + ids.first_at(moment + 1)


def after(key: Key) -> str:
    """The lowest sort key that can follow this one."""
    return key.sk + "!"


def read(
    workspace: WorkspaceRef, tag: int, low: str = BY_HAND, high: str = IN_TURN + END, *, size: int
) -> Iterator[Row]:
    """The rows between two sort keys, which are read `size` at a time."""
    if low > high:  # DynamoDB refuses an empty range.
        return
    request = table.between(partition.name(workspace, tag), low, high)
    for item in table.query_all(**request, Limit=size):
        if record := readable(item, Entries):
            yield Row(Key.of(item), record)
