"""Replay: send stored events to a webhook, never under a new id while another may still arrive."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from hookferry.deliveries.backlog import adding, entries
from hookferry.deliveries.backlog.entries import Entry
from hookferry.deliveries.backlog.keeping import KEPT_AHEAD
from hookferry.deliveries.delivery import new_chain
from hookferry.deliveries.recording import keep_event_for
from hookferry.events import event_rows, payload_store
from hookferry.events.event import Event, Target
from hookferry.platform import clock, ids
from hookferry.platform.grouping import chunks
from hookferry.platform.items import UnreadableError
from hookferry.platform.jobs import Job
from hookferry.platform.records import WorkspaceRef
from hookferry.platform.schedule import LEASE
from hookferry.platform.unit_of_work import Change
from hookferry.resending import history
from hookferry.resending.flow import Flow
from hookferry.resending.history import CHAINS_PER_COMMIT, History
from hookferry.resending.tasks import Pick, Replay
from hookferry.webhooks import matching
from hookferry.webhooks.webhook import Webhook

_EVENTS_PER_STEP = 100
_BYTES_PER_COMMIT = 3_000_000
"""A transaction takes 4 MB, and also holds the job's row."""
_BYTES_PER_TARGET = 250
_WRITES_PER_CHAIN = 3
"""Itself, its entry and its event. An event that is kept longer adds one for each tag."""


class _Candidate(NamedTuple):
    event: Event | None
    """None for an id that names no event."""
    progress: dict[str, Any]
    """The task's fields once it has been looked at."""


def batches(
    job: Job, task: Replay, flow: Flow, supply: int
) -> Iterator[tuple[Replay, list[Change[Any]]]]:
    """Each is the task as it stands once those changes are committed."""
    workspace, webhook = job.workspace, flow.webhook
    if task.total is None and task.cursor is None:
        task = task.but(total=event_rows.count(workspace, task.window(0, None)))
    candidates, progress_at_end = _candidates(workspace, task)

    for group in chunks(candidates, _per_commit(candidates)):
        fitting = [one for one, _ in group if one and _fits(workspace, webhook, task, one)]
        histories = history.of_events(workspace, webhook.tag, fitting)
        changes: list[Change[Any]] = []
        handed_over: list[Entry] = []
        halted = False
        for event, progress in group:
            found = histories.get(event.id) if event else None
            found = found if found and _is_wanted(job, task, found) else None
            if found and (len(task.outstanding) >= supply or _may_be_in_flight(found, flow)):
                halted = True
                break
            task = task.but(**progress)
            if found is None:
                task = task.passing_over()
            elif found.without_row:
                handed_over.append(entry := _first_attempt(workspace, webhook, found))
                task = task.with_pick(
                    Pick(delivery_id=entry.delivery_id, attempts_before=0, event_id=entry.event_id)
                )
            else:
                queued = _restarted(found) or _under_new_id(workspace, webhook, found.event)
                changes += queued
                task = task.with_pick(Pick(delivery_id=queued[0].record.id, attempts_before=0))
        if handed_over:
            changes += adding.added(workspace, webhook, handed_over)
        yield task, changes
        if halted:
            return
    yield task.but(**progress_at_end), []


def _candidates(workspace: WorkspaceRef, task: Replay) -> tuple[list[_Candidate], dict[str, Any]]:
    """The next events to look at, and the task's fields after the last of them."""
    if task.look_again:
        return _by_id(workspace, task.look_again, "look_again"), {}
    if task.event_ids is not None:
        is_last = len(task.event_ids) <= _EVENTS_PER_STEP
        return _by_id(workspace, task.event_ids, "event_ids"), {"all_picked": is_last}
    page = event_rows.page(workspace, task.window(_EVENTS_PER_STEP, task.cursor))
    candidates = [_Candidate(event, {"cursor": event.stamp}) for event in page.items]
    return candidates, {"cursor": page.next_cursor, "all_picked": page.next_cursor is None}


def _by_id(workspace: WorkspaceRef, event_ids: list[str], field: str) -> list[_Candidate]:
    chosen = event_ids[:_EVENTS_PER_STEP]
    found = {event.id: event for event in event_rows.get_all(workspace, chosen)}
    return [_Candidate(found.get(id_), {field: event_ids[n + 1 :]}) for n, id_ in enumerate(chosen)]


def _per_commit(candidates: list[_Candidate]) -> int:
    events = [event for event, _ in candidates if event]
    sizes = [
        len(event.content.data) + _BYTES_PER_TARGET * (len(event.targets) + len(event.left_out) + 1)
        for event in events
    ]
    tags = max((len(event.content.tags) for event in events), default=0)
    by_writes = CHAINS_PER_COMMIT * _WRITES_PER_CHAIN // (_WRITES_PER_CHAIN + tags)
    return max(min(_BYTES_PER_COMMIT // max(sizes, default=1), by_writes), 1)


def _fits(workspace: WorkspaceRef, webhook: Webhook, task: Replay, event: Event) -> bool:
    return (
        not (event.test or event.content.spam)
        and any(matching.fits(wanted, event.content.type) for wanted in task.types or ["*"])
        and matching.subscribes(webhook, event.content.type)
        and _matches(workspace, webhook, event)
    )


def _matches(workspace: WorkspaceRef, webhook: Webhook, event: Event) -> bool:
    content = event.content
    if matching.reads_data(webhook):
        try:
            content = content.but(data=payload_store.read(workspace, event))
        except UnreadableError:
            return False  # It has raised its alarm, and must harm no other.
    return matching.Matcher(workspace.id, content).matches(webhook)


def _is_wanted(job: Job, task: Replay, found: History) -> bool:
    if found.has_attempt_ahead() or (found.has_arrived and not task.include_succeeded):
        return False
    if any(ids.time_of(id_) > ids.time_of(job.id) for id_ in found.deliveries):
        return False  # Another replay has sent it since this one began.
    # Past the event's own expiry, a missing row may be a success that has expired.
    return not found.without_row or clock.now() < found.event.expires_at


def _may_be_in_flight(found: History, flow: Flow) -> bool:
    """A direct request has no row until its outcome, and no turn would know that it is out."""
    return any(
        flow.now < max(ids.time_of(id_) + LEASE, flow.head.slow_until) for id_ in found.without_row
    )


def _first_attempt(workspace: WorkspaceRef, webhook: Webhook, found: History) -> Entry:
    """The delivery may be waiting already. Then a turn drops whichever entry it reads second.

    For an ordered webhook this one joins the end of its line, and so overtakes nothing.
    """
    event = event_rows.keep(workspace, found.event, clock.now() + KEPT_AHEAD)
    return entries.first_attempt(event, found.without_row[0], ordered=webhook.ordered)


def _restarted(found: History) -> list[Change[Any]]:
    """The changes that queue a delivery which has ended with no attempt, if there is one."""
    chain = next((chain for chain in found.chains if not chain.attempt_ids), None)
    if chain is None:
        return []
    return adding.requeued(chain, keep_event_for(chain.due_now(clock.now(), "manual"), found.event))


def _under_new_id(workspace: WorkspaceRef, webhook: Webhook, event: Event) -> list[Change[Any]]:
    """The new delivery is linked to its event, so that erasing the event finds it."""
    now = clock.now()
    target = Target(
        id=ids.new_id(webhook.tag),
        webhook_id=webhook.id,
        id_prefix=webhook.id_prefix,
        replayed=True,
    )
    event = event.but(targets=[*event.targets, target]).kept_for(now + KEPT_AHEAD)
    chain = new_chain(workspace, event, target.id).due_now(now, "manual")
    return [*adding.requeued(None, chain), event_rows.put(workspace, event)]
