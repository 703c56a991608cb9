"""The entries that a turn has read from the front of its backlog, and what has become of each."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hookferry.deliveries.backlog.entries import Entry, Row
from hookferry.platform import backoff, clock
from hookferry.platform.records import Key


@dataclass(eq=False)
class Slot:
    """An entry's place in its row."""

    row: Row
    entry: Entry
    data_size: int = 0
    """The size of the payload that is held in memory while the slot is taken."""

    @property
    def subject(self) -> str:
        """What only one slot at a time may work on: a key's line, or a delivery."""
        entry = self.entry
        return (entry.is_reminder and entry.ordering_key) or entry.delivery_id


class Front:
    """A slot waits, is taken, and is then finished or put back. Only one thread uses this."""

    def __init__(self) -> None:
        self._unfinished: dict[Key, list[Slot]] = {}
        self._changed: dict[Key, Row] = {}
        self._added: list[Row] = []
        self._waiting: deque[Slot] = deque()
        self._taken: dict[str, Slot] = {}
        self._reminded_again: set[str] = set()
        self.bytes_taken = 0

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def taken(self) -> int:
        return len(self._taken)

    @property
    def has_new_rows(self) -> bool:
        return bool(self._added)

    def add(self, rows: Iterable[Row]) -> None:
        """Rows that it has had before are ignored."""
        for row in rows:
            if row.key not in self._unfinished:
                slots = self._unfinished[row.key] = [Slot(row, one) for one in row.record.entries]
                (self._waiting.extendleft if row.by_hand else self._waiting.extend)(slots)

    def put_last(self, delivery_ids: Sequence[str]) -> None:
        """Move these deliveries behind the others, in this order."""
        places = {id_: place for place, id_ in enumerate(delivery_ids)}

        def place(slot: Slot) -> int:
            return -2 if slot.row.by_hand else places.get(slot.entry.delivery_id, -1)

        self._waiting = deque(sorted(self._waiting, key=place))

    def take(self, count: int, most_bytes: int, *, only_by_hand: bool) -> list[Slot]:
        taken: list[Slot] = []
        passed_over = []
        while self._waiting and len(taken) < count and self.bytes_taken < most_bytes:
            if only_by_hand and not self._waiting[0].row.by_hand:
                break
            slot = self._waiting.popleft()
            if slot.subject not in self._taken:
                self._taken[slot.subject] = slot
                self._reminded_again.discard(slot.subject)
                self.weigh(slot, slot.entry.most_data_size)
                taken.append(slot)
            elif slot.entry.is_reminder:  # One for each key is enough.
                self._reminded_again.add(slot.subject)
                self._remove(slot)
            else:
                passed_over.append(slot)
        self._waiting.extendleft(reversed(passed_over))
        return taken

    def weigh(self, slot: Slot, data_size: int) -> None:
        self.bytes_taken += data_size - slot.data_size
        slot.data_size = data_size

    def put_back(self, slot: Slot) -> None:
        self._let_go(slot)
        (self._waiting.append if slot.entry.is_reminder else self._waiting.appendleft)(slot)

    def sent(self, slot: Slot) -> None:
        """Call once its outcome is recorded. A reminder then waits again, for its line's next."""
        if not slot.entry.is_reminder:
            self.finish(slot)
            return
        if slot.entry.claims:
            self._replace(slot, slot.entry.but(claims=0))
        self.put_back(slot)

    def finish(self, slot: Slot) -> None:
        """Nothing is left to send for it."""
        entry = slot.entry
        if slot.subject in self._reminded_again:  # The line may have grown since it was read.
            self.put_back(slot)
            return
        self._let_go(slot)
        self._remove(slot)
        if entry.ordering_key and not entry.is_reminder:
            self._added.append(slot.row.reminder_after(entry))

    def put_aside(self, slot: Slot) -> None:
        """We failed on it. It comes again later, and meanwhile holds up nothing but its own key."""
        claims = slot.entry.claims + 1
        self._move_on(slot, slot.entry.but(claims=claims), backoff.wait_after(claims))

    def put_off(self, slot: Slot) -> None:
        """AWS failed on it. It comes again soon, and that never counts towards giving it up."""
        self._move_on(slot, slot.entry, clock.MINUTE)

    def claimed(self, slot: Slot, claims: int) -> Row:
        """Note the count, and return the row to store before the entry can kill the worker."""
        self._replace(slot, slot.entry.but(claims=claims))
        return self._as_it_stands(slot.row)

    def changes(self, *, all_of_them: bool) -> tuple[list[Row], list[Row]]:
        """New rows, and rows to write or delete after those. Half-done rows wait for the end."""
        keys = [key for key in self._changed if all_of_them or not self._unfinished[key]]
        added, self._added = self._added, []
        return added, [self._as_it_stands(self._changed.pop(key)) for key in keys]

    def _as_it_stands(self, row: Row) -> Row:
        return row.with_entries([slot.entry for slot in self._unfinished[row.key]])

    def _move_on(self, slot: Slot, entry: Entry, wait: int) -> None:
        self._let_go(slot)
        self._remove(slot)
        self._added.append(slot.row.sibling(entry, clock.now() + wait))

    def _let_go(self, slot: Slot) -> None:
        del self._taken[slot.subject]
        self.weigh(slot, 0)

    def _remove(self, slot: Slot) -> None:
        self._unfinished[slot.row.key].remove(slot)
        self._changed[slot.row.key] = slot.row

    def _replace(self, slot: Slot, entry: Entry) -> None:
        slot.entry = entry
        self._changed[slot.row.key] = slot.row
