"""`hookferry stats` and `hookferry usage`."""

from datetime import UTC, datetime
from typing import Annotated, Literal

import typer

from hookferry_cli.counts.chart import FAILED, SUCCEEDED, charted
from hookferry_cli.shared.options import Until, Workspace, api_command, given, rfc3339, time_option
from hookferry_cli.shared.output import Output, Row
from hookferry_cli.shared.remote import Remote
from hookferry_cli.shared.terminal import tell

app = typer.Typer()

_COLUMNS = ("start", "attempts", "succeeded", "failed", "p50_ms", "p95_ms", "chart")
_USUAL_SPANS = {"hour": "24h", "day": "30d"}


@api_command(
    app, "stats", "stats -w acme", "stats -w acme --webhook WEBHOOK --step day --since 90d"
)
def show_statistics(
    remote: Remote,
    out: Output,
    workspace: Workspace = None,
    webhook: Annotated[str | None, typer.Option(help="By default, every webhook.")] = None,
    step: Annotated[
        Literal["hour", "day"], typer.Option(help="Hours are kept 30 days, and days 400.")
    ] = "hour",
    since: Annotated[
        str | None, time_option("With no --until, by default 24 hours or 30 days ago.")
    ] = None,
    until: Until = None,
) -> None:
    """Chart attempts and their durations, by the hour or the day in UTC."""
    if since is None and until is None:
        since = rfc3339(_USUAL_SPANS[step])
    query = given(step=step, webhook=webhook, since=since, until=until)
    # One page holds all that is kept.
    page = remote.client.request("GET", remote.path(workspace, "stats"), query=query)
    periods: list[Row] = page["items"]
    if page["counts_lost"]:
        tell("Some counts of this time may be missing, so these can be too low.")
    if out.as_json or not periods:
        out.rows(periods, _COLUMNS)
        return
    out.rows(charted(periods, step), _COLUMNS)
    succeeded, failed = (sum(one[part] for one in periods) for part in ("succeeded", "failed"))
    print(f"\n{SUCCEEDED} {succeeded:,} succeeded  {FAILED} {failed:,} failed", flush=True)


@api_command(app, "usage", "usage", "usage --month 2027-01 --json")
def show_usage(
    remote: Remote,
    out: Output,
    month: Annotated[
        str | None, typer.Option(metavar="YYYY-MM", help="In UTC. By default, this month.")
    ] = None,
) -> None:
    """List each workspace's events and attempts in a month."""
    # Named here, or a list that is read over midnight could mix two months.
    month = f"{datetime.now(UTC):%Y-%m}" if month is None else month
    usage = list(remote.items("/v1/usage", month=month))
    lost = ["counts_lost"] if any(one["counts_lost"] for one in usage) else []
    out.rows(usage, ("workspace", "events", "attempts", "deleted_at", *lost))
