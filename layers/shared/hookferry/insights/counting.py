"""Counts the events and attempts in a batch of the table's stream, each write exactly once."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from hookferry.deliveries.attempt import Attempt
from hookferry.events.event import Event
from hookferry.insights import counts, gaps, journal, rolling_up
from hookferry.insights.counts import Counts
from hookferry.platform import clock, table, unit_of_work
from hookferry.platform.items import Place, UnreadableError, unpack
from hookferry.platform.records import Key, Versioned
from hookferry.platform.stream import Write
from hookferry.platform.unit_of_work import Change, commit, until_no_conflict

_BOOKMARK_KEPT = 3 * clock.DAY
"""The stream can hand a write out again for a day."""
_STORED_WITHIN = 10 * clock.MINUTE
"""Well past any function's timeout. A row that is older when it is written comes from a backup,
and has been counted before."""


class Bookmark(Versioned, frozen=True, kw_only=True):
    """The last write of a shard that has been counted."""

    sequence: str = "0"
    """As text, because it can have 40 digits."""
    written_at: int | None = None


@until_no_conflict
def count(shard_id: str, writes: list[Write]) -> None:
    key = Key(f"U#shard#{shard_id}")
    put: Callable[[Bookmark, Place], Change[Bookmark]] = unit_of_work.put
    try:
        bookmark = table.get(key, Bookmark) or Bookmark()
    except UnreadableError:  # It has raised its alarm, and must not hold up the shard.
        bookmark, put = Bookmark(), unit_of_work.put_over_unreadable
    fresh = [write for write in writes if write.sequence > int(bookmark.sequence)]
    if fresh:  # First, because a batch that keeps failing is tried until the stream drops it.
        gaps.note_if_stream_has_dropped_any(fresh[0].at, bookmark.written_at)
    if found := _by_workspace(fresh):
        moved = bookmark.but(sequence=str(writes[-1].sequence), written_at=writes[-1].at)
        commit(
            journal.put(found),
            put(moved, Place(key, expires_at=clock.now() + _BOOKMARK_KEPT)),
            *rolling_up.start_unless_running(),
        )


def _by_workspace(writes: list[Write]) -> dict[str, Counts]:
    found: dict[str, list[Counts]] = defaultdict(list)
    for write in writes:
        kind, generation, *_ = Key.of(write.after).pk.split("#")
        with suppress(UnreadableError):
            found[generation] += _of_event(write) if kind == "E" else _of_attempt(write)
    return {generation: counts.total(parts) for generation, parts in found.items() if parts}


def _of_event(write: Write) -> list[Counts]:
    """An event's row is written again when it is erased, replayed or kept for longer.

    A new stamp means a new event, which has taken the id of one that expired.
    """
    event = unpack(write.after, Event)
    if write.at - event.accepted_at > _STORED_WITHIN:
        return []
    try:
        is_known = write.before and unpack(write.before, Event).stamp == event.stamp
    except UnreadableError:  # A new event would expire later than the row that it replaces.
        is_known = event.erased or (write.before or {}).get("ttl") == write.after.get("ttl")
    return [] if is_known else [counts.of_event(event)]


def _of_attempt(write: Write) -> list[Counts]:
    """When a successful copy replaces an attempt in the log, it does so in the counts too."""
    attempt = unpack(write.after, Attempt)
    if write.at - attempt.sent_at > _STORED_WITHIN:
        return []
    replaced = [counts.of_attempt(unpack(write.before, Attempt), -1)] if write.before else []
    return [*replaced, counts.of_attempt(attempt, 1)]
