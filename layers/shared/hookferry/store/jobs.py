"""Jobs."""

from hookferry.core import clock
from hookferry.core.jobs import Job
from hookferry.core.workspaces import WorkspaceRef
from hookferry.store import changes, table
from hookferry.store.items import Key, Place

PREFIX = "J#"

_KEPT_WHEN_ENDED = 7 * clock.DAY


def get(workspace: WorkspaceRef, job_id: str) -> Job | None:
    return table.get(_key(workspace, job_id), Job)


def put(job: Job) -> changes.Change[Job]:
    expires_at = None if job.finished_at is None else job.finished_at + _KEPT_WHEN_ENDED
    place = Place(_key(job.workspace, job.id), schedule=job.schedule, expires_at=expires_at)
    return changes.put(job, place)


def delete(job: Job) -> None:
    table.delete_items([_key(job.workspace, job.id)])


def delete_others(job: Job) -> None:
    """Remove every other job of the same workspace."""
    own = _key(job.workspace, job.id)
    table.delete_items(key for key in map(Key.of, table.partition(own.pk)) if key != own)


def _key(workspace: WorkspaceRef, job_id: str) -> Key:
    return Key(PREFIX + workspace.generation, job_id)
