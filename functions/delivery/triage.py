"""Decides what an order calls for, from the rows as they are now."""

from enum import Enum, auto

from delivery.batch import Work
from hookferry import settings
from hookferry.core import ids
from hookferry.core.deliveries import MAX_CLAIMS, Chain
from hookferry.telemetry import logger


class Step(Enum):
    NOTHING = auto()
    MOVE_TO_RETRIES = auto()
    SEND = auto()


def triage(work: Work, now: int) -> Step | Chain:
    """A chain means that the delivery moves to that state, with no request."""
    decide = _first_attempt if work.order.number is None else _later_attempt
    if decided := decide(work, now):
        return decided
    webhook = work.facts.webhook
    if webhook is None or not webhook.enabled:
        return work.chain.skipped()
    if webhook.slow and not work.source.from_retries:
        return Step.MOVE_TO_RETRIES
    return Step.SEND


def _first_attempt(work: Work, now: int) -> Step | None:
    facts = work.facts
    if facts.first_attempt or facts.chain or not facts.workspace_exists:
        return Step.NOTHING
    if facts.event and _belongs_to_event(work):
        # Past the event's own expiry, a missing row may be a success that has expired.
        expired = now >= facts.event.expires_at
        return Step.NOTHING if facts.event.erased or expired else None
    if now >= ids.time_of(work.order.delivery_id) + settings.config().retention:
        logger.warning("Order outlived its event", event=work.order.event_id)
        return Step.NOTHING
    raise LookupError("The order's event does not exist.")


def _later_attempt(work: Work, now: int) -> Step | Chain | None:
    facts, chain = work.facts, work.facts.chain
    if not (chain and chain.schedule and chain.schedule.claimable(now)):
        return Step.NOTHING
    if chain.next_number != work.order.number:
        return Step.NOTHING
    if facts.first_attempt and facts.first_attempt.success and chain.state != "succeeded":
        return chain.with_first_success()
    if not (facts.workspace_exists and _belongs_to_event(work)) or work.event.erased:
        return chain.skipped()
    if chain.claims >= MAX_CLAIMS:
        logger.error("Gave up on a delivery that never gets an outcome", event=chain.event_id)
        return chain.abandoned()
    return None


def _belongs_to_event(work: Work) -> bool:
    """Once an event has expired, its id may be given to another."""
    event, delivery_id = work.facts.event, work.order.delivery_id
    return event is not None and any(target.id == delivery_id for target in event.targets)
