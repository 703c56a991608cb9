"""Recover: one more attempt, now, for each of a webhook's deliveries that has not succeeded."""

from collections.abc import Iterator
from typing import Any

from hookferry.config import settings
from hookferry.deliveries import log, log_pages
from hookferry.deliveries.backlog import adding, entries
from hookferry.deliveries.delivery import Chain, State
from hookferry.deliveries.recording import keep_event_for
from hookferry.platform import clock, ids
from hookferry.platform.grouping import chunks
from hookferry.platform.jobs import Job
from hookferry.platform.records import WorkspaceRef
from hookferry.platform.unit_of_work import Change
from hookferry.resending import history
from hookferry.resending.flow import Flow
from hookferry.resending.history import CHAINS_PER_COMMIT, History
from hookferry.resending.tasks import Pick, Recover

_STATES: tuple[State, ...] = ("failed", "skipped", "retrying", "pending")
_FEWEST_PER_PAGE = 100
_SUCCESS_COUNTS_FOR = clock.HOUR


def is_probing(task: Recover) -> bool:
    """Whether the receiver has yet to accept or refuse anything, and so gets one at a time."""
    return not task.succeeded and task.failed == task.failures_in_a_row


def batches(
    job: Job, task: Recover, flow: Flow, supply: int
) -> Iterator[tuple[Recover, list[Change[Any]]]]:
    """Each is the task as it stands once those changes are committed."""
    workspace, tag = job.workspace, task.webhook_tag
    window = task.window(max(supply - len(task.outstanding), _FEWEST_PER_PAGE), task.cursor)
    if task.total is None and task.cursor is None:
        task = task.but(total=log_pages.count_chains(workspace, tag, window, _STATES))
    page = log_pages.page_chains(workspace, tag, window, _STATES)
    max_attempts = settings.config().profile(flow.webhook.profile).max_attempts
    may_use_last = _receiver_has_succeeded(workspace, task, flow)

    for group in chunks(page.items, CHAINS_PER_COMMIT):
        histories = history.of_deliveries(workspace, tag, group)
        taken = _tried_by(job, list(histories.values()))
        changes: list[Change[Any]] = []
        for listed in group:
            found = histories.get(listed.id)
            key = None
            if found and flow.webhook.ordered:
                key = entries.line_of(found.event.content.ordering_key)
            if len(task.outstanding) >= supply or _is_being_sent(task, key):
                yield task, changes
                return
            task = task.but(cursor=listed.id)
            chain = _sendable(found, listed.id, max_attempts) if found else None
            if not (found and chain) or chain.event_id in taken or key in task.keys_retrying:
                task = task if task.second_look else task.passing_over()
                continue
            is_last = chain.next_number == max_attempts
            if is_last and not may_use_last:
                task = task.but(held_back=True) if task.second_look else task.passing_over()
                continue
            if is_last and task.second_look:
                task = task.passing_over(-1)
            # To start a recover is to say that the receiver is back, so the hold is tried at once.
            by_hand = flow.held_for == "down" and not task.ended_picks
            if chain.state != "pending" or by_hand:  # Otherwise it is only waited for.
                due = chain.due_now(clock.now(), "manual", by_hand=by_hand)
                changes += adding.requeued(chain, keep_event_for(due, found.event))
            taken.add(chain.event_id)
            task = task.with_pick(
                Pick(delivery_id=chain.id, attempts_before=len(chain.attempt_ids), ordering_key=key)
            )
        yield task, changes
    yield task.but(cursor=page.next_cursor, all_picked=page.next_cursor is None), []


def _is_being_sent(task: Recover, ordering_key: str | None) -> bool:
    """Deliveries that have ended stand in no line, so the job keeps their order itself."""
    return ordering_key is not None and any(
        pick.ordering_key == ordering_key for pick in task.outstanding
    )


def _sendable(found: History, delivery_id: str, max_attempts: int) -> Chain | None:
    """A receiver cannot relate the ids of an event's deliveries, so only one may be on its way."""
    if found.has_arrived or found.has_attempt_ahead(but_for=delivery_id):
        return None
    chain = found.deliveries[delivery_id].chain
    return chain if chain and chain.state != "dead" and chain.next_number <= max_attempts else None


def _tried_by(job: Job, histories: list[History]) -> set[str]:
    """The ids of the events that have been sent again on request since the job began."""
    began, recent = ids.time_of(job.id), []
    for chain in (chain for found in histories for chain in found.chains):
        # An id starts with when its attempt was due, so one with an earlier id may have gone since.
        due_since = sum(ids.time_of(id_) >= began for id_ in chain.attempt_ids)
        recent += chain.attempt_ids[-due_since - 1 :]
    attempts = log.get_attempts(job.workspace, recent)
    return {one.event_id for one in attempts if one.trigger == "manual" and one.sent_at >= began}


def _receiver_has_succeeded(workspace: WorkspaceRef, task: Recover, flow: Flow) -> bool:
    """Whether last attempts may be used. If only those are left, a recent test's success counts."""
    if flow.held_for:
        return False
    if task.succeeded:
        return True
    if not task.second_look or flow.webhook.failing_since is not None:
        return False
    since = flow.now - _SUCCESS_COUNTS_FOR
    latest = log_pages.latest_attempt(workspace, task.webhook_tag, since, only_successes=True)
    return latest is not None and latest.url == flow.webhook.address
