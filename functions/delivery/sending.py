"""Sends a batch's requests side by side, a thread each."""

import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

from delivery.batch import Batch, Work
from hookferry.egress.connections import MAX_SIDE_BY_SIDE
from hookferry.egress.sender import Sender
from hookferry.flows import attempt

_LINGER_SECONDS = 0.05
"""Outcomes that end this close together are written together."""

_threads = ThreadPoolExecutor(MAX_SIDE_BY_SIDE, thread_name_prefix="send")


def send_side_by_side(
    batch: Batch, requests: dict[Work, attempt.Request]
) -> Iterator[dict[Work, attempt.Outcome]]:
    """Yields whatever has finished, without waiting for the slowest receiver."""
    sender, budgets = Sender(), _EventBudgets()

    def take_turn(work: Work) -> attempt.Outcome:
        request = requests[work]
        if budgets.allow(request.ticket):
            return attempt.send(request, sender)
        return attempt.miss_turn(request)

    running = {_threads.submit(batch.each, take_turn, [work]) for work in requests}
    while running:
        wait(running, return_when=FIRST_COMPLETED)
        finished, running = wait(running, _LINGER_SECONDS)
        yield dict(result for future in finished for result in future.result().items())


class _EventBudgets:
    """The time that an event's first attempts share, from when the first of them is sent."""

    def __init__(self) -> None:
        self._started: dict[str, float] = {}

    def allow(self, ticket: attempt.Ticket) -> bool:
        budget = ticket.profile.event_budget_seconds
        if not budget or ticket.trigger != "event":
            return True
        now = time.monotonic()
        return now - self._started.setdefault(ticket.event.stamp, now) <= budget
