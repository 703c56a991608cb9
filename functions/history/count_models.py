"""The queries and answers of statistics and usage."""

from typing import Annotated, Self

from pydantic import BaseModel, Field

from hookferry.api.fields import Id, LogQuery, PageOut, PageQuery, Shape, TimeOut
from hookferry.insights.counts import Outcomes
from hookferry.insights.tallies import StepName
from hookferry.insights.usage import WorkspaceUsage

Month = Annotated[str, Shape("^[0-9]{4}-(0[1-9]|1[0-2])$", "bad_month", 7)]
CountsLost = Annotated[
    bool,
    Field(
        description="True if a fault, a restore or the upgrade from 0.1 may leave these too low."
    ),
]


class StatsQuery(LogQuery):
    limit: int = Field(
        default=1000, ge=1, le=1000, description="The default holds all that is kept."
    )
    step: StepName = Field(default="hour", description="Hours are kept 30 days, and days 400.")
    webhook: Id | None = Field(default=None, description="Only this webhook's attempts.")


class PeriodOut(BaseModel):
    start: TimeOut = Field(description="Of the hour, or of the day in UTC.")
    attempts: int
    succeeded: int
    failed: int
    p50_ms: int | None = Field(
        description="The median duration of its requests, failed ones too, within 5% and 1 ms. "
        "Null if no attempt made a request, as when a poller acknowledged them."
    )
    p95_ms: int | None = Field(description="The 95th percentile, likewise.")

    @classmethod
    def of(cls, period: tuple[int, Outcomes]) -> Self:
        start, outcomes = period
        return cls(
            start=start,
            attempts=outcomes.attempts,
            succeeded=outcomes.succeeded,
            failed=outcomes.failed,
            p50_ms=outcomes.percentile_ms(50),
            p95_ms=outcomes.percentile_ms(95),
        )


class StatsPage(PageOut[PeriodOut]):
    counts_lost: CountsLost


class UsageQuery(PageQuery):
    month: Month | None = Field(
        default=None, description="In UTC, such as `2027-01`. By default the present one."
    )


class UsageOut(BaseModel):
    workspace: str
    events: int = Field(description="Accepted in the month. A repeated publish counts once.")
    attempts: int = Field(description="Sent in the month, whatever their outcome.")
    counts_lost: CountsLost
    deleted_at: TimeOut | None = Field(
        description="If the workspace has been deleted. One made again has an item of its own."
    )

    @classmethod
    def of(cls, found: WorkspaceUsage) -> Self:
        return cls(
            workspace=found.workspace_id,
            events=found.usage.events,
            attempts=found.usage.attempts,
            counts_lost=found.counts_lost,
            deleted_at=found.deleted_at,
        )


class UsagePage(PageOut[UsageOut]):
    month: str
