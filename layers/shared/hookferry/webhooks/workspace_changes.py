"""Creating and changing a workspace, which disables or enables webhooks to fit its cap."""

from collections.abc import Mapping
from typing import Any

from hookferry.access.actors import Actor
from hookferry.audit import entries as audit
from hookferry.audit.entries import Action
from hookferry.config import settings
from hookferry.platform import pasted
from hookferry.platform.errors import Refusals
from hookferry.platform.grouping import chunks
from hookferry.platform.records import Record
from hookferry.platform.unit_of_work import Change, commit, until_no_conflict
from hookferry.webhooks import fitting, roster_revision
from hookferry.webhooks.auditing import put_audited
from hookferry.webhooks.lookup import roster_if_any
from hookferry.webhooks.tasks import wake_backlog
from hookferry.webhooks.webhook import Webhook
from hookferry.workspaces import plans, workspace_rows
from hookferry.workspaces.lookup import checked_id
from hookferry.workspaces.workspace import Workspace, new_workspace

_WEBHOOKS_PER_TRANSACTION = 25
"""A transaction takes 4 MB, and a webhook with every field at its limit has over 100 KB."""
_AUDITED = ("name", "plan", "max_webhooks", "profile", "notify_email")


def check(workspace_id: str, given: Mapping[str, Any]) -> None:
    config, refusals = settings.config(), Refusals()
    with refusals.gathering():
        checked_id("workspace", workspace_id)
    for field, allowed in (("plan", config.plans), ("profile", config.allowed_profiles)):
        if given.get(field) is not None:
            with refusals.gathering():
                pasted.require_one_of(field, given[field], allowed)
    refusals.raise_any()


@until_no_conflict
def save(actor: Actor, workspace_id: str, given: Mapping[str, Any]) -> tuple[Workspace, bool]:
    """The workspace, and whether it is new."""
    check(workspace_id, given)
    config, roster = settings.config(), roster_if_any(actor, workspace_id)
    before = roster.workspace if roster else new_workspace(workspace_id, config.default_plan)
    workspace = before.but(**given)
    webhooks = roster.webhooks if roster else []
    changed = fitting.fitted_to_cap(config, workspace, webhooks)
    # `applied_cap` is set only in the last transaction. If this call dies before that, the next
    # one sees that the webhooks do not fit the cap yet, and finishes the work.
    applied = plans.cap_of(config, workspace)
    entries = _entries(actor, before if roster else None, workspace)
    stored = commit_with_webhooks(
        actor, workspace.but(applied_cap=None), entries, webhooks, changed, applied_cap=applied
    )
    return stored, roster is None


def commit_with_webhooks(
    actor: Actor,
    workspace: Workspace,
    entries: list[Change[Record]],
    as_read: list[Webhook],
    changed: list[Webhook],
    **at_last: Any,
) -> Workspace:
    """Write in as many transactions as it takes. `at_last` changes the workspace in the last.

    `entries` are about the workspace, and go with the first.
    """
    before = {webhook.tag: webhook for webhook in as_read}
    groups = chunks(changed, _WEBHOOKS_PER_TRANSACTION) or [[]]
    for group in groups:
        row = workspace.but(**at_last) if group is groups[-1] else workspace
        changes: list[Change[Any]] = [*entries] if group is groups[0] else []
        for webhook in group:
            action = _action(before[webhook.tag], webhook)
            changes.append(put_audited(actor, workspace.ref, action, before[webhook.tag], webhook))
            changes += wake_backlog(workspace, before[webhook.tag], webhook)
        changes = roster_revision.moved_once(workspace.ref, changes)
        workspace = commit(workspace_rows.put(row), *changes)
    return workspace


def _action(before: Webhook, after: Webhook) -> Action:
    if after.disabled_reason is None:
        return "webhook.enabled"
    return "webhook.disabled" if before.disabled_reason is None else "webhook.changed"


def _entries(actor: Actor, before: Workspace | None, after: Workspace) -> list[Change[Record]]:
    old, new = ({name: getattr(one, name, None) for name in _AUDITED} for one in (before, after))
    changes = audit.differences(old, new)
    if before:
        changed = audit.entry(actor, after.ref, "workspace.changed", after.id, changes)
        return [changed] if changes else []
    # The operator's entry outlasts the workspace, so it holds neither its name nor its address.
    return [
        audit.entry(actor, after.ref, "workspace.created", after.id, changes),
        audit.entry(actor, None, "workspace.created", after.id),
    ]
