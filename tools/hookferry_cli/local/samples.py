"""The rows that the sample events in `events/` refer to, by fixed ids and a fixed token."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from hookferry.access import credential_rows
from hookferry.access.credentials import ApiKey, Session
from hookferry.config import settings
from hookferry.deliveries import log
from hookferry.deliveries.backlog import adding, head
from hookferry.deliveries.delivery import new_chain
from hookferry.events import event_rows
from hookferry.events.event import Content, Event, Target, new_event
from hookferry.platform import clock, ids, jobs
from hookferry.platform.jobs import Job
from hookferry.platform.schedule import Schedule
from hookferry.platform.unit_of_work import Change, Outbox, commit
from hookferry.platform.vault import hash_token
from hookferry.resending.tasks import Recover
from hookferry.webhooks import webhook_rows, webhook_secrets
from hookferry.webhooks.webhook import Webhook
from hookferry.webhooks.webhook_secrets import Secrets
from hookferry.workspaces import workspace_rows
from hookferry.workspaces.workspace import Workspace, new_workspace
from hookferry_cli.local.listener import Listener, print_arrival
from hookferry_cli.local.serving import serving

SESSION_TOKEN = "hfs_sample.only-for-the-local-stack"
KEY_ID = "019b7c000000700080000001000000ff"
KEY_TOKEN = f"hfk_{KEY_ID}.only-for-the-local-stack"
PROFILE = "standard"
SECRET = "whsec_b25seS1mb3ItdGhlLWxvY2FsLXN0YWNr"

QUEUED_DELIVERY = "019b7c00000070008000000100000001"
SKIPPED_DELIVERY = "019b7c00000070008000000100000002"
DUE_DELIVERY = "019b7c00000070008000000200000003"
"""In the backlog of a second webhook, or the first one's tickets would have to wait behind it."""
JOB_ID = "019b7c00000070008000000100000004"
LIGHT_DELIVERY = "019b7c00000070008000000100000005"
PROBING_DELIVERY = "019b7c00000070008000000300000006"
"""In the backlog of a third webhook, so that each worker has a turn of its own."""

_A_YEAR = 365 * clock.DAY


@contextmanager
def sample_rows() -> Iterator[None]:
    """Store the rows in the running local stack, and run the sample webhook's receiver."""
    profile = settings.config().profile(PROFILE)
    listener = Listener(profile, SECRET, partial(print_arrival, file=sys.stderr))
    with serving(listener) as url:
        _store(f"{url}/sample")
        yield


def _store(receiver_url: str) -> None:
    workspace = new_workspace("sample", settings.config().default_plan).but(
        generation="sample", max_webhooks=5, applied_cap=5, webhook_count=3
    )
    webhook = _webhook(workspace, "sample", ids.tag_of(QUEUED_DELIVERY), receiver_url)
    ref, now = workspace.ref, clock.now()
    queued = _event("sample-queued", webhook, QUEUED_DELIVERY)
    skipped = _event("sample-skipped", webhook, SKIPPED_DELIVERY)
    light = _event("sample-light", webhook, LIGHT_DELIVERY)
    session = Session(
        token_hash=hash_token(SESSION_TOKEN),
        workspace=ref,
        user_id="sample",
        role="owner",
        expires_at=now + _A_YEAR,
    )
    key = ApiKey(
        id=KEY_ID,
        token_hash=hash_token(KEY_TOKEN),
        scopes=["publish", "sessions"],
        workspace=ref,
        name="sample",
    )
    # These wait for their sample message: the scheduler's time to look at them is far off.
    waiting = Schedule(due_at=now, check_at=now + _A_YEAR)
    recover = Recover(webhook_id=webhook.id, webhook_tag=webhook.tag, since=now, until=now)
    recover = recover.but(all_picked=True, second_look=True)  # So that one message finishes it.
    commit(
        workspace_rows.put(workspace),
        webhook_rows.put(ref, webhook),
        webhook_rows.claim_tag(ref, webhook),
        credential_rows.put_session(session),
        credential_rows.put_key(key),
        *(event_rows.put(ref, event) for event in (queued, skipped, light)),
        log.put_chain(new_chain(ref, skipped, SKIPPED_DELIVERY).skipped("disabled")),
        jobs.put(Job(id=JOB_ID, workspace=ref, task=recover, schedule=waiting)),
        outbox=Outbox(),  # It is never sent, because the samples are the messages.
    )
    # Each new webhook writes its workspace's revision, which a transaction can do only once.
    for name, delivery_id in (("backlog", DUE_DELIVERY), ("probe", PROBING_DELIVERY)):
        commit(*_backlog(workspace, name, delivery_id, receiver_url, waiting), outbox=Outbox())


def _backlog(
    workspace: Workspace, name: str, delivery_id: str, url: str, waiting: Schedule
) -> list[Change[Any]]:
    """A webhook that no other sample reaches, with one delivery due."""
    ref, tag = workspace.ref, ids.tag_of(delivery_id)
    webhook = _webhook(workspace, f"sample-{name}", tag, url).but(match={"context.for": name})
    event = _event(f"sample-{name}", webhook, delivery_id)
    return [
        webhook_rows.put(ref, webhook),
        webhook_rows.claim_tag(ref, webhook),
        event_rows.put(ref, event),
        *adding.requeued(None, new_chain(ref, event, delivery_id).due_now(clock.now(), "event")),
        head.put(head.new_head(ref, webhook.id, tag).but(schedule=waiting)),
    ]


def _webhook(workspace: Workspace, webhook_id: str, tag: int, url: str) -> Webhook:
    return Webhook(
        id=webhook_id,
        tag=tag,
        url=url,
        events=["*"],
        profile=PROFILE,
        id_prefix=settings.config().profile(PROFILE).format.id_prefix,
        sealed=webhook_secrets.seal(workspace.ref, tag, Secrets(secret=SECRET)),
        created_at=clock.now(),
    )


def _event(event_id: str, webhook: Webhook, delivery_id: str) -> Event:
    content = Content(type="order.paid", data=b'{"order_id":42}')
    target = Target(id=delivery_id, webhook_id=webhook.id, id_prefix=webhook.id_prefix)
    return new_event(event_id, content, _A_YEAR).but(targets=[target])
