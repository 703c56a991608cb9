"""The bodies of the publishing routes."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from hookferry.api.fields import Body, EventType, Id, Label, Time
from hookferry.api.problems import ProblemOut
from hookferry.flows.publish import Accepted

MAX_BATCH = 100

ContextKey = Annotated[str, Field(min_length=1, max_length=64)]


class EventIn(Body):
    type: EventType
    data: Any = Field(description="Any JSON, up to 256 KiB and 64 levels. Sent token for token.")
    id: Id | None = Field(default=None, description="Makes the call safe to repeat.")
    occurred_at: Time | None = None
    context: dict[ContextKey, Label] = Field(default={}, max_length=20)
    spam: bool = Field(default=False, description="Stores the event and sends it nowhere.")


class BatchEventIn(EventIn):
    workspace: Id


class BatchIn(Body):
    events: list[BatchEventIn] = Field(max_length=MAX_BATCH)


class QueuedDelivery(BaseModel):
    id: str
    webhook_id: str


class EventOut(BaseModel):
    id: str
    duplicate: bool
    deliveries: list[QueuedDelivery]

    @classmethod
    def of(cls, accepted: Accepted) -> "EventOut":
        targets = accepted.event.first_targets
        return EventOut(
            id=accepted.event.id,
            duplicate=accepted.duplicate,
            deliveries=[QueuedDelivery(id=t.spelled, webhook_id=t.webhook_id) for t in targets],
        )


class BatchAccepted(EventOut):
    status: Literal[202]


class BatchOut(BaseModel):
    results: list[BatchAccepted | ProblemOut]
