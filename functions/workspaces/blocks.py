"""The operator's blocks. A block names a webhook, and holds for its host in the whole workspace."""

from hookferry.api.call import Call
from hookferry.core.errors import not_found
from hookferry.core.webhooks import Webhook
from hookferry.core.workspaces import Workspace
from hookferry.store import changes
from workspaces.lifecycle import commit_with_webhooks


@changes.until_no_conflict
def block(call: Call) -> None:
    # Deleting the webhook must not be a way round the block.
    workspace, webhook = call.webhook(or_deleted=True)
    hosts = {webhook.id: webhook.host} | workspace.blocked_hosts
    _apply(workspace.but(blocked_hosts=hosts), call.roster().webhooks)


@changes.until_no_conflict
def unblock(call: Call) -> None:
    roster, webhook_id = call.roster(), call.given_id("webhook")
    blocked = roster.workspace.blocked_hosts
    hosts = {webhook.id: webhook.host for webhook in roster.webhooks} | blocked
    if webhook_id not in hosts:
        raise not_found("webhook")
    still_blocked = {id_: host for id_, host in blocked.items() if host != hosts[webhook_id]}
    _apply(roster.workspace.but(blocked_hosts=still_blocked), roster.webhooks)


def _apply(workspace: Workspace, webhooks: list[Webhook]) -> None:
    changed = []
    for webhook in webhooks:
        blocked = webhook.id in workspace.blocked_hosts or workspace.blocks(webhook.host)
        if blocked != (webhook.disabled_reason == "blocked"):
            changed.append(webhook.but(disabled_reason="blocked" if blocked else "manual"))
    commit_with_webhooks(workspace, changed)
