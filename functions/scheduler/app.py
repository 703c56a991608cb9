"""Runs each minute, and queues every row of the due index whose time has come.

Once a day it also starts the sweep of the bucket.
"""

from functools import partial
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from hookferry.deliveries import log
from hookferry.deliveries.backlog import adding, head, partition
from hookferry.deliveries.backlog.head import Head
from hookferry.deliveries.delivery import Chain
from hookferry.events import payload_sweep
from hookferry.insights import failing, gaps
from hookferry.platform import clock, due, ids, jobs
from hookferry.platform.items import Item, UnreadableError, unpack
from hookferry.platform.jobs import Job
from hookferry.platform.records import Key
from hookferry.platform.telemetry import emit_metrics, logger
from hookferry.platform.threads import side_by_side
from hookferry.platform.unit_of_work import Change, ConflictError, Outbox, commit
from hookferry.webhooks import status_backfill, webhook_rows
from hookferry.webhooks.notices import Notices
from hookferry.webhooks.webhook import Webhook

_TIME_FOR_A_PAGE = 15 * clock.SECOND


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, int]:
    logger.append_keys(request_id=context.aws_request_id)
    if event.get("daily"):
        payload_sweep.start()
        return {"queued": 1}
    failures: list[Exception] = []
    queued = sum(side_by_side(lambda shard: _sweep(shard, context, failures), range(ids.SHARDS)))
    emit_metrics({"SchedulerQueued": queued})
    while context.get_remaining_time_in_millis() >= _TIME_FOR_A_PAGE:
        # Release 0.1 counted nothing, so all counts until now are too low.
        if not status_backfill.step(if_upgraded=partial(gaps.note, gaps.Gap())):
            break
    if failures:  # Those rows are still due. Raising is for the alarm.
        raise failures[0]
    return {"queued": queued}


def _sweep(shard: int, context: LambdaContext, failures: list[Exception]) -> int:
    queued, notices = 0, Notices()
    for items in due.pages(shard, clock.now()):
        with Outbox() as outbox:
            side_by_side(partial(_queue, outbox, notices, failures), items)
        queued += len(outbox.wakeups)
        if context.get_remaining_time_in_millis() < _TIME_FOR_A_PAGE:
            break
    return queued


def _queue(outbox: Outbox, notices: Notices, failures: list[Exception], item: Item) -> None:
    """The row moves on first, so that a worker's claim never races this write."""
    try:
        commit(*_moved_on(item, notices), outbox=outbox)
    except ConflictError:
        pass  # A worker has just taken it.
    except UnreadableError:
        due.put_aside(item)
    except Exception as failure:  # The rows that did move must still be queued.
        failures.append(failure)


def _moved_on(item: Item, notices: Notices) -> list[Change[Any]]:
    now, key = clock.now(), Key.of(item)
    if key.pk.startswith(jobs.PREFIX):
        job = unpack(item, Job)
        return [jobs.put(job.but(schedule=job.schedule and job.schedule.requeued(now)))]
    if key.pk.startswith(partition.PREFIX):
        found = unpack(item, Head)
        return [head.put(found.but(schedule=found.schedule and found.schedule.requeued(now)))]
    if webhook_rows.is_key(key):
        return failing.reported(webhook_rows.workspace_of(key), unpack(item, Webhook), notices)
    # Release 0.1 listed each waiting chain here. It moves to its backlog, and leaves the index.
    chain = unpack(item, Chain)
    adding.take_over(chain)
    return [log.put_chain(chain)]
