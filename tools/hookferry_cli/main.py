"""The `hookferry` command."""

import sys

import typer

from hookferry.core.errors import ConfigError
from hookferry_cli.commands import local, rotate
from hookferry_cli.terminal import CommandError, printable

app = typer.Typer(
    help="Outbound webhooks for your SaaS, in your own AWS account.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.add_typer(local.app)
app.add_typer(rotate.app, name="rotate")


def run() -> None:
    try:
        app()
    except (CommandError, ConfigError, OSError) as error:
        sys.exit(f"hookferry: {printable(str(error))}")
