"""Reads what a poll webhook has on offer from the front of its backlog, oldest first.

There is no cursor, so an entry that is stored late is found by the next reading. There is no lease
either: a reading removes only entries that have ended or that it has replaced, so readings that
race can at worst write one back, which the next removes again.
"""

import heapq
from collections.abc import Callable, Iterator
from itertools import count

from hookferry.deliveries.backlog import entries
from hookferry.deliveries.backlog.entries import IN_TURN, Entry, Row
from hookferry.deliveries.backlog.partition import END
from hookferry.deliveries.backlog.preparing import NoRequest, Preparer
from hookferry.deliveries.dispatch import Dispatch
from hookferry.deliveries.payloads import Payloads
from hookferry.platform import clock, ids
from hookferry.platform.grouping import grouped, portions
from hookferry.platform.records import Key, WorkspaceRef
from hookferry.platform.table import BusyError
from hookferry.webhooks.notices import Notices
from hookferry.webhooks.webhook import Webhook

_MOST_PASSED_OVER = 1000
"""A reading ends after this many entries that it has no use for."""

_LONGEST_READING = 10 * clock.SECOND
_ROWS_PER_READ = 100
_BYTES_PER_GROUP = 8 * 1024 * 1024

_Subject = tuple[str, str | None, str | None]
"""Says which entries are copies of each other."""


class Reading:
    """One call's look at the backlog. End it with `tidy`."""

    def __init__(self, workspace: WorkspaceRef, webhook: Webhook, notices: Notices) -> None:
        self._workspace, self._webhook, self._notices = workspace, webhook, notices
        self._ends_at = clock.now() + _LONGEST_READING
        self._preparer: Preparer | None = None
        self._rows: dict[Key, Row] = {}
        """As far as they have been read, without the entries that have ended."""
        self._changed: set[Key] = set()
        self._new_reminders: list[Row] = []
        self._fronts: dict[str, Entry] = {}
        """By key, a reminder for the front of each line that it has found moving."""
        self._sources: dict[str, Entry] = {}
        """The entry that led to each delivery on offer."""

    @property
    def expired(self) -> int:
        """How many messages it has found expired."""
        return len(self._preparer.expired) if self._preparer else 0

    @property
    def is_out_of_time(self) -> bool:
        return clock.now() >= self._ends_at

    def offers(
        self,
        at_a_time: int,
        *,
        wanted: Callable[[Entry], bool] = lambda _: True,
        only_by_hand: bool = False,
    ) -> Iterator[list[Dispatch]]:
        """In groups that fit the memory. Raises BusyError rather than leave one out."""
        for group in _groups(self._candidates(wanted, only_by_hand), at_a_time):
            offered = []
            for entry, dispatch in self._prepared(group):
                if dispatch.delivery_id not in self._sources:
                    self._sources[dispatch.delivery_id] = entry
                    offered.append(dispatch)
            yield offered
            if self.is_out_of_time:
                return

    def note_ended(self, dispatches: list[Dispatch]) -> None:
        """Their outcomes are stored."""
        sources = [self._sources[dispatch.delivery_id] for dispatch in dispatches]
        self._remove([entry for entry in sources if not entry.is_reminder])
        for group in _groups((entry for entry in sources if entry.is_reminder), len(sources)):
            self._prepared(group)  # Moves each line on.

    def tidy(self) -> None:
        """Remove the entries that are known to have ended."""
        self._leave_one_reminder_a_line()
        entries.store(self._new_reminders)
        entries.store(self._rows[key] for key in self._changed)

    def _candidates(self, wanted: Callable[[Entry], bool], only_by_hand: bool) -> Iterator[Entry]:
        seen: set[object] = set()
        passed_over = 0
        for entry in self._oldest_first(IN_TURN if only_by_hand else IN_TURN + END):
            # Each key's first reminder leads to the one delivery that its line offers.
            subject = entry.ordering_key if entry.is_reminder else _subject(entry)
            if subject not in seen and wanted(entry):
                seen.add(subject)
                yield entry
            elif (passed_over := passed_over + 1) > _MOST_PASSED_OVER:
                return

    def _oldest_first(self, high: str) -> Iterator[Entry]:
        """A row stands at its first entry, so its later ones may belong behind the next row's."""
        waiting: list[tuple[bool, int, int, Entry]] = []
        places = count()
        for row in entries.read(self._workspace, self._webhook.tag, high=high, size=_ROWS_PER_READ):
            self._rows[row.key] = row
            while waiting and waiting[0][:2] < (not row.by_hand, row.due_at):
                yield heapq.heappop(waiting)[-1]
            for entry in row.record.entries:
                due_at = max(ids.time_of(entry.sort_id), row.due_at)
                heapq.heappush(waiting, (not row.by_hand, due_at, next(places), entry))
        while waiting:
            yield heapq.heappop(waiting)[-1]

    def _prepared(self, group: list[Entry]) -> list[tuple[Entry, Dispatch]]:
        # Made late, so that an idle poll needs no secret.
        self._preparer = self._preparer or Preparer(
            self._workspace, self._webhook, self._notices, Payloads()
        )
        results: dict[Entry, Dispatch | NoRequest] = dict.fromkeys(group, NoRequest.LOOK_AGAIN)
        while again := [entry for entry in group if results[entry] is NoRequest.LOOK_AGAIN]:
            results.update(zip(again, self._preparer.prepare(again), strict=True))
            if self.is_out_of_time:
                break
        prepared, ended = [], []
        for entry, result in results.items():
            if result is NoRequest.PUT_OFF:
                raise BusyError("a delivery could not be read")
            if result is NoRequest.LOOK_AGAIN:
                break
            if isinstance(result, Dispatch):
                prepared.append((entry, result))
            if entry.ordering_key and entry.is_reminder:
                ended += self._note_front(entry.ordering_key, entry, result)
            elif result is NoRequest.FINISHED:
                ended.append(entry)
        self._remove(ended)
        return prepared

    def _note_front(self, key: str, reminder: Entry, front: Dispatch | NoRequest) -> list[Entry]:
        """Returns the line's reminders if they are spent: it was empty after they were read."""
        if front is NoRequest.FINISHED:
            self._fronts.pop(key, None)
            return self._reminders().get(key, [])
        if isinstance(front, Dispatch):
            reminder = entries.first_attempt(front.event, front.delivery_id, ordered=True)
        self._fronts[key] = reminder
        return []

    def _leave_one_reminder_a_line(self) -> None:
        """So that the next reading gets past a key for which much waits.

        The new one has a key that no other reading knows, and is stored before the others go. So a
        line is never left without one, however readings and writers race.
        """
        known = self._reminders()
        fronts = {
            key: front
            for key, front in self._fronts.items()
            if [entry.delivery_id for entry in known[key]] != [front.delivery_id]
        }
        self._remove([entry for key in fronts for entry in known[key]])
        self._new_reminders += entries.rows_for(
            self._workspace, self._webhook.tag, fronts.values(), ids.new_id()
        )

    def _reminders(self) -> dict[str | None, list[Entry]]:
        known = (entry for row in self._rows.values() for entry in row.record.entries)
        return grouped((e for e in known if e.is_reminder), lambda entry: entry.ordering_key)

    def _remove(self, ended: list[Entry]) -> None:
        if not ended:
            return
        subjects = set(map(_subject, ended))
        for key, row in self._rows.items():
            left = [entry for entry in row.record.entries if _subject(entry) not in subjects]
            if len(left) < len(row.record.entries):
                self._rows[key] = row.with_entries(left)
                self._changed.add(key)
        # A retry is left from when the webhook had a URL, and has kept its line parked.
        retries = [e for e in ended if e.ordering_key and e.attempt_id]
        front_row = next(iter(self._rows.values()))
        self._new_reminders += map(front_row.reminder_after, retries)


def _subject(entry: Entry) -> _Subject:
    return entry.delivery_id, entry.attempt_id, entry.ordering_key


def _groups(found: Iterator[Entry], size: int) -> Iterator[list[Entry]]:
    return portions(found, size, lambda entry: entry.most_data_size, _BYTES_PER_GROUP)
