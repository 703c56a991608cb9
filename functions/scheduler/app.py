"""Runs each minute, and queues every row of the due index whose time has come."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from hookferry import queues
from hookferry.core import clock, ids
from hookferry.core.deliveries import Chain
from hookferry.core.jobs import Job
from hookferry.store import changes, due
from hookferry.telemetry import emit_metrics, logger
from hookferry.threads import side_by_side

_TIME_FOR_A_PAGE = 15 * clock.SECOND


def handler(_event: dict[str, Any], context: LambdaContext) -> dict[str, int]:
    logger.append_keys(request_id=context.aws_request_id)
    failures: list[Exception] = []
    queued = sum(side_by_side(lambda shard: _sweep(shard, context, failures), range(ids.SHARDS)))
    emit_metrics({"SchedulerQueued": queued})
    if failures:  # Those rows are still due. Raising is for the alarm.
        raise failures[0]
    return {"queued": queued}


def _sweep(shard: int, context: LambdaContext, failures: list[Exception]) -> int:
    queued = 0
    for rows in due.pages(shard, clock.now()):
        # The row moves first, so that the worker's claim never races this write.
        moved = list(filter(None, side_by_side(lambda row: _move_on(row, failures), rows)))
        queues.wake(moved)
        queued += len(moved)
        if context.get_remaining_time_in_millis() < _TIME_FOR_A_PAGE:
            break
    return queued


def _move_on(row: Chain | Job, failures: list[Exception]) -> Chain | Job | None:
    schedule = row.schedule and row.schedule.requeued(clock.now())
    try:
        return changes.commit(due.put(row.but(schedule=schedule)))
    except changes.ConflictError:  # A worker has just taken it.
        return None
    except Exception as failure:  # The rows that did move must still be queued.
        failures.append(failure)
        return None
