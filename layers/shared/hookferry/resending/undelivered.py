"""Counts the events in a recover's range that have not reached its webhook."""

from collections.abc import Iterator
from itertools import chain, islice

from hookferry.deliveries import log, log_pages
from hookferry.deliveries.backlog import entries, lines
from hookferry.deliveries.delivery import State
from hookferry.events import event_rows
from hookferry.platform import clock, ids, queues
from hookferry.platform.grouping import chunks
from hookferry.platform.records import WorkspaceRef
from hookferry.resending import history
from hookferry.resending.tasks import Recover, Undelivered

_STATES: tuple[State, ...] = ("pending", "retrying", "failed", "dead", "skipped")
_DELIVERIES_PER_STEP = 400
_EVENTS_PER_READ = 100
_ROWS_PER_READ = 25
_MOST_ENTRIES_READ = 2000


def count_more(workspace: WorkspaceRef, task: Recover) -> Undelivered:
    count = task.undelivered or Undelivered(
        events=_count_waiting(workspace, task), reads_events=queues.may_have_dead_tickets()
    )
    if count.reads_events:
        return _count_never_sent(workspace, task, count)
    window = task.window(_DELIVERIES_PER_STEP, count.cursor)
    page = log_pages.page_chains(workspace, task.webhook_tag, window, _STATES)
    for group in chunks(page.items, _EVENTS_PER_READ):
        histories = history.of_deliveries(workspace, task.webhook_tag, group)
        for listed in group:
            found = histories.get(listed.id)
            if found is None or found.has_arrived:
                continue
            in_range = [one for one in found.chains if _in_range(task, one.id)]
            if listed.id == in_range[0].id:  # An event counts once.
                is_dead = all(one.state == "dead" for one in found.chains)
                count = count.but(events=count.events + 1, dead=count.dead + is_dead)
    return count.but(cursor=page.next_cursor, is_complete=page.next_cursor is None)


def waiting_for_first_attempt(workspace: WorkspaceRef, task: Recover) -> Iterator[str]:
    """The ids of deliveries in the range that the backlog holds, from the front of it."""
    tag, size = task.webhook_tag, _ROWS_PER_READ
    due = entries.read(workspace, tag, high=entries.due_by(task.until), size=size)
    plain = (one for row in due for one in row.record.entries if not one.is_reminder)
    in_line = (o for row in lines.read_all(workspace, tag, size=size) for o in row.record.entries)
    for entry in chain(islice(plain, _MOST_ENTRIES_READ), islice(in_line, _MOST_ENTRIES_READ)):
        if entry.attempt_id is None and _in_range(task, entry.delivery_id):
            yield entry.delivery_id


def _count_waiting(workspace: WorkspaceRef, task: Recover) -> int:
    """Those that have no row yet, and so are in no index."""
    waiting = set(waiting_for_first_attempt(workspace, task))
    return list(log.readable_deliveries(workspace, waiting).values()).count(None)


def _count_never_sent(workspace: WorkspaceRef, task: Recover, count: Undelivered) -> Undelivered:
    """A delivery whose ticket is a dead letter has no row and no entry, so only its event shows it.

    Reading every event in the range is slow, and so is done only while there are dead letters.
    """
    page = event_rows.page(workspace, task.window(_EVENTS_PER_READ, count.cursor))
    # Past an event's own expiry, a missing row may be a success that has expired.
    events = [one for one in page.items if not one.test and clock.now() < one.expires_at]
    counted = set(waiting_for_first_attempt(workspace, task))
    never_sent = sum(
        not found.deliveries and bool(found.without_row) and counted.isdisjoint(found.without_row)
        for found in history.of_events(workspace, task.webhook_tag, events).values()
    )
    return count.but(
        events=count.events + never_sent,
        cursor=page.next_cursor,
        reads_events=page.next_cursor is not None,
    )


def _in_range(task: Recover, delivery_id: str) -> bool:
    return task.since <= ids.time_of(delivery_id) < task.until
