"""The job that moves the journal into the workspaces' rows, ten minutes of it at a time."""

from contextlib import suppress

from hookferry.insights import counts, gaps, journal, tallies
from hookferry.insights.gaps import Gap
from hookferry.insights.journal import Posting
from hookferry.insights.tallies import Tally
from hookferry.platform import clock, ids, jobs, table, unit_of_work
from hookferry.platform.grouping import chunks
from hookferry.platform.items import UnreadableError
from hookferry.platform.jobs import Job, Task
from hookferry.platform.records import WHOLE_STACK
from hookferry.platform.schedule import LEASE, Schedule
from hookferry.platform.threads import MAX_THREADS, side_by_side
from hookferry.platform.unit_of_work import Change, commit
from hookferry.workspaces import former

ROUND = 10 * clock.MINUTE
"""A round writes a row for each active workspace, and each reader reads what it has left."""

_JOB_ID = ids.first_at(0)
_TIME_FOR_A_STEP = 20 * clock.SECOND
_MOST_RECENT_COUNTS = 2000
"""So that a tally stays far below the largest row."""


class RollUp(Task, frozen=True, kw_only=True, tag="roll_up"):
    until: int = 0
    cursor: str = ""
    """The last generation that is done, in the round that ends at `until`."""


def start_unless_running() -> list[Change[Job]]:
    """To commit with a row of the journal.

    If the job ends at this very moment, the next row starts it. Readers miss nothing meanwhile.
    """
    with suppress(UnreadableError):
        if jobs.get(WHOLE_STACK, _JOB_ID) is None:
            now = clock.now()
            schedule = Schedule.at(_end_of_round(now) + LEASE, now)
            job = Job(id=_JOB_ID, workspace=WHOLE_STACK, task=RollUp(), schedule=schedule)
            return [jobs.put(job)]
    return []


def step(job: Job, task: RollUp) -> Job | None:
    started_at, oldest = clock.now(), journal.oldest_at()
    if oldest is None:
        return None
    until = _end_of_round(oldest)
    if started_at < until + LEASE:  # A function that began in this round may still add to it.
        return job.next_step(task, started_at, wait=until + LEASE - started_at)
    # No row can join the round now, so a step that is repeated finds the same part of it.
    found = journal.oldest_part(until)
    until = found.until
    cursor = task.cursor if task.until == until else ""
    left = sorted(generation for generation in found.postings if generation > cursor)
    for generations in chunks(left, MAX_THREADS):
        _roll_up({generation: found.postings[generation] for generation in generations}, until)
        if clock.now() - started_at > _TIME_FOR_A_STEP:
            return job.next_step(task.but(until=until, cursor=generations[-1]), clock.now())
    for gap in found.unreadable:
        gaps.note(gap)
    gaps.note_round(until)
    table.delete_items(found.keys)
    return job.next_step(task, clock.now())


def _end_of_round(moment: int) -> int:
    return counts.start_of(moment, ROUND) + ROUND


def _roll_up(postings: dict[str, list[Posting]], until: int) -> None:
    stored = tallies.get_readable(postings)
    for generation in postings.keys() - stored.keys():
        lost = counts.total(posting.counts for posting in postings[generation])
        _note_lost(generation, [*lost.events, *(count.hour for count in lost.attempts)])
    behind = [generation for generation, tally in stored.items() if tally.through < until]
    deleted = former.among(behind)

    def advance(generation: str) -> None:
        before = stored[generation]
        tally = before.plus(postings[generation]).but(through=until)
        if generation in deleted:
            tally = tally.but(recent=[])
        elif _is_time_for_periods(before, tally):
            _add_to_periods(generation, before.with_recent(postings[generation]), until)
            tally = tally.but(recent=[])
        commit(tallies.put(generation, tally))

    side_by_side(advance, behind)


def _note_lost(generation: str, hours: list[int]) -> None:
    """For counts whose row is unreadable. It will lack them also once it is mended."""
    if hours:
        gaps.note(Gap(since=min(hours), until=max(hours) + 1, generation=generation))


def _is_time_for_periods(before: Tally, after: Tally) -> bool:
    """It must not depend on the clock: a round that has written one period must write them all."""
    is_new_hour = 0 < before.through < counts.start_of(after.through, clock.HOUR)
    return is_new_hour or len(after.recent) > _MOST_RECENT_COUNTS


def _add_to_periods(generation: str, postings: list[Posting], until: int) -> None:
    posted = {
        series.place(start): posted
        for (series, start), posted in tallies.by_period(generation, postings).items()
        if start >= series.oldest_start
    }
    items = table.get_items(place.key for place in posted)
    for place in posted:
        period = tallies.period_in(items.get(place.key))
        if period is None:
            _note_lost(generation, [count.hour for _, count in posted[place]])
        elif period.through < until:
            commit(unit_of_work.put(period.plus(posted[place]).but(through=until), place))
