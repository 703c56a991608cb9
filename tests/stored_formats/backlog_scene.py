"""The records that format 2 added: backlogs, listings, objects, counts, audit and credentials."""

import random
from datetime import UTC, datetime, timedelta
from unittest import mock

import trustme

from hookferry.deliveries.backlog.head import CatchUp
from hookferry.deliveries.backlog.keeping import KeepEvents
from hookferry.events import event_rows, payload_sweep
from hookferry.insights import gaps
from hookferry.platform import clock, ids, jobs, table
from hookferry.platform.unit_of_work import commit
from hookferry.webhooks.roster import get_roster
from hookferry.webhooks.tasks import MailFailing
from hookferry_cli.restoring.plan import unfinished_key
from tests.stored_formats.dumps import TOKEN_PATH
from tests.support.aws_accounts import Account, aws_webhook
from tests.support.billing import varied_json
from tests.support.certificates import presenting
from tests.support.world import HOUR, MINUTE

ORIGIN = "https://hook.example"
LARGE = varied_json(12_000, random.Random(1))


class BacklogScene:
    def __init__(self, world):
        self.world, self.hooks = world, {}
        self.shop = world.customer("shop", plan="creator_agency")
        self.add("counted", "page.published")
        self.shop.deliver(LARGE, id="large", tags=["order:1"])
        world.customer("closed").publish()
        world.count()
        world.operator("DELETE", "/v1/workspaces/closed")
        self.have_an_outage()
        world.count()
        world.wait(HOUR, step=20 * MINUTE)  # Until the counts are rolled up into an hour.
        gaps.note(gaps.Gap())

    def have_an_outage(self):
        """One webhook is left held and an hour behind. The other has a late success."""
        world, shop = self.world, self.shop
        down = self.add("down", "subscription.cancelled")
        mended = self.add("mended", "form.submitted")
        mended.change(url=f"{ORIGIN}/down")
        shop.deliver("mended", "form.submitted")
        mended.change(url=f"{ORIGIN}/mended")
        self.failed, *_ = [shop.deliver({"n": n}, "subscription.cancelled") for n in range(7)]
        self.pause(down, hours=12)
        shop.publish("late", "form.submitted")
        world.wait(HOUR, step=20 * MINUTE)

    def pause(self, hook, **length):
        until = datetime.now(UTC) + timedelta(**length)
        self.shop.owner("POST", f"{hook.path}/pause", {"until": until.isoformat()})

    def add(self, name, event_type, **fields):
        fields = {"id": name, "profile": "standard", **fields}
        hook = self.hooks[name] = self.shop.webhook(f"{ORIGIN}/{name}", [event_type], **fields)
        return hook

    def leave_work_waiting(self):
        world, shop = self.world, self.shop
        client = {"client_id": "shop", "client_secret": "stored client secret"}
        auth = {"type": "oauth2", "token_url": ORIGIN + TOKEN_PATH, **client}
        self.add(
            "guarded",
            "post.created",
            auth=auth,
            tls=presenting(trustme.CA().issue_cert("a.example")),
        )
        shop.publish("guarded", "post.created")

        ordered = self.add("ordered", "post.published", ordered=True, metadata={"team": "books"})
        self.pause(ordered, minutes=4)
        for number in range(3):
            shop.publish({"n": number}, "post.published", ordering_key=f"key-{number % 2}")

        self.add("flooded", "post.deleted", profile="standard-ed25519")
        shop.publish_many(12, "post.deleted")
        shop.publish(LARGE, id="large-queued")
        self.add("batched", "subscription.created")
        shop.publish_many(6, "subscription.created")

        shop.owner("POST", f"{self.hooks['down'].path}/resume")
        self.hooks["down"].redeliver(self.failed)
        shop.owner("POST", f"{self.hooks['counted'].path}/replay", {"event_ids": ["large"]})
        account = Account("111122223333")
        for destination in (account.queue(), account.bus()):
            aws_webhook(shop, destination, events=["form.submission"])

        poll = {"type": "poll", "idle_timeout_seconds": HOUR}
        polled = {"id": "polled", "destination": poll, "events": ["site.created"]}
        made = shop.owner("POST", f"{shop.path}/webhooks", polled, headers={"Idempotency-Key": "1"})
        self.poll_token = made["poll_token"]
        shop.publish("polled", "site.created")
        self.viewer, self.console = shop.session("viewer"), world.console()
        world.count()
        self.leave_what_lasts_a_moment()

    def leave_what_lasts_a_moment(self):
        """Rows and jobs that are gone again once the queues are empty."""
        roster = get_roster(self.shop.id)
        workspace, now = roster.workspace.ref, clock.now()
        (tag,) = (one.tag for one in roster.webhooks if one.id == "mended")
        for task in (
            CatchUp(webhook_id="mended", webhook_tag=tag, since=now - clock.DAY, until=now),
            KeepEvents(webhook_id="mended", webhook_tag=tag),
            MailFailing(webhook_id="mended"),
        ):
            commit(jobs.start(workspace, task))
        payload_sweep.start()
        with mock.patch.object(table, "delete_items"):
            event_rows.index_has_caught_up(workspace, ids.new_id())
        table.put_items([unfinished_key(roster.workspace).attributes()])

    def reads(self):
        """By who makes them."""
        path = self.shop.path
        tails = ["audit", "stats?step=hour", "stats?step=day", "webhooks", "attempts", "events"]
        tails += ["events?tag=order:1", "events/large", "events/large-queued"]
        tails += [f"webhooks/{name}/deliveries" for name in self.hooks]
        return {
            None: ["/v1/audit", f"/v1/usage?month={datetime.now(UTC):%Y-%m}"],
            self.viewer.token: [f"{path}/{tail}" for tail in tails],
            self.console.token: ["/v1/webhooks?status=paused"],
            self.poll_token: [f"{path}/webhooks/polled/messages"],
        }
