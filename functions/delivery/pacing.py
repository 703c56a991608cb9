"""A webhook's rate limit, held across all workers. What must wait uses no attempt."""

import math
from collections import defaultdict

from delivery.batch import Batch, Work
from hookferry import queues
from hookferry.core import clock
from hookferry.core.deliveries import Chain
from hookferry.flows import chains
from hookferry.store import changes, counters, log


def within_rate_limits(batch: Batch, works: list[Work]) -> list[Work]:
    """The orders that may be sent now. Each of the others is given its own later time."""
    limited: dict[int, list[Work]] = defaultdict(list)
    for work in works:
        if work.webhook.rate_limit:
            limited[work.webhook.tag].append(work)
    # One order stands for its webhook's whole group.
    groups = {group[0]: sorted(group, key=_age) for group in limited.values()}
    times = batch.side_by_side(lambda leader: _due_times(leader, len(groups[leader])), groups)

    ready = [work for work in works if not work.webhook.rate_limit]
    waiting: dict[Work, int] = {}
    for leader, group in groups.items():
        if leader not in times:
            batch.fail(group)
            continue
        permitted = len(group) - len(times[leader])
        ready += group[:permitted]
        waiting.update(zip(group[permitted:], times[leader], strict=True))
    queues.wake(batch.side_by_side(lambda work: _put_off(work, waiting[work]), waiting).values())
    return ready


def _age(work: Work) -> str:
    return work.order.delivery_id


def _due_times(work: Work, count: int) -> list[int]:
    """Ask for `count` permits, and reserve a later time for each that was refused."""
    rate = work.webhook.rate_limit or 1
    # A window holds a whole number of permits and lasts at least a second, as queue delays do.
    permits = math.ceil(rate)
    window = math.ceil(permits / rate * clock.SECOND)
    name = counters.rate_name(work.webhook.tag)
    granted = counters.take(work.workspace, name, count, limit=permits, window=window)
    if granted == count:
        return []
    next_window = (clock.now() // window + 1) * window
    return counters.join_line(work.workspace, name, count - granted, window / permits, next_window)


def _put_off(work: Work, due_at: int) -> Chain:
    chain = chains.outlived_by(work.event, work.chain.put_off(due_at, clock.now()))
    return changes.commit(log.put_chain(chain))
