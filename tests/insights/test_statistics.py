"""Statistics and usage, through the front door. The simulation holds them against faults."""

import json
import re
import time
from datetime import UTC, datetime, timedelta

import boto3
import pytest

from hookferry_cli.local import stream
from hookferry_cli.local.drivers import FunctionError
from tests.platform.test_background_faults import store
from tests.platform.test_unreadable_rows import damage
from tests.stored_formats import dumps
from tests.support.counts import roll_up, stop_counting
from tests.support.world import DAY, HOUR, MINUTE


def stats(customer, **query):
    page = customer.world.operator("GET", f"{customer.path}/stats", params=query)
    return [(one["attempts"], one["succeeded"], one["failed"]) for one in page["items"]]


def usage(caller, **query):
    return [
        (one["workspace"], one["events"], one["attempts"], one["deleted_at"] is not None)
        for page in caller.pages("/v1/usage", **query)
        for one in page
    ]


def lost(world):
    return {one["workspace"]: one["counts_lost"] for one in world.operator.all("/v1/usage")}


def stats_are_lost(customer, **query):
    return customer.world.operator("GET", f"{customer.path}/stats", params=query)["counts_lost"]


def moment(seconds_ahead=0):
    return datetime.fromtimestamp(time.time() + seconds_ahead, UTC).isoformat()


def skip_to_next_month(world, less=0):
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    start = (today.replace(day=1) + timedelta(days=63)).replace(day=1)
    world.skip(start.timestamp() - time.time() - less)


@pytest.fixture(autouse=True)
def _at_the_start_of_a_month(world):
    skip_to_next_month(world)


@pytest.mark.config("retention_days = 1")
def test_counts_follow_the_log_and_outlast_it(world, acme, receivers):
    first_hour = moment()[:13]
    good, bad = acme.webhook(receivers()), acme.webhook(receivers(500), profile="linkharbor")
    for event_id in ("erased", "kept", "kept"):
        acme.deliver(id=event_id)
    acme.owner("POST", f"{good.path}/test")
    world.operator("DELETE", f"{acme.path}/events/erased")
    world.wait(3 * MINUTE)  # The erasure is over before anything is counted.
    assert (len(good.attempts()), len(bad.attempts())) == (2, 1)

    world.count()
    assert (stats(acme), usage(world.operator)) == ([(5, 3, 2)], [("acme", 3, 5, False)])
    roll_up(world)
    assert (stats(acme), usage(world.operator)) == ([(5, 3, 2)], [("acme", 3, 5, False)])

    world.skip(HOUR)
    bad.redeliver(bad.deliveries()[0]["id"])
    world.drain()
    roll_up(world)
    assert stats(acme) == [(5, 3, 2), (1, 0, 1)]
    assert stats(acme, webhook=good.id) == [(3, 3, 0)]
    assert stats(acme, webhook=bad.id, step="day") == [(3, 0, 3)]
    assert stats(acme, since=moment(-MINUTE)) == [(1, 0, 1)]
    assert stats(acme, until=moment(-HOUR)) == [(5, 3, 2)]
    pages = list(acme.owner.pages(f"{acme.path}/stats", limit=1))
    assert [len(page) for page in pages] == [1, 1]
    assert pages[0][0]["start"] == f"{first_hour}:00:00.000Z"

    acme.owner("DELETE", bad.path)
    world.skip(2 * DAY)
    assert good.attempts() == []
    acme.deliver(id="kept")  # Its id is free again, so this is a new event.
    world.count()
    assert stats(acme, step="day") == [(6, 3, 3), (1, 1, 0)]
    assert usage(world.operator) == [("acme", 4, 7, False)]

    world.skip(29 * DAY)
    assert stats(acme) == [(1, 1, 0)]
    world.skip(371 * DAY)
    assert (stats(acme), stats(acme, step="day")) == ([], [(1, 1, 0)])


def test_usage_shows_a_caller_only_the_workspaces_that_it_reaches(world, receiver):
    for name, events in (("~operator", 0), ("acme", 1), ("other", 2)):
        customer = world.customer(name)
        customer.webhook(receiver, ["page.*"] if events else ["webhook.*"])
        customer.publish_many(events)
    world.drain()
    world.count()
    others, acmes = ("other", 2, 2, False), ("acme", 1, 1, False)
    key = world.key("read", workspace="acme")

    assert usage(world.operator, limit=2) == [others, acmes, ("~operator", 0, 0, False)]
    assert usage(world.key("read")) == [others, acmes]
    assert usage(key) == usage(key, cursor="f" * 32) == usage(key, cursor="0" * 32) == [acmes]
    assert usage(customer.owner) == [others]
    assert key.refusal("GET", f"{customer.path}/stats") == (404, "not_found")


def test_a_deleted_workspace_loses_its_statistics_and_leaves_its_usage(world, receiver):
    old, idle = world.customer("acme"), world.customer("idle")
    old.webhook(receiver)
    for _ in range(2):  # In two hours, so that the first has rows of its own.
        old.deliver()
        roll_up(world)
        world.skip(HOUR)
    old.deliver()  # Counted only after the deletion.

    for customer in (old, idle):
        world.operator("DELETE", customer.path)
    assert usage(world.operator) == [("acme", 2, 2, True)]
    new = world.customer("acme")
    roll_up(world)

    assert usage(world.operator, limit=1) == [("acme", 0, 0, False), ("acme", 3, 3, True)]
    assert usage(new.owner) == [("acme", 0, 0, False)]
    assert stats(new) == []
    assert b"bands" not in world.table_bytes()
    assert b"recent" not in world.table_bytes()


def test_an_attempt_counts_in_the_month_in_which_it_was_sent(world, receiver):
    skip_to_next_month(world, less=HOUR)
    acme, month = world.customer(), moment()[:7]
    hook = acme.webhook(receiver)
    acme.owner("POST", f"{hook.path}/pause", {})
    acme.deliver()
    world.skip(HOUR)
    acme.owner("POST", f"{hook.path}/resume")
    world.wait(MINUTE)
    roll_up(world)

    assert usage(world.operator, month=month) == [("acme", 1, 0, False)]
    assert usage(world.operator) == [("acme", 0, 1, False)]
    assert world.operator("GET", "/v1/usage")["month"] == moment()[:7]
    world.skip(399 * DAY)
    assert usage(world.operator, month=month) == [("acme", 1, 0, False)]
    world.skip(2 * DAY)
    assert "no longer kept" in world.operator.bad_fields("GET", f"/v1/usage?month={month}")["month"]


def test_rows_that_are_copied_back_from_a_backup_are_not_counted_again(world, acme, receiver):
    hook, table = acme.webhook(receiver), boto3.client("dynamodb")
    acme.deliver()
    world.skip(HOUR)
    for item in (one for one in world.table() if one["pk"]["S"].startswith(("E#", "L#"))):
        table.delete_item(TableName="Table", Key={"pk": item["pk"], "sk": item["sk"]})
        table.put_item(TableName="Table", Item=item)
    world.count()

    assert len(hook.attempts()) == 1
    assert (stats(acme), usage(world.operator)) == ([(1, 1, 0)], [("acme", 1, 1, False)])


@pytest.mark.config("retention_days = 1")
def test_of_what_is_written_over_an_unreadable_event_only_a_new_event_counts(world, acme):
    for id_ in ("expired", "erased", "mended"):
        acme.publish(id=id_)
        row = damage(world, f"#{id_}")
    store(row)
    world.operator("DELETE", f"{acme.path}/events/erased")
    world.skip(2 * DAY)
    acme.publish(id="expired")
    world.count()

    assert usage(world.operator) == [("acme", 4, 0, False)]


def test_a_bad_query_is_refused_by_its_field(world, acme):
    for month in ("2027-13", "2027-1", "2027-01-01", "2027-01%0A", "２０２７-01", ""):
        assert list(world.operator.bad_fields("GET", f"/v1/usage?month={month}")) == ["month"]
    for field, query in {
        "step": "step=week",
        "webhook": "webhook=",
        "until": "since=2027-01-02T00:00:00Z&until=2027-01-01T00:00:00Z",
    }.items():
        assert list(acme.owner.bad_fields("GET", f"{acme.path}/stats?{query}")) == [field]
    assert acme.owner.refusal("GET", f"{acme.path}/stats?webhook=none") == (404, "not_found")


def test_an_unreadable_row_of_the_counts_harms_no_other_workspace(world, receiver):
    def damage_counts(is_wanted):
        [item] = [one for one in world.table() if is_wanted(one["pk"]["S"])]
        boto3.client("dynamodb").put_item(TableName="Table", Item=item | {"p": {"B": b"damaged"}})

    damaged, healthy = world.customer("damaged"), world.customer("healthy")
    damaged.publish()
    roll_up(world)
    damage_counts(lambda pk: pk.startswith("U#") and pk.count("#") == 1)
    damage_counts(lambda pk: pk.startswith("U#shard#"))
    damaged.publish()
    world.count()
    damage_counts(lambda pk: pk.startswith("U#journal#"))
    assert lost(world)["healthy"] is stats_are_lost(healthy) is True
    healthy.webhook(receiver)
    damaged.publish()
    healthy.deliver()
    roll_up(world)

    assert (stats(healthy), usage(world.operator)[0]) == ([(1, 1, 0)], ("healthy", 1, 1, False))
    assert lost(world) == {"damaged": True, "healthy": True}  # The journal's row may be anyone's.
    assert world.operator.refusal("GET", f"{damaged.path}/stats") == (500, "internal")


def test_usage_says_that_counts_were_lost_also_once_its_tally_is_mended(world, acme):
    acme.publish()
    roll_up(world)
    [tally] = [one for one in world.table() if re.fullmatch("U#[^#]+", one["pk"]["S"])]
    boto3.client("dynamodb").put_item(TableName="Table", Item=tally | {"p": {"B": b"damaged"}})
    world.customer("healthy").publish()
    acme.publish()
    roll_up(world)
    boto3.client("dynamodb").put_item(TableName="Table", Item=tally)

    assert lost(world) == {"acme": True, "healthy": False}


@pytest.mark.parametrize(("hours", "is_lost"), [(20, False), (30, True)])
def test_answers_say_if_counting_stood_for_longer_than_the_stream_keeps(
    world, acme, hours, is_lost
):
    stop_counting(acme, hours)

    assert lost(world) == {"acme": is_lost}
    assert stats_are_lost(acme) is is_lost
    skip_to_next_month(world)
    assert lost(world) == {"acme": False}


def test_answers_say_if_one_shard_stood_for_that_long_while_another_went_on(
    world, acme, monkeypatch
):
    acme.publish()
    roll_up(world)
    world.skip(29 * HOUR)
    with monkeypatch.context() as patch:
        event_of = stream.event_of
        patch.setattr(stream, "event_of", lambda *args: event_of(*args) | {"shardId": "other"})
        acme.publish()
        roll_up(world)
    assert lost(world) == {"acme": False}

    acme.publish()
    world.skip(HOUR)
    world.count()

    assert lost(world) == {"acme": True}


def test_a_batch_that_fails_until_the_stream_drops_it_leaves_word(world, acme, monkeypatch):
    acme.publish()
    world.skip(DAY - 5 * MINUTE)
    monkeypatch.setattr("hookferry.insights.counts.of_event", lambda _: 1 / 0)

    with pytest.raises(FunctionError):
        world.count()

    assert lost(world) == {"acme": True}


def test_statistics_say_that_a_day_is_unreadable_and_what_it_missed_meanwhile(
    world, acme, receiver
):
    def deliver_and_close_the_hour():
        acme.deliver()
        roll_up(world)
        world.skip(HOUR)

    acme.webhook(receiver)
    deliver_and_close_the_hour()
    deliver_and_close_the_hour()
    [day] = [one for one in world.table() if one["sk"]["S"].startswith("day#all#")]
    store(day | {"v": {"N": "99"}})
    assert (stats_are_lost(acme, step="day"), stats_are_lost(acme)) == (True, False)

    deliver_and_close_the_hour()
    store(day)

    assert (stats(acme, step="day"), stats_are_lost(acme, step="day")) == ([(2, 2, 0)], True)


def test_what_release_0_1_did_not_count_is_said_to_be_missing(world):
    dumps.restore(world, json.loads((dumps.FOLDER / "0.1.0.json").read_text("utf-8")))
    world.stack.run_scheduled()
    assert lost(world)["acme"] is True

    world.skip(DAY)
    old, new = world.customer("acme"), world.customer("new")

    assert (stats_are_lost(old), stats_are_lost(new)) == (True, False)
    assert not stats_are_lost(old, since=moment())
