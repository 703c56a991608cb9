"""Publishes a notice as an event of the operator's own workspace."""

import msgspec

from hookferry.events.event import Content
from hookferry.platform import ids
from hookferry.platform.errors import Problem
from hookferry.platform.jobs import Job
from hookferry.platform.records import WHOLE_STACK
from hookferry.publishing.publish import Draft, publish
from hookferry.webhooks.notices import Notice
from hookferry.webhooks.roster import get_roster


def publish_notice(job: Job, task: Notice) -> None:
    roster = get_roster(ids.OPERATOR_WORKSPACE)
    if roster is None or job.workspace not in (roster.workspace.ref, WHOLE_STACK):
        return
    data = msgspec.json.encode(task.data)
    content = Content(type=task.event_type, data=data, occurred_at=ids.time_of(job.id))
    # The job's id makes a repeated step a duplicate.
    (result,) = publish([Draft(roster, f"notice_{job.id}", content)])
    if isinstance(result, Problem) and result.code in ("unavailable", "internal"):
        raise result
