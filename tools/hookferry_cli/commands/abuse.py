"""`hookferry abuse`."""

import typer

from hookferry_cli.commands.options import Limit, Webhook, Workspace, api_command, group
from hookferry_cli.logs import newest
from hookferry_cli.output import Output
from hookferry_cli.remote import Remote

app = typer.Typer()
commands = group(app, "abuse", "Read abuse reports, and block webhooks.")


@api_command(commands, "list", "abuse list")
def list_reports(remote: Remote, out: Output, limit: Limit = 50) -> None:
    """List abuse reports, newest first."""
    columns = ("created_at", "workspace", "webhook_id", "host", "contact", "message")
    out.rows(newest(remote.client, ["/v1/abuse-reports"], limit), columns)


@api_command(commands, "block", "abuse block -w acme WEBHOOK")
def block(remote: Remote, out: Output, webhook: Webhook, workspace: Workspace = None) -> None:
    """Block a webhook, and its host for the whole workspace."""
    remote.client.request("PUT", remote.path(workspace, "webhooks", webhook, "block"))
    out.done(f"Blocked {webhook}.", {"id": webhook, "blocked": True})


@api_command(commands, "unblock", "abuse unblock -w acme WEBHOOK")
def unblock(remote: Remote, out: Output, webhook: Webhook, workspace: Workspace = None) -> None:
    """Lift a block. The webhook stays disabled until it is enabled."""
    remote.client.request("DELETE", remote.path(workspace, "webhooks", webhook, "block"))
    out.done(f"Lifted the block on {webhook}.", {"id": webhook, "blocked": False})
