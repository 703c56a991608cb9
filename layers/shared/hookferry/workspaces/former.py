"""What stays of a deleted workspace, so that its usage can still be listed."""

from collections.abc import Collection

from hookferry.platform import clock, paging, table, unit_of_work
from hookferry.platform.items import Place
from hookferry.platform.records import Key, Record, WorkspaceRef
from hookferry.platform.unit_of_work import Change
from hookferry.workspaces.workspace import Workspace

USAGE_KEPT = 400 * clock.DAY
"""After its month's end."""
ALL_USAGE_GONE_AFTER = USAGE_KEPT + 32 * clock.DAY

PREFIX = "X#"
LANE = paging.Lane("X")


class FormerWorkspace(Record, frozen=True, kw_only=True):
    ref: WorkspaceRef
    deleted_at: int


def put(workspace: Workspace) -> Change[Record]:
    now, view = clock.now(), Key(LANE.partition, workspace.stamp)
    place = Place(_key(workspace.generation), view=view, expires_at=now + ALL_USAGE_GONE_AFTER)
    record = FormerWorkspace(ref=workspace.ref, deleted_at=now)
    by_id = Place(_key_by_id(workspace.id), expires_at=place.expires_at)
    rows = [unit_of_work.put_item(record, one, overwrite=True) for one in (place, by_id)]
    return Change(record, [action for row in rows for action in row.actions])


def last_deleted_at(workspace_id: str) -> int:
    """When a workspace with this id was last deleted, or 0."""
    found = table.get(_key_by_id(workspace_id), FormerWorkspace)
    return found.deleted_at if found else 0


def forget(workspace: Workspace) -> None:
    """For one that has been restored from a backup."""
    table.delete_items([_key(workspace.generation), _key_by_id(workspace.id)])


def among(generations: Collection[str]) -> set[str]:
    """Those whose workspaces have been deleted."""
    found = table.get_items(map(_key, generations))
    return {generation for generation in generations if _key(generation) in found}


def _key(generation: str) -> Key:
    return Key(PREFIX + generation)


def _key_by_id(workspace_id: str) -> Key:
    return Key(f"{PREFIX}id#{workspace_id}")
