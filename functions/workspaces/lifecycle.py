"""Creating, changing and deleting a workspace."""

import re
from typing import Any

from hookferry import queues, settings
from hookferry.api.call import Call
from hookferry.api.fields import ID_PATTERN, ID_RULE
from hookferry.core import clock, plans
from hookferry.core.config import one_of
from hookferry.core.errors import invalid
from hookferry.core.jobs import SWEEP_DELAY, PurgeWorkspace, new_job
from hookferry.core.webhooks import Webhook
from hookferry.core.workspaces import OPERATOR_WORKSPACE, Workspace, new_workspace
from hookferry.store import changes, jobs, webhooks, workspaces
from hookferry.threads import chunks
from workspaces.models import WorkspaceIn

_WEBHOOKS_PER_TRANSACTION = 50


@changes.until_no_conflict
def save(call: Call, body: WorkspaceIn) -> tuple[Workspace, bool]:
    """The workspace, and whether it is new."""
    config, workspace_id = settings.config(), call.path["workspace"]
    if workspace_id != OPERATOR_WORKSPACE and not re.fullmatch(ID_PATTERN, workspace_id):
        raise invalid("workspace", f"must be {ID_RULE}")
    if body.plan is not None and body.plan not in config.plans:
        raise invalid("plan", one_of(config.plans))
    if body.profile is not None and body.profile not in config.allowed_profiles:
        raise invalid("profile", one_of(config.allowed_profiles))

    roster = workspaces.get_roster(workspace_id)
    call.caller.require_current(roster.workspace if roster else None)
    before = roster.workspace if roster else new_workspace(workspace_id, config.default_plan)
    edits = body.given("name", "max_webhooks", "profile", "notify_email")
    workspace = before.but(plan=body.plan or before.plan, **edits)
    changed = plans.fitted_to_cap(config, workspace, roster.webhooks if roster else [])
    # The cap is marked as applied last, so that the next call finishes a broken-off one.
    applied = config.cap(workspace)
    stored = commit_with_webhooks(workspace.but(applied_cap=None), changed, applied_cap=applied)
    return stored, roster is None


def commit_with_webhooks(workspace: Workspace, changed: list[Webhook], **at_last: Any) -> Workspace:
    """Write in as many transactions as it takes. `at_last` changes the workspace in the last."""
    groups = chunks(changed, _WEBHOOKS_PER_TRANSACTION) or [[]]
    for group in groups:
        row = workspace.but(**at_last) if group is groups[-1] else workspace
        puts = [webhooks.put(workspace.ref, webhook) for webhook in group]
        workspace = changes.commit(workspaces.put(row), *puts)
    return workspace


@changes.until_no_conflict
def delete(call: Call) -> None:
    workspace = call.workspace()
    purge = new_job(workspace.ref, PurgeWorkspace(), clock.now(), SWEEP_DELAY)
    changes.commit(workspaces.tombstone(workspace), jobs.put(purge))
    queues.wake([purge])
