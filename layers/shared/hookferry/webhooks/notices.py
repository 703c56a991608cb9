"""The operator's notices. Each is a job, stored in one transaction with what it reports."""

from functools import cached_property
from typing import Literal

from hookferry.platform import jobs
from hookferry.platform.ids import OPERATOR_WORKSPACE
from hookferry.platform.items import UnreadableError
from hookferry.platform.jobs import Job, Task
from hookferry.platform.records import WHOLE_STACK, WorkspaceRef
from hookferry.platform.unit_of_work import Change
from hookferry.webhooks import matching
from hookferry.webhooks.roster import Roster, get_roster
from hookferry.webhooks.webhook import Webhook


class Notice(Task, frozen=True, kw_only=True, tag="notice"):
    event_type: str
    data: dict[str, str]


class Notices:
    """Makes one invocation's notices, reading the operator's webhooks at most once."""

    def delivery_exhausted(
        self, workspace: WorkspaceRef, webhook: Webhook, event_id: str, delivery_id: str, cause: str
    ) -> list[Change[Job]]:
        subject = {"webhook": webhook.id, "event": event_id, "delivery": webhook.spell(delivery_id)}
        return self.about(workspace, "delivery.exhausted", **subject, cause=cause)

    def about(self, workspace: WorkspaceRef, notice_type: str, **details: str) -> list[Change[Job]]:
        """The job that publishes the notice, or none if nobody wants it."""
        # A notice about the operator's own webhooks could cause another, without end.
        if workspace.id == OPERATOR_WORKSPACE or (operator := self._operator) is None:
            return []
        notice = Notice(event_type=notice_type, data={"workspace": workspace.id, **details})
        if operator == "unreadable":  # The job fails, and is tried again until the row is mended.
            return [jobs.start(WHOLE_STACK, notice)]
        listeners = [w for w in operator.webhooks if w.enabled or w.awaits_recovery]
        is_wanted = any(not w.deleted and matching.subscribes(w, notice_type) for w in listeners)
        # An unreadable webhook may want it, and a stored notice can be replayed.
        if not (is_wanted or operator.unreadable_ids):
            return []
        return [jobs.start(operator.workspace.ref, notice)]

    @cached_property
    def _operator(self) -> Roster | Literal["unreadable"] | None:
        try:
            return get_roster(OPERATOR_WORKSPACE)
        except UnreadableError:
            # Raising would keep an outcome from being recorded, and its receiver would get repeats.
            return "unreadable"
