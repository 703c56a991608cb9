"""Publishes a notice as an event of the operator's own workspace."""

import msgspec

from hookferry.core import ids
from hookferry.core.errors import Problem
from hookferry.core.events import Content
from hookferry.core.jobs import Job, Notice
from hookferry.flows.publish import Draft, publish
from hookferry.store import workspaces


def publish_notice(job: Job, task: Notice) -> None:
    roster = workspaces.get_roster(job.workspace.id)
    if roster is None:
        return
    data = msgspec.json.encode(task.data)
    content = Content(type=task.event_type, data=data, occurred_at=ids.time_of(job.id))
    # The job's id makes a repeated step a duplicate.
    (result,) = publish([Draft(roster, f"notice_{job.id}", content)])
    if isinstance(result, Problem) and result.code == "unavailable":
        raise result
