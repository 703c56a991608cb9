"""Each workspace's events and attempts in a month."""

from typing import NamedTuple

from hookferry.access.actors import Actor
from hookferry.insights import counts, gaps, journal, tallies
from hookferry.insights.counts import Usage
from hookferry.insights.tallies import Tally
from hookferry.platform import ids, paging
from hookferry.platform.errors import invalid
from hookferry.platform.items import Item
from hookferry.platform.records import WorkspaceRef
from hookferry.workspaces import former, workspace_rows
from hookferry.workspaces.former import FormerWorkspace
from hookferry.workspaces.lookup import own_workspace
from hookferry.workspaces.workspace import Workspace


class WorkspaceUsage(NamedTuple):
    workspace_id: str
    deleted_at: int | None
    usage: Usage
    counts_lost: bool


class _Listed(NamedTuple):
    ref: WorkspaceRef
    stamp: str
    deleted_at: int | None = None


def page_usage(actor: Actor, month: str, window: paging.Window) -> paging.Page[WorkspaceUsage]:
    """Newest workspace first. A deleted one is listed for the months in which it was used."""
    if month < (oldest := tallies.oldest_month()):
        raise invalid("month", "month_not_kept", oldest=oldest)
    page = _page_workspaces(actor, window)
    reached = {one.ref.generation: one for one in page.items if actor.reaches(one.ref.id)}
    postings, unreadable = journal.postings_of(reached)
    readable, found = tallies.get_readable(reached), []
    known_gaps, (since, until) = unreadable + gaps.read(), counts.span_of(month)
    for generation, (workspace, stamp, deleted_at) in reached.items():
        usage = readable.get(generation, Tally()).plus(postings[generation]).months.get(month)
        span = max(since, ids.time_of(stamp)), until
        is_lost = generation not in readable or any(
            gap.touches(generation, *span) for gap in known_gaps
        )
        if usage or is_lost or deleted_at is None:
            found.append(WorkspaceUsage(workspace.id, deleted_at, usage or Usage(), is_lost))
    return paging.Page(found, page.next_cursor)


def _page_workspaces(actor: Actor, window: paging.Window) -> paging.Page[_Listed]:
    if own := own_workspace(actor):
        return paging.Page([_Listed(own.ref, own.stamp)], None)
    return paging.page([workspace_rows.LANE, former.LANE], window, _load)


def _load(entries: dict[str, Item]) -> dict[str, _Listed]:
    """The index may lag, so the rows themselves decide."""
    of_former = {at: one for at, one in entries.items() if one["vp"]["S"] == former.LANE.partition}
    of_present = {at: one for at, one in entries.items() if at not in of_former}
    deleted = paging.records(FormerWorkspace)(of_former).items()
    present = paging.records(Workspace)(of_present).items()
    found = {at: _Listed(one.ref, at, one.deleted_at) for at, one in deleted}
    found |= {at: _Listed(one.ref, at) for at, one in present if one.stamp == at}
    return {at: found[at] for at in entries if at in found}
