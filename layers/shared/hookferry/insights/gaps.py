"""The times of which counts may have been lost, so that no answer passes for exact."""

import math
from collections.abc import Iterable

from hookferry.platform import clock, table, unit_of_work
from hookferry.platform.items import Item, Place, readable
from hookferry.platform.records import Key, Record
from hookferry.platform.unit_of_work import commit
from hookferry.workspaces.former import ALL_USAGE_GONE_AFTER

_GAPS = "U#gaps#all"
_LAST_ROUND = Key("U#gaps#last_round")
_MARGIN = 10 * clock.MINUTE
_STREAM_KEEPS = clock.DAY - _MARGIN


class Gap(Record, frozen=True, kw_only=True):
    since: int = 0
    until: int | None = None
    generation: str | None = None
    """None for every workspace."""

    def touches(self, generation: str, since: int, until: int) -> bool:
        overlaps = max(since, self.since) < min(until, self.until or until)
        return overlaps and self.generation in (None, generation)


class _Round(Record, frozen=True, kw_only=True):
    until: int


def read() -> list[Gap]:
    return among(table.partition(_GAPS))


def among(items: Iterable[Item]) -> list[Gap]:
    """One that is unreadable may be of any time."""
    return [readable(item, Gap) or Gap() for item in items if Key.of(item).pk == _GAPS]


def note(gap: Gap) -> None:
    """In whole days, so that a long fault leaves few rows. One with no end lasts until today's."""
    since = gap.since // clock.DAY * clock.DAY
    until = math.ceil((gap.until or clock.now() + 1) / clock.DAY) * clock.DAY
    key = Key(_GAPS, f"{since}#{until}#{gap.generation or ''}")
    _put(gap.but(since=since, until=until), key)


def note_round(until: int) -> None:
    _put(_Round(until=until), _LAST_ROUND)


def note_if_stream_has_dropped_any(written_at: int, last_counted_at: int | None) -> None:
    """For a batch's oldest write, and the one before it in its shard.

    If it is late, its shard may have stood since that one, or all shards since the last round.
    """
    now = clock.now()
    if now - written_at > _MARGIN:
        last = readable(table.get_item(_LAST_ROUND), _Round)
        stopped_at = min(filter(None, [written_at, last_counted_at, last.until if last else None]))
        if stopped_at < now - _STREAM_KEEPS:
            note(Gap(since=stopped_at - 2 * _MARGIN, until=now - _STREAM_KEEPS))


def _put(record: Record, key: Key) -> None:
    place = Place(key, expires_at=clock.now() + ALL_USAGE_GONE_AFTER)
    commit(unit_of_work.put_item(record, place, overwrite=True))
