"""Abuse reports. They are the operator's, so they outlive the workspace that they name."""

from hookferry.core.reports import AbuseReport
from hookferry.store import changes, paging
from hookferry.store.items import Key, Place

_REPORTS = "R"


def put(report: AbuseReport) -> changes.Change[AbuseReport]:
    return changes.put(report, Place(Key(_REPORTS, report.id), expires_at=report.expires_at))


def page(window: paging.Window) -> paging.Page[AbuseReport]:
    return paging.page([paging.Lane(_REPORTS, in_view=False)], window, paging.records(AbuseReport))
