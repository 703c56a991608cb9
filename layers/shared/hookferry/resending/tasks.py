"""What a recover or replay job stores between its steps."""

from typing import Literal, Self

from hookferry.deliveries.backlog.summary import WaitingFor
from hookferry.platform import paging
from hookferry.platform.jobs import Task
from hookferry.platform.records import Record

StopReason = Literal["receiver_failing", "webhook_disabled", "only_last_attempts"]


class Pick(Record, frozen=True, kw_only=True):
    """A delivery whose outcome a job is waiting for."""

    delivery_id: str
    attempts_before: int
    event_id: str | None = None
    """Set if the delivery has no row that names it."""
    unconfirmed: bool = False
    """Release 0.1 stored a pick before it queued the delivery, and may have died in between."""
    ordering_key: str | None = None
    """Set if later deliveries of that key must wait for it."""


class Undelivered(Record, frozen=True, kw_only=True):
    """The events in a recover's range that have not reached its webhook."""

    events: int = 0
    dead: int = 0
    reads_events: bool = False
    """Whether the cursor is still in the workspace's events. The webhook's log comes next."""
    cursor: str | None = None
    is_complete: bool = False


class Resend(Task, frozen=True, kw_only=True):
    """What recover and replay share: a range to go through, and how far they are."""

    webhook_id: str
    webhook_tag: int
    since: int
    until: int
    cursor: str | None = None
    all_picked: bool = False
    outstanding: list[Pick] = []
    total: int | None = None
    succeeded: int = 0
    failed: int = 0
    passed_over: int = 0
    failures_in_a_row: int = 0
    """Refusals of a delivery's content are not among them."""
    keys_retrying: list[str] = []
    """Ordering keys whose pick has failed and will be retried. Nothing later may overtake it."""
    idle_steps: int = 0
    waiting_for: WaitingFor | None = None
    stop_reason: StopReason | None = None
    """Once set, the job only waits for what is outstanding, and counts."""

    @property
    def ended_picks(self) -> int:
        return self.succeeded + self.failed

    def window(self, limit: int, cursor: str | None) -> paging.Window:
        return paging.Window(
            limit=limit, cursor=cursor, since=self.since, until=self.until, oldest_first=True
        )

    def with_pick(self, pick: Pick) -> Self:
        return self.but(outstanding=[*self.outstanding, pick])

    def passing_over(self, count: int = 1) -> Self:
        return self.but(passed_over=max(self.passed_over + count, 0))


class Recover(Resend, frozen=True, kw_only=True, tag="recover"):
    second_look: bool = False
    """Whether it is going through its range again, for last attempts and later failures."""
    held_back: bool = False
    """Whether the second look has had to leave a last attempt unused."""
    undelivered: Undelivered | None = None


class Replay(Resend, frozen=True, kw_only=True, tag="replay"):
    event_ids: list[str] | None = None
    """Those still to look at, if the events were chosen by id."""
    look_again: list[str] = []
    """The events of unconfirmed picks that were never queued."""
    types: list[str] | None = None
    include_succeeded: bool = False
    by_customer: bool = False
    index_caught_up: bool = False
    """Whether the index is known to list all the events of its range."""
