"""The limit on a workspace's own replays: one at a time, and three in any 24 hours."""

from hookferry.platform import clock, counters, ids, jobs, table, unit_of_work
from hookferry.platform.errors import Problem
from hookferry.platform.items import Place
from hookferry.platform.jobs import Job
from hookferry.platform.records import Key, Versioned
from hookferry.platform.unit_of_work import Change

REPLAYS_A_DAY = 3

_KEPT_FOR = 90 * clock.DAY
"""Far longer than the longest pause, through which a replay goes on running."""


class RecentReplays(Versioned, frozen=True, kw_only=True):
    job_ids: list[str] = []
    """The latest last."""


def use_for(job: Job) -> Change[RecentReplays]:
    """The change to commit with a customer's new replay. Raises Problem."""
    key, now = Key(f"{counters.PREFIX}{job.workspace.generation}#replays"), clock.now()
    recent = table.get(key, RecentReplays) or RecentReplays()
    latest = jobs.get(job.workspace, recent.job_ids[-1]) if recent.job_ids else None
    if latest and latest.state == "running":
        raise Problem(
            "in_progress",
            f"The replay {ids.spell(latest.id, 'job_')} is still running in this workspace. "
            "Wait for its end, or cancel it.",
        )
    today = [id_ for id_ in recent.job_ids if now < ids.time_of(id_) + clock.DAY]
    if len(today) >= REPLAYS_A_DAY:
        raise Problem(
            "rate_limited",
            f"A workspace can start {REPLAYS_A_DAY} replays in 24 hours. "
            f"The next can start at {clock.rfc3339(ids.time_of(today[0]) + clock.DAY)}.",
        )
    place = Place(key, expires_at=now + _KEPT_FOR)
    return unit_of_work.put(recent.but(job_ids=[*today, job.id]), place)
