"""The records that format 2 added: backlogs, listings, objects, counts, audit and credentials."""

import random
from datetime import UTC, datetime, timedelta

import trustme

from hookferry.insights import gaps
from tests.stored_formats.dumps import TOKEN_PATH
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
        world.wait(2 * HOUR, step=20 * MINUTE)  # Until the counts are rolled up into an hour.
        gaps.note(gaps.Gap())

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
        until = datetime.now(UTC) + timedelta(minutes=4)
        shop.owner("POST", f"{ordered.path}/pause", {"until": until.isoformat()})
        for number in range(3):
            shop.publish({"n": number}, "post.published", ordering_key=f"key-{number % 2}")

        self.add("flooded", "post.deleted", profile="standard-ed25519")
        shop.publish_many(12, "post.deleted")
        shop.publish(LARGE, id="large-queued")
        self.add("batched", "subscription.created")
        shop.publish_many(6, "subscription.created")

        polled = {"id": "polled", "destination": {"type": "poll"}, "events": ["site.created"]}
        made = shop.owner("POST", f"{shop.path}/webhooks", polled, headers={"Idempotency-Key": "1"})
        self.poll_token = made["poll_token"]
        shop.publish("polled", "site.created")
        self.viewer, self.console = shop.session("viewer"), world.console()
        world.count()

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
