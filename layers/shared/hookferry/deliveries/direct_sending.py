"""Sends a batch's direct requests side by side, and records each as soon as it has ended."""

import time
from concurrent.futures import Future
from functools import partial

from hookferry.deliveries import dispatch, recording
from hookferry.deliveries.attempt import Attempt
from hookferry.deliveries.backlog import adding, floods
from hookferry.deliveries.backlog.pace import Pace
from hookferry.deliveries.batch import Batch
from hookferry.deliveries.capacity import Capacity
from hookferry.deliveries.dispatch import Dispatch
from hookferry.deliveries.health import Health
from hookferry.deliveries.outlets import Outlets
from hookferry.platform import clock
from hookferry.platform.grouping import grouped
from hookferry.platform.queues import Ticket
from hookferry.platform.threads import Background, side_by_side
from hookferry.webhooks.notices import Notices

_LINGER = 50
"""Outcomes that come within this many milliseconds of each other are written together."""


class DirectSending:
    def __init__(self, batch: Batch, capacity: Capacity) -> None:
        self._batch, self._capacity = batch, capacity
        self._background, self._notices, self._outlets = Background(), Notices(), Outlets()
        self._health = Health(self._notices)
        self._dispatches: dict[Ticket, Dispatch] = {}
        self._still_out: dict[Ticket, Dispatch] = {}
        self._answered: dict[Ticket, Attempt] = {}
        self._slow_at: dict[Ticket, int] = {}
        """For each request that is out, when it will have been out for far longer than is usual."""
        self._marked: set[int] = set()
        self._event_started: dict[str, float] = {}

    def run(self, dispatches: dict[Ticket, Dispatch]) -> None:
        self._dispatches, self._still_out, now = dispatches, dict(dispatches), clock.now()
        for ticket, one in dispatches.items():
            head = self._batch.head(ticket)
            self._slow_at[ticket] = now + int(
                (head.pace if head else Pace()).slow_after(one.profile)
            )
            send = partial(self._batch.each, self._send, [ticket])
            self._background.start(send, partial(self._on_answer, ticket))
        count_at: int | None = now + floods.KEEPS_UP_WITHIN
        while self._background.running:
            if count_at is not None and clock.now() >= count_at:
                count_at = None
                self._count_samples()
            next_look = min(filter(None, [count_at, *self._slow_at.values()]), default=None)
            if self._background.wait(next_look and max(next_look - clock.now(), 0)):
                self._linger()
                self._record()
            self._mark_slow_webhooks()

    def _count_samples(self) -> None:
        """Count sampled requests that are still out towards a flood. A failure is ignored."""
        sampled = (one for one in self._still_out.values() if floods.is_sampled(one.delivery_id))
        by_tag = grouped(sampled, lambda one: one.webhook.tag)

        def count(samples: list[Dispatch]) -> None:
            floods.count(samples[0].workspace, samples[0].webhook, len(samples))

        if by_tag:
            self._background.start(partial(side_by_side, count, by_tag.values()), lambda _: None)

    def _send(self, ticket: Ticket) -> Attempt:
        one, now = self._dispatches[ticket], time.monotonic()
        # An event's first attempts share a time budget, from when the first of them is sent.
        budget = one.profile.event_budget_seconds
        if budget and now - self._event_started.setdefault(one.event.stamp, now) > budget:
            return dispatch.out_of_budget(one)
        return dispatch.send(one, self._outlets)

    def _on_answer(self, ticket: Ticket, sent: Future[dict[Ticket, Attempt]]) -> None:
        del self._still_out[ticket]
        self._slow_at.pop(ticket, None)
        self._capacity.direct_requests -= 1
        self._answered |= sent.result()

    def _linger(self) -> None:
        ends_at = clock.now() + _LINGER
        while self._background.running and (left := ends_at - clock.now()) > 0:
            if not self._background.wait(left):
                return

    def _mark_slow_webhooks(self) -> None:
        """So that other workers stop sending to a receiver that is filling up, or that hangs."""
        now, by_tag = clock.now(), {}
        for ticket in [ticket for ticket, slow_at in self._slow_at.items() if slow_at <= now]:
            del self._slow_at[ticket]
            by_tag[self._dispatches[ticket].webhook.tag] = ticket

        def mark(ticket: Ticket) -> None:
            one = self._dispatches[ticket]
            until = now + round(one.profile.timeout_seconds * clock.SECOND)
            adding.mark_slow(one.workspace, one.webhook, until)

        self._batch.side_by_side(mark, [by_tag[tag] for tag in by_tag if tag not in self._marked])
        self._marked.update(by_tag)

    def _record(self) -> None:
        answered, self._answered = self._answered, {}
        attempts = {self._dispatches[ticket]: attempt for ticket, attempt in answered.items()}
        chains = recording.record(attempts, self._notices)
        self._batch.fail(ticket for ticket in answered if self._dispatches[ticket] not in chains)
        by_tag = grouped(answered, lambda ticket: self._dispatches[ticket].webhook.tag)
        self._capacity.successes += [attempt.success for attempt in answered.values()]

        def note(first: Ticket) -> None:
            one = self._dispatches[first]
            tickets = by_tag[one.webhook.tag]
            stored = [chains.get(self._dispatches[ticket]) for ticket in tickets]
            adding.note_attempts(
                one.workspace,
                one.webhook,
                [answered[ticket] for ticket in tickets],
                known=self._batch.head(first),
                retry_at=min((c.due_at for c in stored if c and c.due_at), default=None),
                was_marked=one.webhook.tag in self._marked,
            )

        firsts = [tickets[0] for tickets in by_tag.values()]
        # Plain successes seldom need a write, and are then not worth a thread each.
        is_plain = not self._marked and not any(chains.values())
        noted = (self._batch.each if is_plain else self._batch.side_by_side)(note, firsts)
        # A retry that the backlog has not heard of needs its message again.
        self._batch.fail(
            t for tickets in by_tag.values() if tickets[0] not in noted for t in tickets
        )
        self._health.update(attempts)
