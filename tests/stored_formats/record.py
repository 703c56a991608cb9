"""Records a dump: `pytest tests/stored_formats/record.py`.

Do that in each release that stores something new, after adding it here. Old dumps stay as they are.
"""

import json

import pytest

from hookferry import __version__
from hookferry.platform import vault
from tests.platform.test_background_faults import store
from tests.platform.test_unreadable_rows import damage
from tests.stored_formats import dumps
from tests.stored_formats.backlog_scene import BacklogScene
from tests.support.aws_accounts import AWS_OFFERED
from tests.support.formats import PROFILES
from tests.support.world import HOUR, MINUTE

CONFIG = f"customers_may_replay = true\n{AWS_OFFERED}"
SINCE = {"since": "2020-01-01T00:00:00Z"}


def answer(request):
    if request.arrival.path == "/gone":
        return 410
    if request.arrival.path == "/down":
        return 502
    failing = b'"failing"' in request.arrival.body and request.arrival.path != "/notices"
    return 500 if failing else 200, b"to-be-erased" if b"erased" in request.arrival.body else b"ok"


class Scene:
    """One of every record, with work of every kind still waiting."""

    def __init__(self, world):
        self.world, self.hooks = world, {}
        self.acme = world.customer(
            "acme", name="港", plan="creator_agency", max_webhooks=20, notify_email="a@example.com"
        )
        self.key = world.key("read", workspace="acme", name="reader")
        self.add("notices", ["*"], world.customer("~operator"))
        vault.add_master_key()
        for profile in PROFILES:
            headers = {"X-Key": "stored header"}
            self.add(profile, profile=profile, name="名前", description="説明", headers=headers)
        self.write_history()
        self.leave_work_waiting()

    def add(self, name, /, events=("page.published",), customer=None, **fields):
        url = f"https://hook.example/{name}"
        hook = self.hooks[name] = (customer or self.acme).webhook(url, events, id=name, **fields)
        return hook

    def write_history(self):
        world, acme = self.world, self.acme
        acme.owner("POST", f"{self.hooks['standard'].path}/rotate-secret")
        acme.owner("POST", f"{self.hooks['linkharbor'].path}/test")
        self.add("picky", match={"data.n": [1, 2.5, None]}, managed_by="site")
        acme.owner("DELETE", self.add("deleted").path)
        context = {"site_id": "shop", "form": "問い合わせ"}
        when = "2026-10-13T16:20:38Z"
        self.reported = acme.deliver(
            {"z": "日本語😀"}, id="sent", context=context, occurred_at=when
        )
        acme.deliver("to-be-erased", id="erased")
        acme.deliver("failing", id="failing")
        leaver = world.customer("leaver")
        self.add("leaver", customer=leaver)
        leaver.deliver("to-be-erased")

    def leave_work_waiting(self):
        world, acme, pollers = self.world, self.acme, self.world.stack.pollers
        self.jobs = [acme.owner("POST", f"{self.hooks['linkharbor'].path}/recover", SINCE)]
        pollers["JobsQueue"].poll()
        self.add("paced", ["post.created"], rate_limit=0.1)
        self.add("gone", ["site.created"], profile="standard")
        acme.publish_many(3, "post.created")
        acme.publish(event_type="site.created")
        pollers["LightQueue"].poll()
        replay = f"{self.add('late').path}/replay"
        self.jobs.append(world.operator("POST", replay, {"event_ids": ["sent"]}))
        report = {"delivery_id": self.reported, "message": "止めて", "contact": "r@example.com"}
        world.operator("POST", "/v1/abuse-reports", report)
        row = damage(world, "W#~operator")  # This notice's job belongs to no workspace.
        world.operator("POST", "/v1/abuse-reports", report | {"message": "again"})
        store(row)
        free = world.customer("free", plan="free", notify_email="free@example.com")
        free.publish({"message": "hello"}, "form.submission")
        world.operator("DELETE", f"{acme.path}/events/erased")
        world.operator("DELETE", "/v1/workspaces/leaver")
        blocked = self.add("blocked", customer=world.customer("reported"))
        world.operator("PUT", f"{blocked.path}/block")
        self.add("repaced", ["post.deleted"], rate_limit=0.1).change(rate_limit=None)
        acme.publish("queued", id="queued")

    def reads(self):
        """By who makes them."""
        acme, logs = self.acme, []
        for hook in (self.hooks[name] for name in (*PROFILES, "paced", "gone")):
            logs += [f"{hook.path}/attempts?status=failed", f"{hook.path}/deliveries"]
            readable = [one["id"] for one in hook.deliveries() if one["event_id"] != "erased"]
            logs += [f"{acme.path}/deliveries/{delivery_id}" for delivery_id in readable]
        events = [f"{acme.path}/events{tail}" for tail in ("", "/sent", "/failing", "/queued")]
        jobs = [f"{acme.path}/jobs/{job['id']}" for job in self.jobs]
        return {
            None: ["/v1/workspaces", "/v1/keys", "/v1/abuse-reports"],
            self.key.token: logs + events,
            acme.owner.token: ["/v1/me", f"{acme.path}/webhooks", *jobs],
        }


@pytest.mark.config(CONFIG)
def test_record_a_dump(world, receiver):
    path = dumps.FOLDER / f"{__version__}.json"
    assert not path.exists(), "A release's dump is never recorded again."
    world.stop_clock()
    world.skip_to_next(HOUR)
    world.skip(9 * MINUTE)  # The counts' job, which ends a round of ten, is then due in the dump.
    world.skip(0.0005)  # At a millisecond's edge, rounding would change the time of a restore.
    receiver.answer = answer
    backlogs = BacklogScene(world)
    scene = Scene(world)
    backlogs.leave_work_waiting()
    world.skip(3 * MINUTE)  # Until the delayed messages can be received.

    reads = [
        {
            "token": token,
            "path": one,
            "answer": world.caller(token or world.operator.token)("GET", one),
        }
        for token, paths in (*scene.reads().items(), *backlogs.reads().items())
        for one in paths
    ]
    dump = dumps.take(world)
    dumps.restore(world, dump)
    secrets = {name: hook.secret for name, hook in scene.hooks.items()}
    dump |= {"config": CONFIG, "reads": reads, "secrets": secrets}
    dump["outcome"] = dumps.run_on(world, receiver)

    path.write_text(json.dumps(dump, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
