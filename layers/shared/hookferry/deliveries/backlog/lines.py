"""Order by key. An ordered webhook's deliveries also stand in a line for their ordering key.

Only the front of a line is ever sent, and it stays there until it has ended. An ordinary entry that
has a key is therefore a reminder to look at that line. A turn drops it once the line is empty or
its front waits for a retry, and leaves a new one when that retry is over. So a waiting key is
parked: nothing behind its front is read until then.
"""

from collections.abc import Iterator
from itertools import islice

from hookferry.deliveries.backlog import entries, partition
from hookferry.deliveries.backlog.entries import IN_LINE, Entries, Entry, Row
from hookferry.deliveries.backlog.partition import END
from hookferry.platform import clock, counters
from hookferry.platform.grouping import grouped
from hookferry.platform.records import Key, WorkspaceRef

_COUNT_KEPT_FOR = 4000 * clock.DAY
"""Longer than any event, so that the count cannot start again while a line still stands."""


def rows_for(workspace: WorkspaceRef, tag: int, added: list[Entry]) -> list[Row]:
    """Take the next place in line. It comes from a counter, because functions' clocks differ."""
    name = partition.name(workspace, tag)
    count = counters.add(Key(name, "count"), 1, expires_at=clock.now() + _COUNT_KEPT_FOR)
    return [
        Row(Key(name, f"{IN_LINE}{key}#{count:012x}"), Entries(entries=line))
        for key, line in grouped(added, lambda entry: entry.ordering_key).items()
    ]


def read_all(workspace: WorkspaceRef, tag: int, *, size: int) -> Iterator[Row]:
    return entries.read(workspace, tag, IN_LINE, IN_LINE + END, size=size)


class Line:
    """The first few entries of one key's line."""

    def __init__(self, workspace: WorkspaceRef, tag: int, ordering_key: str, count: int) -> None:
        prefix = f"{IN_LINE}{ordering_key}#"
        self._rows = list(
            islice(entries.read(workspace, tag, prefix, prefix + END, size=count), count)
        )
        self.front = [entry for row in self._rows for entry in row.record.entries][:count]

    def claim(self, entry: Entry, claims: int) -> None:
        """Store the count on the delivery itself, since its reminder goes on to the next."""
        for place, row in enumerate(self._rows):
            if entry in row.record.entries:
                claimed = entry.but(claims=claims)
                held = [claimed if one == entry else one for one in row.record.entries]
                self._rows[place] = row.with_entries(held)
                entries.store([self._rows[place]])

    def drop(self, count: int) -> None:
        """Remove entries that have ended from the front."""
        shortened = []
        for row in self._rows:
            if count > 0:
                shortened.append(row.with_entries(row.record.entries[count:]))
                count -= len(row.record.entries)
        entries.store(shortened)
