"""Writes attempts to the log, and sets up what follows from them."""

from collections.abc import Mapping
from functools import partial

from hookferry.deliveries import log
from hookferry.deliveries.attempt import Attempt
from hookferry.deliveries.backlog import entries
from hookferry.deliveries.backlog.keeping import KEPT_AHEAD
from hookferry.deliveries.delivery import Chain, new_chain
from hookferry.deliveries.dispatch import Dispatch
from hookferry.events import event_rows
from hookferry.events.event import Event
from hookferry.platform import clock, table
from hookferry.platform.backoff import retry
from hookferry.platform.grouping import chunks
from hookferry.platform.telemetry import logger
from hookferry.platform.threads import side_by_side
from hookferry.platform.unit_of_work import ConflictError, Outbox, commit
from hookferry.webhooks.notices import Notices
from hookferry.webhooks.webhook import Webhook

_SUCCESSES_PER_WRITE = 25
_WRITE_TRIES = 3


def record(attempts: Mapping[Dispatch, Attempt], notices: Notices) -> dict[Dispatch, Chain | None]:
    """Returns those that were recorded, with their chains. The others will have to be repeated.

    A retry is stored with its entry. The caller sees to it that the backlog has a turn for it.
    """
    first_successes = [one for one, attempt in attempts.items() if _needs_no_chain(one, attempt)]
    others = [[one] for one, attempt in attempts.items() if not _needs_no_chain(one, attempt)]

    def write(group: list[Dispatch]) -> Chain | None:
        if not _needs_no_chain(group[0], attempts[group[0]]):
            return _write_with_chain(group[0], attempts[group[0]], notices, outbox)
        log.put_first_successes((one.workspace, attempts[one]) for one in group)
        return None

    def written(group: list[Dispatch]) -> dict[Dispatch, Chain | None]:
        try:
            # More tries than the SDK makes, because giving up costs the receiver a repeat.
            chain = retry(partial(write, group), tries=_WRITE_TRIES)
        except Exception as error:
            if len(group) > 1 and table.has_refused_an_item(error):
                return {one: chain for each in group for one, chain in written([each]).items()}
            logger.exception("Could not record an outcome")
            return {}
        return dict.fromkeys(group, chain)

    with Outbox() as outbox:
        groups = side_by_side(written, chunks(first_successes, _SUCCESSES_PER_WRITE) + others)
    return {dispatch: chain for group in groups for dispatch, chain in group.items()}


def give_up(chain: Chain, webhook: Webhook, notices: Notices) -> None:
    """End a delivery that workers keep taking up with no outcome."""
    told = notices.delivery_exhausted(
        chain.workspace, webhook, chain.event_id, chain.id, "no_outcome"
    )
    commit(log.put_chain(chain.abandoned()), *told)
    logger.error("Gave up on a delivery that never gets an outcome", event=chain.event_id)


def keep_event_for(chain: Chain, event: Event) -> Chain:
    """Extend the event's expiry if the next attempt needs that, and give the chain the same.

    The attempt may have to wait, so the event lasts until its backlog next sees to that.
    """
    if chain.due_at:
        event = event_rows.keep(chain.workspace, event, max(chain.due_at, clock.now() + KEPT_AHEAD))
    return chain.but(expires_at=event.kept_until)


def _needs_no_chain(dispatch: Dispatch, attempt: Attempt) -> bool:
    return attempt.success and dispatch.chain is None


def _write_with_chain(
    dispatch: Dispatch, attempt: Attempt, notices: Notices, outbox: Outbox
) -> Chain | None:
    workspace, delivery_id = dispatch.workspace, dispatch.delivery_id
    first = new_chain(workspace, dispatch.event, delivery_id).but(
        ordering_key=dispatch.ordering_key
    )
    try:
        return _write(dispatch.chain or first, dispatch, attempt, notices, outbox)
    except ConflictError:
        delivery = log.get_delivery(workspace, delivery_id)
    chain = delivery.chain if delivery else None
    if chain is None or chain.next_number != attempt.number:
        return chain  # A copy of this attempt was recorded first, and that one counts.
    # The chain changed while the request was out, as when a user asks for a retry that is due.
    return _write(chain, dispatch, attempt, notices, outbox)


def _write(
    before: Chain, dispatch: Dispatch, attempt: Attempt, notices: Notices, outbox: Outbox
) -> Chain:
    workspace, event, profile = dispatch.workspace, dispatch.event, dispatch.profile
    chain = keep_event_for(before.after(attempt, profile, clock.now()), event)
    told = []
    ran_out = chain.state in ("failed", "dead") and before.automatic_attempts_left(profile)
    if ran_out and not chain.test:
        cause = attempt.reply.code
        told = notices.delivery_exhausted(workspace, dispatch.webhook, event.id, chain.id, cause)
    logged = attempt.but(expires_at=chain.expires_at)
    changes = [log.put_attempt(workspace, logged), *entries.put_next_attempt(chain), *told]
    chain = commit(log.put_chain(chain), *changes, outbox=outbox)
    if not attempt.success:
        logger.info(
            "Attempt failed",
            workspace=workspace.id,
            webhook=chain.webhook_id,
            event=event.id,
            delivery=dispatch.webhook.spell(chain.id),
            number=attempt.number,
            status_code=attempt.reply.status_code,
            error=attempt.reply.error,
            duration_ms=attempt.duration_ms,
            state=chain.state,
        )
    return chain
