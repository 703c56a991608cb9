"""After a rate limit is raised or removed: make due what was waiting its turn under the old one."""

from contextlib import suppress

from hookferry import queues
from hookferry.core import clock
from hookferry.core.deliveries import Chain, Delivery
from hookferry.core.jobs import Job, Repace
from hookferry.store import changes, counters, log, paging
from hookferry.threads import side_by_side

_DELIVERIES_PER_STEP = 200


def step(job: Job, task: Repace) -> Job | None:
    if task.cursor is None:
        counters.clear_line(job.workspace, counters.rate_name(task.webhook_tag))
    window = paging.Window(limit=_DELIVERIES_PER_STEP, cursor=task.cursor, oldest_first=True)
    page = log.page_deliveries(job.workspace, task.webhook_tag, window, states=["pending"])
    queues.wake(filter(None, side_by_side(_make_due, page.items)))
    if page.next_cursor is None:
        return None
    return job.next_step(task.but(cursor=page.next_cursor), clock.now())


def _make_due(delivery: Delivery) -> Chain | None:
    chain, now = delivery.chain, clock.now()
    if chain and chain.schedule and chain.schedule.due_at > now and not chain.claims:
        with suppress(changes.ConflictError):  # Its turn has just come.
            return changes.commit(log.put_chain(chain.put_off(now, now)))
    return None
