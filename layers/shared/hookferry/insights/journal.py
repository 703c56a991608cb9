"""The journal: what has been counted and not yet rolled up, in one row for each stream batch.

A row holds many workspaces' counts, because a row for each would cost more than all the rest.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Set
from typing import NamedTuple

import msgspec

from hookferry.insights.counts import Counts
from hookferry.insights.gaps import Gap
from hookferry.platform import clock, codec, ids, paging, table, unit_of_work
from hookferry.platform.items import Item, Place, readable
from hookferry.platform.records import Key, Record
from hookferry.platform.threads import side_by_side
from hookferry.platform.unit_of_work import Change

_LANES = paging.sharded("U#journal", in_view=False)
_ROWS_PER_READ = 1000
_MOST_COUNTS_IN_A_PART = 300_000
"""Some 100 MB in memory."""


class JournalRow(Record, frozen=True, kw_only=True):
    counts: dict[str, Counts]
    """By the workspace's generation."""


class _Undecoded(Record, frozen=True, kw_only=True, forbid_unknown_fields=False):
    """A `JournalRow` for its readers."""

    counts: dict[str, msgspec.Raw]


class Posting(NamedTuple):
    """A workspace's counts, and when they entered the journal."""

    at: int
    counts: Counts


class Part(NamedTuple):
    """All that entered the journal before `until`."""

    until: int
    keys: list[Key]
    postings: dict[str, list[Posting]]
    """By the workspace's generation."""
    unreadable: list[Gap]


def put(counts: dict[str, Counts]) -> Change[Record]:
    id_ = ids.new_id()
    place = Place(Key(_LANES[ids.shard_of(id_)].partition, id_))
    return unit_of_work.put_item(JournalRow(counts=counts), place, overwrite=True)


def oldest_at() -> int | None:
    rows = paging.merged(_LANES, paging.Window(limit=0, oldest_first=True))
    return next((ids.time_of(id_) for id_, _ in rows), None)


def postings_of(generations: Collection[str]) -> tuple[dict[str, list[Posting]], list[Gap]]:
    """Also the times of what is unreadable.

    Read this before any tally or gap. What leaves the journal meanwhile is then in those.
    """
    found: dict[str, list[Posting]] = {generation: [] for generation in generations}
    unreadable: list[Gap] = []

    def read(lane: paging.Lane) -> None:
        for item in table.partition(lane.partition):
            at, theirs = ids.time_of(Key.of(item).sk), _counts_of(found.keys(), item)
            unreadable.extend([_gap_of_row(at)] if theirs is None else [])
            for generation, counts in (theirs or {}).items():
                found[generation].append(Posting(at, counts))

    side_by_side(read, _LANES)
    return found, unreadable


def oldest_part(until: int) -> Part:
    """All before `until`, or before an earlier time if that would not fit the memory.

    A stream that catches up after an outage can bring a day's counts within minutes.
    """
    part, size, last_at = Part(until, [], defaultdict(list), []), 0, 0
    for key, at, counts in _rows(until):
        if size >= _MOST_COUNTS_IN_A_PART and at > last_at:
            return part._replace(until=at)
        part.keys.append(key)
        part.unreadable.extend([] if counts else [_gap_of_row(at)])
        for generation, posted in counts.items():
            part.postings[generation].append(Posting(at, posted))
            size += len(posted.events) + len(posted.attempts)
        last_at = at
    return part


def _gap_of_row(at: int) -> Gap:
    """The stream may have held its writes for a day."""
    return Gap(since=at - clock.DAY, until=at + 1)


def _counts_of(generations: Set[str], item: Item) -> dict[str, Counts] | None:
    """Only theirs are decoded, as nearly all of a row is other workspaces'."""
    if (row := readable(item, _Undecoded)) is None:
        return None
    packed = row.counts
    try:
        return {
            one: codec.decode(bytes(packed[one]), Counts) for one in generations & packed.keys()
        }
    except msgspec.DecodeError:
        readable(item, JournalRow)  # This raises the alarm.
        return None


def _rows(until: int) -> Iterator[tuple[Key, int, dict[str, Counts]]]:
    window = paging.Window(limit=_ROWS_PER_READ, until=until, oldest_first=True)
    for id_, item in paging.merged(_LANES, window):
        row = readable(item, JournalRow)
        yield Key.of(item), ids.time_of(id_), row.counts if row else {}
