"""Decides what becomes of each workspace of a backup."""

from dataclasses import dataclass, field

from cryptography.exceptions import InvalidTag

from hookferry.platform import jobs, table
from hookferry.platform.items import Item, UnreadableError, readable
from hookferry.platform.records import Key
from hookferry.webhooks import webhook_rows, webhook_secrets
from hookferry.webhooks.webhook import Webhook
from hookferry.workspaces import former, workspace_rows
from hookferry.workspaces.workspace import Workspace
from hookferry_cli.restoring.backup import Backup
from hookferry_cli.shared.terminal import CommandError


@dataclass
class RestorePlan:
    returning: list[Workspace] = field(default_factory=list)
    """They get every row that they lack."""
    present: list[Workspace] = field(default_factory=list)
    """Only their damaged rows are replaced: a row that is missing was removed on purpose."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why, by id."""


def unfinished_key(workspace: Workspace) -> Key:
    """This row stands while a workspace is coming back, so that a second run finishes it."""
    return Key("M#restoring", workspace.generation)


def make_plan(backup: Backup, named: list[str]) -> RestorePlan:
    """Raises CommandError if a webhook that would come back could not sign."""
    pages = backup.pages(
        FilterExpression="begins_with(pk, :workspace)",
        ExpressionAttributeValues={":workspace": {"S": workspace_rows.PREFIX}},
    )
    rows = [item for page in pages for item in page]
    found = filter(None, (readable(item, Workspace) for item in rows if _is_workspace(item)))
    workspaces = {one.id: one for one in found if not named or one.id in named}
    plan = RestorePlan(
        left_out={id_: "it is not in the backup" for id_ in named if id_ not in workspaces}
    )
    for _, workspace in sorted(workspaces.items()):
        _place(plan, workspace, is_named=bool(named))
    _check_keys(plan, [item for item in rows if webhook_rows.is_key(Key.of(item))])
    return plan


def _is_workspace(item: Item) -> bool:
    return Key.of(item).sk == workspace_rows.key("").sk


def _place(plan: RestorePlan, workspace: Workspace, *, is_named: bool) -> None:
    was_deleted = bool(former.among([workspace.generation]))
    try:
        current = workspace_rows.get(workspace.id)
    except UnreadableError:
        current = None if was_deleted else workspace
    if current and current.ref != workspace.ref:
        plan.left_out[workspace.id] = "another workspace has its id now"
    elif table.get_item(unfinished_key(workspace)) and (is_named or current or not was_deleted):
        plan.returning.append(workspace)
    elif current:
        plan.present.append(workspace)
    elif was_deleted and not is_named:
        plan.left_out[workspace.id] = "it has been deleted, so it comes back only with --workspace"
    elif was_deleted and any(table.partition(jobs.lane(workspace.ref).partition)):
        plan.left_out[workspace.id] = "its data is still being removed, so try again later"
    else:
        plan.returning.append(workspace)


def _check_keys(plan: RestorePlan, webhooks: list[Item]) -> None:
    returning = {workspace.ref for workspace in plan.returning}
    for item in webhooks:
        workspace = webhook_rows.workspace_of(Key.of(item))
        if workspace in returning and (webhook := readable(item, Webhook)):
            try:
                webhook_secrets.unseal(workspace, webhook)
            except InvalidTag:
                raise CommandError(
                    f"No master key of the stack opens the webhook {webhook.id} of {workspace.id}, "
                    "so nothing was copied. Name the backup's key with --from-key."
                ) from None
