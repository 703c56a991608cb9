"""The rows of workspaces."""

from hookferry.platform import clock, paging, table, unit_of_work
from hookferry.platform.items import Place
from hookferry.platform.records import Key, WorkspaceRef
from hookferry.platform.unit_of_work import Change
from hookferry.workspaces.workspace import Workspace

PREFIX = "W#"
LANE = paging.Lane("W")


def key(workspace_id: str) -> Key:
    return Key(PREFIX + workspace_id)


def get(workspace_id: str) -> Workspace | None:
    return table.get(key(workspace_id), Workspace)


def get_by_ref(workspace: WorkspaceRef) -> Workspace | None:
    """None also if its id now belongs to a namesake."""
    found = get(workspace.id)
    return found if found and found.ref == workspace else None


def page(window: paging.Window) -> paging.Page[Workspace]:
    return paging.page([LANE], window, paging.records(Workspace))


def put(workspace: Workspace) -> Change[Workspace]:
    view = Key(LANE.partition, workspace.stamp)
    return unit_of_work.put(workspace, Place(key(workspace.id), view=view))


def tombstone(workspace: Workspace) -> Change[Workspace]:
    """Replace the row with a bare one that has already expired."""
    bare = workspace.but(name=None, notify_email=None, blocked_hosts={})
    return unit_of_work.put(bare, Place(key(workspace.id), expires_at=clock.now() - clock.MINUTE))
