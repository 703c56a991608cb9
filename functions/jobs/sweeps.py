"""Removes what a tombstone hid, once no function that began before it can still write."""

from hookferry.core import clock
from hookferry.core.events import Event, Target
from hookferry.core.jobs import EraseEvent, Job, PurgeWorkspace
from hookferry.core.workspaces import WorkspaceRef
from hookferry.store import changes, credentials, events, jobs, log, paging, webhooks
from hookferry.threads import side_by_side

_EVENTS_PER_STEP = 100


def erase_event(workspace: WorkspaceRef, task: EraseEvent) -> None:
    tombstone = events.get(workspace, task.event_id)
    if tombstone is None:
        return
    log.delete_deliveries(workspace, [target.id for target in tombstone.targets])
    for target in tombstone.targets if tombstone.test else ():
        _forget_last_test(workspace, target)


def purge_workspace(job: Job, task: PurgeWorkspace) -> Job | None:
    workspace = job.workspace
    page = events.page_of_all(workspace, paging.Window(limit=_EVENTS_PER_STEP, cursor=task.cursor))
    side_by_side(lambda event: _purge_event(workspace, event), page.items)
    if page.next_cursor:
        return job.next_step(task.but(cursor=page.next_cursor), clock.now())
    webhooks.delete_all(workspace)
    credentials.delete_sessions(workspace)
    credentials.delete_keys(workspace)
    jobs.delete_others(job)
    return None


def _purge_event(workspace: WorkspaceRef, event: Event) -> None:
    # The event goes last, because only it leads to its deliveries.
    log.delete_deliveries(workspace, [target.id for target in event.targets])
    events.delete(workspace, event.id)


@changes.until_no_conflict
def _forget_last_test(workspace: WorkspaceRef, target: Target) -> None:
    webhook = webhooks.get(workspace, target.webhook_id)
    if webhook and webhook.last_test and webhook.last_test.attempt_id == target.id:
        changes.commit(webhooks.put(workspace, webhook.but(last_test=None)))
