"""Accepting events: store each with its deliveries' ids, then queue those."""

from collections import defaultdict
from dataclasses import dataclass

from hookferry.config import settings
from hookferry.events import event_rows, listings, payload_store, tag_rows
from hookferry.events.event import Content, Event, Mail, new_event
from hookferry.platform import ids, jobs, mail, table
from hookferry.platform.errors import Problem, unreadable
from hookferry.platform.grouping import grouped
from hookferry.platform.items import UnreadableError
from hookferry.platform.jobs import Task
from hookferry.platform.records import WorkspaceRef
from hookferry.platform.telemetry import emit_metrics, logger
from hookferry.platform.threads import side_by_side
from hookferry.platform.unit_of_work import ConflictError, Outbox, commit, until_no_conflict
from hookferry.publishing import queueing, strictness
from hookferry.publishing.queueing import Stored
from hookferry.webhooks import matching
from hookferry.webhooks.roster import Roster
from hookferry.workspaces import plans

_RUN = 25
"""Events in a row that share a shard. A full batch still spreads over all the shards."""


class MailEvent(Task, frozen=True, kw_only=True, tag="mail_event"):
    event_id: str


@dataclass(frozen=True)
class Draft:
    roster: Roster
    event_id: str | None
    content: Content


@dataclass(frozen=True)
class Accepted:
    event: Event
    duplicate: bool


def publish(drafts: list[Draft]) -> list[Accepted | Problem]:
    """One result per draft, in order. `Accepted` means stored and queued."""
    refusals = [strictness.refusal(draft.roster.workspace.id, draft.content) for draft in drafts]
    allowed = [draft for draft, refusal in zip(drafts, refusals, strict=True) if not refusal]
    results = iter(_store_and_queue(allowed))
    return [refusal or next(results) for refusal in refusals]


def _store_and_queue(drafts: list[Draft]) -> list[Accepted | Problem]:
    # Stamped before the threads start, so that a batch's events keep their order in the logs.
    fresh, rows = _listed(drafts, list(map(_routed, drafts, _stamps(drafts))))
    with Outbox() as mails:
        outcomes = _store_all(drafts, fresh, mails)
        results = _failing_in_order(drafts, outcomes)
        stored = {i: result for i, result in enumerate(results) if isinstance(result, Accepted)}
        stored_list = [Stored(drafts[i].roster, a.event, a.duplicate) for i, a in stored.items()]
        queued = _queue_and_tag(stored_list)
    _unlist_repeats(rows, fresh, outcomes)
    for (index, accepted), is_queued in zip(stored.items(), queued, strict=True):
        if not is_queued:
            results[index] = _unavailable(accepted.event)
    results = _failing_in_order(drafts, results)
    # A batch answers 200 all the same, so the alarm on the API's 5xx answers would miss these.
    if count := sum(map(_is_unavailable, results)):
        emit_metrics({"EventsNotAccepted": count})
    return results


def _listed(
    drafts: list[Draft], events: list[Event]
) -> tuple[list[Event], list[listings.NewListing]]:
    """Store the events' listings. If that fails, each event gets an entry in the index instead."""
    rows = listings.rows_for(zip((d.roster.workspace.ref for d in drafts), events, strict=True))
    try:
        listings.store(rows)
    except table.FAILURES:
        logger.exception("Could not store events' listings")
        return events, []
    stamps = {event.stamp for row in rows for event in row.events}
    return [one.but(in_listing=True) if one.stamp in stamps else one for one in events], rows


def _unlist_repeats(
    rows: list[listings.NewListing], fresh: list[Event], outcomes: list[Accepted | Problem]
) -> None:
    """Strike repeats out of the listings. An event whose write failed stays: it may be stored."""

    def is_taken(event: Event, outcome: Accepted | Problem) -> bool:
        if isinstance(outcome, Accepted):
            return outcome.event.stamp != event.stamp
        return outcome.code in ("erased", "id_conflict")

    repeats = {e.stamp for e, outcome in zip(fresh, outcomes, strict=True) if is_taken(e, outcome)}
    try:
        listings.strike_out(rows, repeats)
    except table.FAILURES:
        logger.warning("A listing still names repeated events")


def _queue_and_tag(stored: list[Stored]) -> list[bool]:
    """Whether both are done, for each event. They run side by side, so tags delay no delivery."""
    if not any(event.content.tags for _, event, _ in stored):
        return queueing.queue_deliveries(stored)
    done = side_by_side(lambda step: step(stored), (queueing.queue_deliveries, _store_tags))
    return list(map(all, zip(*done, strict=True)))


def _store_tags(stored: list[Stored]) -> list[bool]:
    """A repeat's tags are stored too, because the first call may have died before it did so."""
    fresh = [(roster.workspace.ref, event) for roster, event, is_repeat in stored if not is_repeat]
    repeats = [(roster.workspace.ref, event) for roster, event, is_repeat in stored if is_repeat]
    try:
        tag_rows.add(fresh)
        side_by_side(lambda repeat: tag_rows.add_missing(*repeat), repeats)
    except table.FAILURES:
        logger.exception("Could not store events' tags")
        return [not event.content.tags for _, event, _ in stored]
    return [True] * len(stored)


def _failing_in_order(
    drafts: list[Draft], results: list[Accepted | Problem]
) -> list[Accepted | Problem]:
    """Once an event has failed, so do the later ones of its key, or they would overtake it."""
    broken: set[tuple[str, str | None]] = set()
    in_order = []
    for draft, result in zip(drafts, results, strict=True):
        key = draft.roster.workspace.id, draft.content.ordering_key
        if key in broken and isinstance(result, Accepted):
            result = _unavailable(result.event)
        elif _is_unavailable(result) and _order_matters(draft):
            broken.add(key)
        in_order.append(result)
    return in_order


def _order_matters(draft: Draft) -> bool:
    has_key = draft.content.ordering_key is not None
    return has_key or any(webhook.ordered for webhook in draft.roster.webhooks)


def _is_unavailable(result: Accepted | Problem) -> bool:
    return isinstance(result, Problem) and result.code == "unavailable"


def _store_all(drafts: list[Draft], fresh: list[Event], mails: Outbox) -> list[Accepted | Problem]:
    # Drafts that share an id take turns, so that the first in the batch is the one that counts.
    turns = grouped(range(len(drafts)), lambda i: (drafts[i].roster.workspace.id, fresh[i].id))
    results: dict[int, Accepted | Problem] = {}

    def store_in_turn(indexes: list[int]) -> None:
        for index in indexes:
            try:
                results[index] = _store(drafts[index].roster, fresh[index], mails)
            except Problem as problem:
                results[index] = problem
            except UnreadableError:
                results[index] = unreadable("event with this id", fresh[index].id)
            except table.FAILURES:
                logger.exception("Could not store an event")
                results[index] = _unavailable(fresh[index])

    side_by_side(store_in_turn, turns.values())
    return [results[index] for index in range(len(drafts))]


def _stamps(drafts: list[Draft]) -> list[str]:
    """A workspace's events share a shard in runs, so that their deliveries lie in few ranges."""
    by_workspace: dict[str, list[str]] = defaultdict(list)
    stamps = []
    for draft in drafts:
        stamp, earlier = ids.new_id(tag=0), by_workspace[draft.roster.workspace.id]
        if earlier:
            stamp = ids.in_shard(stamp, ids.shard_of(earlier[0]) + len(earlier) // _RUN)
        earlier.append(stamp)
        stamps.append(stamp)
    return stamps


def _routed(draft: Draft, stamp: str) -> Event:
    config, workspace = settings.config(), draft.roster.workspace
    event = new_event(draft.event_id, draft.content, config.retention, stamp)
    event = matching.routed(draft.roster, event)
    if draft.content.type not in plans.plan_of(config, workspace).mail_events:
        return event
    reason = "spam" if draft.content.spam else mail.obstacle(workspace.notify_email)
    return event.but(mail=Mail(state="not_sent" if reason else "pending", reason=reason))


def _store(roster: Roster, event: Event, mails: Outbox) -> Accepted:
    workspace = roster.workspace.ref
    placed = payload_store.place(workspace, event)
    earlier = _insert(workspace, placed, mails)
    if earlier is None:
        return Accepted(placed, duplicate=False)
    # The SDK's repeat of our own write conflicts too, if the row has been changed meanwhile.
    if earlier.stamp != placed.stamp:
        payload_store.discard(workspace, placed)
    return _repeat_of(workspace, earlier, event)


@until_no_conflict
def _insert(workspace: WorkspaceRef, event: Event, mails: Outbox) -> Event | None:
    """Returns the event that already has its id, if there is one."""
    wants_mail = event.mail is not None and event.mail.state == "pending"
    mail_job = [jobs.start(workspace, MailEvent(event_id=event.id))] if wants_mail else []
    try:
        commit(event_rows.put(workspace, event), *mail_job, outbox=mails)
    except ConflictError:
        earlier = event_rows.get(workspace, event.id)
        if earlier is None:  # It expired just now.
            raise
        return earlier
    return None


def _repeat_of(workspace: WorkspaceRef, earlier: Event, event: Event) -> Accepted:
    if earlier.erased:
        detail = "An event with this id was erased, and its id stays taken."
        raise Problem("erased", detail, event_id=event.id)
    content = earlier.content.but(data=payload_store.read(workspace, earlier))
    if not content.agrees_with(event.content):
        detail = "An event with this id and other content exists. Give this one a new id."
        raise Problem("id_conflict", detail, event_id=event.id)
    return Accepted(earlier, duplicate=True)


def _unavailable(event: Event) -> Problem:
    detail = f"The event may not have been accepted. Publish it again with the id {event.id}."
    return Problem("unavailable", detail, event_id=event.id)
