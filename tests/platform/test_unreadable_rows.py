"""One unreadable row harms no other, and is never taken for one that is absent."""

import pytest

from tests.platform.test_background_faults import SINCE, store
from tests.support.world import HOUR, MINUTE

BATCH = "/v1/events/batch"


def damage(world, ending, kind=""):
    """Returns the row as it was. `ending` is that of its keys, and `kind` its sort key's start."""
    (item,) = [
        item
        for item in world.table()
        if (item["pk"]["S"] + item["sk"]["S"]).rstrip("#").endswith(ending)
        and item["sk"]["S"].startswith(kind)
    ]
    store(item | {"v": {"N": "99"}})
    return item


def left_behind(world):
    """But for the deployment's own: the operator's audit log, usage, and a backfill's mark."""
    keys = [item["pk"]["S"] for item in world.table()]
    return sorted(key for key in keys if key != "AU" and key[0] not in "XM")


def digits(spelled):
    return spelled.rpartition("_")[2].replace("-", "")


def damage_one(world, row, event_id, delivery_id):
    if row == "event":
        return damage(world, f"#{event_id}")
    return damage(world, digits(delivery_id), {"chain": "C#", "attempt": "A#"}[row])


def test_a_batch_fails_only_the_events_that_need_the_row(world, acme, receiver):
    acme.publish(id="damaged")
    acme.webhook(receiver)
    world.customer("other")
    damage(world, "#damaged")
    damage(world, "W#other")
    entries = [("other", "a"), ("acme", "damaged"), ("acme", "sound")]
    events = [{"workspace": w, "id": id_, "type": "a.b", "data": 1} for w, id_ in entries]

    results = world.operator("POST", BATCH, {"events": events})["results"]
    world.drain()

    assert [result["status"] for result in results] == [500, 500, 202]
    assert all("cannot be read" in result["detail"] for result in results[:2])
    assert len(receiver.arrivals) == 1


@pytest.mark.parametrize("row", ["event", "chain", "attempt"])
def test_erasing_and_purging_leave_nothing_behind_the_row(world, acme, receivers, row):
    hook = acme.webhook(receivers(500), profile="linkharbor")
    deliveries = {name: acme.deliver(id=name) for name in ("erased", "purged")}
    for delivery_id in deliveries.values():
        hook.redeliver(delivery_id)
    world.drain()
    kept = {attempt["id"] for attempt in hook.attempts(event_id="purged")}
    damage_one(world, row, "erased", deliveries["erased"])

    world.operator("DELETE", f"{acme.path}/events/erased")
    world.wait(3 * MINUTE)

    assert {i["sk"]["S"][2:] for i in world.table() if i["pk"]["S"][0] == "L"} == set(
        map(digits, kept)
    )
    repeat = {"id": "erased", "type": "a.b", "data": 1}
    assert world.operator.refusal("POST", f"{acme.path}/events", repeat) == (409, "erased")

    damage_one(world, row, "purged", deliveries["purged"])
    world.operator("DELETE", acme.path)
    world.wait(3 * MINUTE)

    assert left_behind(world) == ["W#acme"]


def test_a_key_or_session_stops_no_revocation_and_no_purge(world, acme):
    world.key("publish")
    acme.session("owner", "damaged")
    for item in world.table():
        if item["pk"]["S"][0] in "KS":
            store(item | {"v": {"N": "99"}})
    user = acme.session("owner", "sound")

    world.operator("DELETE", f"{acme.path}/sessions?user_id=sound")
    assert user.refusal("GET", acme.path)[0] == 401
    world.operator("DELETE", acme.path)
    world.wait(3 * MINUTE)

    assert left_behind(world) == ["K", "W#acme"]


def test_the_operators_workspace_costs_no_receiver_a_repeat_and_its_notices_wait(
    world, acme, receivers
):
    failing, operators = receivers(500), receivers()
    world.customer("~operator").webhook(operators, ["delivery.exhausted"], profile="standard")
    hook = acme.webhook(failing, profile="linkharbor")
    row = damage(world, "W#~operator")

    acme.deliver()
    world.wait(HOUR, step=20 * MINUTE)

    assert (len(failing.arrivals), len(hook.attempts()), operators.arrivals) == (1, 1, [])
    store(row)
    world.wait(HOUR)
    assert [one.json["data"]["webhook"] for one in operators.arrivals] == [hook.id]


@pytest.mark.parametrize(
    ("row", "job"), [("chain", "recover"), ("chain", "replay"), ("event", "recover")]
)
def test_lists_and_jobs_go_on_and_send_nothing_for_the_row(world, acme, receivers, row, job):
    receiver = receivers(500)
    hook = acme.webhook(receiver, profile="linkharbor")
    damaged, sound = acme.deliver({"n": 1}, id="damaged"), acme.deliver({"n": 2})
    damage_one(world, row, "damaged", damaged)
    if row == "chain":
        assert [delivery["id"] for delivery in hook.deliveries()] == [sound]
        assert hook.deliveries(event_id="damaged") == acme.event("damaged")["deliveries"] == []
    receiver.answer = 200
    world.skip(2 * HOUR)  # By then, replay takes a delivery with no row for one that was lost.

    caller = acme.owner if job == "recover" else world.operator
    ended = acme.finish(caller("POST", f"{hook.path}/{job}", SINCE))

    assert (ended["state"], ended["succeeded"]) == ("done", 1)
    assert [request.json["data"] for request in receiver.arrivals[2:]] == [{"n": 2}]


def test_an_event_says_which_webhook_was_unreadable_and_can_be_replayed(world, acme, receiver):
    hook = acme.webhook(receiver, id="damaged")
    sound = damage(world, "#damaged")

    event = acme.event(acme.publish()["id"])
    store(sound)
    acme.finish(world.operator("POST", f"{hook.path}/replay", SINCE))

    assert event["left_out"] == [{"webhook_id": "damaged", "reason": "unreadable"}]
    assert len(receiver.arrivals) == 1
