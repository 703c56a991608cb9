"""One invocation's tickets, and which of its messages must come again."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from hookferry.deliveries.backlog import head
from hookferry.deliveries.backlog.head import Head
from hookferry.deliveries.delivery import Chain
from hookferry.deliveries.snapshot import Snapshot, delivery_keys, webhook_keys
from hookferry.events.event import Event
from hookferry.platform import clock, ids
from hookferry.platform.queues import Message, Ticket
from hookferry.platform.records import Key, WorkspaceRef
from hookferry.platform.telemetry import logger
from hookferry.platform.threads import side_by_side
from hookferry.platform.unit_of_work import ConflictError
from hookferry.webhooks.webhook import Webhook

T = TypeVar("T")


class Batch:
    """Our own failure on one ticket sends its message back to the queue and harms no other."""

    def __init__(self, messages: Mapping[str, Message]) -> None:
        self.failed_messages: set[str] = set()
        # By ticket, so that two copies of a message in one batch give one request.
        self._sources = {
            ticket: (id_, message)
            for id_, message in messages.items()
            for ticket in message.tickets
        }
        self.tickets = list(self._sources)
        self.read_at = clock.now()
        self.rows = Snapshot(key for ticket in self.tickets for key in self._keys(ticket))

    def workspace(self, ticket: Ticket) -> WorkspaceRef:
        return self._sources[ticket][1].workspace

    def queued_together(self, ticket: Ticket) -> int:
        """How many tickets its call queued for its webhook. Other workers may have the rest."""
        return self._sources[ticket][1].together.get(ticket.webhook_id, 1)

    def webhook(self, ticket: Ticket) -> Webhook | None:
        tag = ids.tag_of(ticket.delivery_id)
        return self.rows.webhook(self.workspace(ticket), ticket.webhook_id, tag)

    def event(self, ticket: Ticket) -> Event:
        event = self.rows.event(self.workspace(ticket), ticket.event_id, ticket.delivery_id)
        if event is None:
            raise LookupError("The ticket's event does not exist.")
        return event

    def chain(self, ticket: Ticket) -> Chain | None:
        return self.rows.chain(self.workspace(ticket), ticket.delivery_id)

    def head(self, ticket: Ticket) -> Head | None:
        return self.rows.record(self._head_key(ticket), Head)

    def fail(self, tickets: Iterable[Ticket]) -> None:
        self.failed_messages.update(self._sources[ticket][0] for ticket in tickets)

    def each(self, step: Callable[[Ticket], T], tickets: Iterable[Ticket]) -> dict[Ticket, T]:
        """Run a step for each ticket in turn, and return the results of those that got one."""
        return dict(result for ticket in tickets for result in self._try(step, ticket))

    def side_by_side(
        self, step: Callable[[Ticket], T], tickets: Iterable[Ticket]
    ) -> dict[Ticket, T]:
        """Like `each`, for a step that waits for AWS."""
        results = side_by_side(lambda ticket: self._try(step, ticket), tickets)
        return dict(result for some in results for result in some)

    def _head_key(self, ticket: Ticket) -> Key:
        return head.key(self.workspace(ticket), ids.tag_of(ticket.delivery_id))

    def _keys(self, ticket: Ticket) -> tuple[Key, ...]:
        workspace = self.workspace(ticket)
        return (
            *webhook_keys(workspace, ticket.webhook_id),
            *delivery_keys(workspace, ticket.event_id, ticket.delivery_id),
            self._head_key(ticket),
        )

    def _try(self, step: Callable[[Ticket], T], ticket: Ticket) -> list[tuple[Ticket, T]]:
        try:
            return [(ticket, step(ticket))]
        except ConflictError:
            pass  # Whoever changed the row has taken over the delivery.
        except Exception:
            workspace = self.workspace(ticket).id
            logger.exception("Delivery failed", workspace=workspace, event=ticket.event_id)
            self.fail([ticket])
        return []
