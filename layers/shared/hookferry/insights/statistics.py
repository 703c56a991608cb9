"""A workspace's or a webhook's attempts, by the hour or the day."""

from dataclasses import replace

from hookferry.access.actors import Actor
from hookferry.insights import counts, gaps, journal, tallies
from hookferry.insights.counts import Outcomes
from hookferry.insights.gaps import Gap
from hookferry.insights.tallies import STEPS, Series, StepName
from hookferry.platform import clock, ids, paging
from hookferry.webhooks.lookup import find_webhook
from hookferry.workspaces.lookup import find_workspace


def page_statistics(
    actor: Actor, workspace_id: str, webhook_id: str | None, step: StepName, window: paging.Window
) -> tuple[paging.Page[tuple[int, Outcomes]], bool]:
    """The periods that have attempts and reach into the window, with their starts, oldest first.

    Also whether counts of that time may have been lost.
    """
    if webhook_id is None:
        workspace = find_workspace(actor, workspace_id)
        series = Series(workspace.generation, STEPS[step], None)
    else:
        workspace, webhook = find_webhook(actor, workspace_id, webhook_id, or_deleted=True)
        series = Series(workspace.generation, STEPS[step], webhook.tag)
    since = max(counts.start_of(window.since or 0, series.step.length), series.oldest_start)
    found, unreadable = _read(series, replace(window, since=since, oldest_first=True))
    listed = found[: window.limit]
    cursor = ids.first_at(listed[-1][0]) if len(found) > window.limit else None
    span = max(since, ids.time_of(workspace.stamp)), window.until or clock.now() + 1
    is_lost = any(gap.touches(series.generation, *span) for gap in unreadable + gaps.read())
    return paging.Page(listed, cursor), is_lost


def _read(series: Series, window: paging.Window) -> tuple[list[tuple[int, Outcomes]], list[Gap]]:
    """Also the times of the rows that it could not read."""
    # In the order in which counts move, so that a round which runs meanwhile hides none.
    in_journal, unreadable = journal.postings_of([series.generation])
    postings = tallies.get(series.generation).with_recent(in_journal[series.generation])
    items = {ids.time_of(at): item for at, item in paging.merged([series.lane], window)}

    posted = tallies.by_period(series.generation, postings)
    starts = {start for of, start in posted if of == series and window.holds(ids.first_at(start))}
    found = []
    for start in sorted(starts | items.keys()):
        if period := tallies.period_in(items.get(start)):
            found.append((start, period.plus(posted.get((series, start), [])).outcomes))
        else:
            unreadable.append(Gap(since=start, until=start + series.step.length))
    return [(start, outcomes) for start, outcomes in found if outcomes.attempts > 0], unreadable
