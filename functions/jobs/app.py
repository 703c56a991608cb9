"""Takes a job's lease, runs one step of it, and queues the next."""

from typing import Any, assert_never

from aws_lambda_powertools.utilities.typing import LambdaContext

from hookferry import queues
from hookferry.core import clock
from hookferry.core.jobs import (
    EraseEvent,
    Job,
    MailDisabled,
    MailEvent,
    Notice,
    PurgeWorkspace,
    Recover,
    Repace,
    Replay,
)
from hookferry.store import changes, jobs, workspaces
from hookferry.telemetry import logger
from jobs import mails, notices, repace, resend, sweeps


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    logger.append_keys(request_id=context.aws_request_id)
    return queues.batch_response(
        record.id for record in queues.received(event) if not _handled(record.message)
    )


def _handled(message: queues.Message | None) -> bool:
    if message is None or message.job_id is None:
        return False
    try:
        if job := _claim(jobs.get(message.workspace, message.job_id)):
            _save(job, _step(job))
    except changes.ConflictError:
        pass  # The job was cancelled, or another copy of the message has it.
    except Exception:
        logger.exception("Job step failed", workspace=message.workspace.id, job=message.job_id)
        return False
    return True


def _claim(job: Job | None) -> Job | None:
    now = clock.now()
    if not (job and job.schedule and job.schedule.claimable(now)):
        return None
    return changes.commit(jobs.put(job.but(schedule=job.schedule.leased(now))))


def _step(job: Job) -> Job | None:
    """The job as it is to be stored, or None if it is over and nobody will ask about it."""
    task = job.task
    if isinstance(task, PurgeWorkspace):
        return sweeps.purge_workspace(job, task)
    workspace = workspaces.get(job.workspace.id)
    if workspace is None or workspace.ref != job.workspace:
        return None
    match task:
        case Recover() | Replay():
            return resend.step(job, task)
        case Repace():
            return repace.step(job, task)
        case EraseEvent():
            sweeps.erase_event(job.workspace, task)
        case MailEvent():
            mails.mail_event(workspace, task)
        case MailDisabled():
            mails.mail_disabled(workspace, task)
        case Notice():
            notices.publish_notice(job, task)
        case _:
            assert_never(task)
    return None


def _save(claimed: Job, stepped: Job | None) -> None:
    if stepped is None:
        jobs.delete(claimed)
    else:
        queues.wake([changes.commit(jobs.put(stepped))])
