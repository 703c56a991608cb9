"""A job: background work, done in steps, whose row holds all that the next step needs."""

from typing import Any, Literal, Self, TypeVar

from hookferry.platform import backoff, clock, codec, ids, paging, table, unit_of_work
from hookferry.platform.items import Place
from hookferry.platform.queues import Wakeup
from hookferry.platform.records import Key, Record, Versioned, WorkspaceRef
from hookferry.platform.schedule import Schedule
from hookferry.platform.unit_of_work import Change

PREFIX = "J#"

MAX_TRIES = 10
"""Of one step. With the waits between them, these span four hours."""

_KEPT_WHEN_ENDED = 7 * clock.DAY

JobState = Literal["running", "done", "cancelled", "stopped", "failed"]


class Task(Record, frozen=True, kw_only=True):
    """What a job does, and how far it is. Each kind is a subclass with a `tag` of its own."""


T = TypeVar("T", bound=Task)


class Job(Versioned, frozen=True, kw_only=True):
    id: str
    workspace: WorkspaceRef
    task: Any
    """A `Task`. In a job that was just read it is still plain data: see `task_as`."""
    schedule: Schedule | None
    state: JobState = "running"
    stop_reason: str | None = None
    finished_at: int | None = None
    tries: int = 0
    """How often the current step has been started."""
    last_error: str | None = None
    """Why the current step last failed."""

    @property
    def spelled(self) -> str:
        return ids.spell(self.id, "job_")

    def task_as(self, *kinds: type[T]) -> T | None:
        """The stored task, if it is of one of these kinds."""
        kind = next((k for k in kinds if k.__struct_config__.tag == self.task["type"]), None)
        return codec.from_fields(self.task, kind) if kind else None

    def next_step(self, task: Task, now: int, wait: int = 0) -> Self:
        return self.but(task=task, schedule=Schedule.at(now + wait, now), tries=0, last_error=None)

    def after_failure(self, error: str, now: int) -> Self:
        """The same step again, later. After its last try it is due at once, to be given up."""
        due_at = now if self.tries == MAX_TRIES else now + backoff.wait_after(self.tries)
        return self.but(schedule=Schedule.at(due_at, now), last_error=error)

    def ended(self, state: JobState, now: int, reason: str | None = None) -> Self:
        error = self.last_error if state == "failed" else None
        return self.but(
            state=state, stop_reason=reason, finished_at=now, schedule=None, last_error=error
        )


def get(workspace: WorkspaceRef, job_id: str) -> Job | None:
    return table.get(_key(workspace, job_id), Job)


def lane(workspace: WorkspaceRef) -> paging.Lane:
    """The workspace's jobs of every kind."""
    return paging.Lane(_key(workspace, "").pk, in_view=False)


def put(job: Job) -> Change[Job]:
    expires_at = None if job.finished_at is None else job.finished_at + _KEPT_WHEN_ENDED
    place = Place(_key(job.workspace, job.id), schedule=job.schedule, expires_at=expires_at)
    wakeup = Wakeup.when_due(job.schedule, "jobs", job.workspace, job.id)
    return unit_of_work.put(job, place, wakeup)


def start(workspace: WorkspaceRef, task: Task, wait: int = 0) -> Change[Job]:
    """A new job, to commit with the change that calls for it."""
    now = clock.now()
    return put(
        Job(id=ids.new_id(), workspace=workspace, task=task, schedule=Schedule.at(now + wait, now))
    )


def delete(job: Job) -> None:
    table.delete_items([_key(job.workspace, job.id)])


def delete_others(job: Job) -> None:
    """Remove every other job of the same workspace."""
    own = _key(job.workspace, job.id)
    table.delete_items(key for key in table.keys_in(own.pk) if key != own)


def _key(workspace: WorkspaceRef, job_id: str) -> Key:
    return Key(PREFIX + workspace.generation, job_id)
