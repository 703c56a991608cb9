"""One invocation's orders, and which of its messages must come again."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from hookferry.core.deliveries import Chain, new_chain
from hookferry.core.events import Event
from hookferry.core.webhooks import Webhook
from hookferry.core.workspaces import WorkspaceRef
from hookferry.queues import Order, Received
from hookferry.store.changes import ConflictError
from hookferry.store.orders import Facts, Snapshot, Wanted
from hookferry.telemetry import logger
from hookferry.threads import side_by_side

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Work:
    """An order, with the rows that it names as they are now."""

    source: Received
    wanted: Wanted
    order: Order
    snapshot: Snapshot

    @property
    def workspace(self) -> WorkspaceRef:
        return self.wanted.workspace

    @cached_property
    def facts(self) -> Facts:
        return self.snapshot.facts(self.wanted)

    @property
    def event(self) -> Event:
        if self.facts.event is None:
            raise LookupError("The order's event does not exist.")
        return self.facts.event

    @property
    def webhook(self) -> Webhook:
        if self.facts.webhook is None:
            raise LookupError("The order's webhook does not exist.")
        return self.facts.webhook

    @property
    def chain(self) -> Chain:
        """The stored chain, or else a new one."""
        order = self.order
        return self.facts.chain or new_chain(
            self.workspace, order.webhook_id, self.event, order.delivery_id
        )


class Batch:
    """Our own failure on one order sends its message back to the queue and harms no other."""

    def __init__(self, records: list[Received]) -> None:
        self.failed_messages = {r.id for r in records if not (r.message and r.message.orders)}
        # Keyed, so that two copies of a message in one batch give one request.
        orders = {
            (record.message.workspace, order): record
            for record in records
            if record.message
            for order in record.message.orders
        }
        wanted = [Wanted(ref, o.event_id, o.webhook_id, o.delivery_id) for ref, o in orders]
        snapshot = Snapshot(wanted)
        self.works = [
            Work(record, rows, order, snapshot)
            for rows, ((_, order), record) in zip(wanted, orders.items(), strict=True)
        ]

    def fail(self, works: Iterable[Work]) -> None:
        self.failed_messages.update(work.source.id for work in works)

    def each(self, step: Callable[[Work], T], works: Iterable[Work]) -> dict[Work, T]:
        """Run a step for each order in turn, and return the results of those that got one."""
        return dict(result for work in works for result in self._try(step, work))

    def side_by_side(self, step: Callable[[Work], T], works: Iterable[Work]) -> dict[Work, T]:
        """Like `each`, for a step that waits for AWS."""
        results = side_by_side(lambda work: self._try(step, work), works)
        return dict(result for some in results for result in some)

    def _try(self, step: Callable[[Work], T], work: Work) -> list[tuple[Work, T]]:
        try:
            return [(work, step(work))]
        except ConflictError:
            pass  # Whoever changed the row has taken over the delivery.
        except Exception:
            logger.exception("Order failed", workspace=work.workspace.id, event=work.order.event_id)
            self.fail([work])
        return []
