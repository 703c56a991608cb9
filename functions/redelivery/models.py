"""The bodies of the recover, replay and job routes."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from hookferry.api.fields import Body, Id, PageQuery, Shape, Time, TimeOut
from hookferry.deliveries.backlog.summary import WaitingFor
from hookferry.platform import ids
from hookferry.platform.jobs import Job, JobState
from hookferry.resending.tasks import Recover, Replay, Resend

_TypeOrGroup = Annotated[
    str, Shape(r"^([A-Za-z0-9_-]+[.:/])*([A-Za-z0-9_-]+|\*)$", "bad_subscription", 130)
]


class RecoverIn(Body):
    since: Time | None = Field(default=None, description="By default, all that is kept.")
    until: Time | None = Field(default=None, description="Exclusive. By default, now.")


class ReplayIn(Body):
    since: Time | None = None
    until: Time | None = None
    event_ids: Annotated[list[Id], Field(min_length=1, max_length=1000)] | None = None
    types: Annotated[list[_TypeOrGroup], Field(min_length=1, max_length=100)] | None = Field(
        default=None, description="Only these of the webhook's types, or groups such as `order.*`."
    )
    include_succeeded: bool = Field(
        default=False, description="Also send what it has received, under new delivery ids."
    )


class JobQuery(PageQuery):
    webhook: Id | None = Field(default=None, description="Only this webhook's.")
    state: JobState | None = Field(default=None, description="Only those in this state.")


class JobOut(BaseModel):
    id: str
    kind: Literal["recover", "replay"]
    webhook_id: str
    operator_only: bool = Field(description="The operator's own replay, which only it can cancel.")
    state: JobState
    stop_reason: str | None = Field(
        description="`receiver_failing`, `webhook_disabled`, `only_last_attempts`, or for a failed "
        "job `step_failed`."
    )
    error: str | None = Field(description="Why its current step last failed on our side.")
    total: int | None = Field(description="An estimate until the job is done; null until counted.")
    succeeded: int
    failed: int
    passed_over: int = Field(description="Looked at, and found not to need sending.")
    in_flight: int = Field(description="In the webhook's backlog, or being sent.")
    waiting_for: WaitingFor | None = Field(description="The pause or hold that keeps it back.")
    undelivered: int | None = Field(
        description="Once a recover has finished, the events in its range that have still not "
        "arrived. Of those that wait for a first attempt, it reads only the first 2,000. An "
        "event whose publish got a 5xx was not accepted, and may be left out."
    )
    dead: int | None = Field(description="Those of them that have no attempt left.")
    created_at: TimeOut
    finished_at: TimeOut | None = Field(description="Null until its counts are final.")

    @classmethod
    def of(cls, job: Job, task: Resend) -> Self:
        count = task.undelivered if isinstance(task, Recover) else None
        count = count if count and count.is_complete else None
        return cls(
            id=job.spelled,
            kind="recover" if isinstance(task, Recover) else "replay",
            webhook_id=task.webhook_id,
            operator_only=isinstance(task, Replay) and not task.by_customer,
            state=job.state,
            stop_reason=job.stop_reason,
            error=job.last_error,
            total=task.total,
            succeeded=task.succeeded,
            failed=task.failed,
            passed_over=task.passed_over,
            in_flight=len(task.outstanding),
            waiting_for=task.waiting_for,
            undelivered=count.events if count else None,
            dead=count.dead if count else None,
            created_at=ids.time_of(job.id),
            finished_at=job.finished_at,
        )
