"""Whom a recover tries first, what it spares, when it waits, and what it says is left."""

import boto3
import pytest

from tests.support.world import DAY, HOUR, MINUTE


def recover(hook, **fields):
    return hook.owner("POST", f"{hook.path}/recover", fields or None)


def outcome(job):
    return job["stop_reason"] or job["state"], job["succeeded"], job["failed"], job["undelivered"]


def fail(acme, receiver, count, **fields):
    """A webhook that has failed so many events, and whose receiver is back."""
    acme.world.stop_clock()
    hook = acme.webhook(receiver, **fields)
    receiver.answer = 500
    acme.publish_many(count)
    acme.world.drain()
    acme.world.skip(1)
    receiver.answer = 200
    receiver.arrivals.clear()
    return hook


def finish_soon(acme, job):
    """Before any retry that is a minute away."""
    for _ in range(12):
        if (job := acme.job(job))["finished_at"]:
            return job
        acme.world.wait(4)
    raise AssertionError(job)


def test_retries_are_brought_forward_after_one_has_succeeded(acme, receiver):
    hook = fail(acme, receiver, 60, profile="lobsite")

    job = recover(hook)
    acme.world.drain()
    assert len(receiver.arrivals) == 1

    assert outcome(finish_soon(acme, job)) == ("done", 60, 0, 0)
    assert sorted(one.json["data"]["n"] for one in receiver.arrivals) == list(range(60))


def test_a_retry_that_fails_early_keeps_its_time_and_is_tried_only_once(acme, receiver):
    hook = fail(acme, receiver, 2, profile="position")
    due = [one["next_attempt_at"] for one in hook.deliveries()]
    receiver.answer = 500

    assert outcome(finish_soon(acme, recover(hook))) == ("done", 0, 2, 2)
    assert [one["next_attempt_at"] for one in hook.deliveries()] == due
    assert len(receiver.arrivals) == 2


def test_deliveries_in_dead_letters_count_as_undelivered_until_they_are_redriven(acme, receiver):
    hook = fail(acme, receiver, 1)
    acme.webhook(receiver, ["post.created"])
    acme.deliver()
    acme.publish_many(100, "post.deleted")
    acme.world.drain()
    hook.change(events=["page.published"])
    acme.publish_many(2)
    acme.publish(event_type="post.created")
    for message in acme.world.take_messages("Deliveries"):
        acme.world.put_message("DeliveriesDeadLetter", message)
    acme.world.skip(2 * HOUR)

    assert outcome(finish_soon(acme, recover(hook))) == ("done", 1, 0, 2)

    for message in take_dead_letters(acme.world):
        acme.world.put_message("Deliveries", message)
    acme.world.drain()
    acme.world.put_message("DeliveriesDeadLetter", "of another workspace")

    assert outcome(finish_soon(acme, recover(hook))) == ("done", 0, 0, 0)


def take_dead_letters(world):
    sqs, url = boto3.client("sqs"), world.queue_url("DeliveriesDeadLetter")
    messages = sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10)["Messages"]
    sqs.purge_queue(QueueUrl=url)
    return [message["Body"] for message in messages]


def leave_one_attempt(acme, receiver, hook, deliveries):
    receiver.answer = 500
    for delivery in deliveries:
        hook.redeliver(delivery["id"])
    acme.world.drain()
    acme.world.skip(1)
    receiver.arrivals.clear()


@pytest.mark.parametrize(
    ("answer", "expected"), [(200, ("done", 3, 0, 0)), (500, ("only_last_attempts", 0, 1, 3))]
)
def test_last_attempts_wait_for_a_success(acme, receiver, answer, expected):
    hook = fail(acme, receiver, 3)
    newest, *older = hook.deliveries()
    leave_one_attempt(acme, receiver, hook, older)
    receiver.answer = answer

    job = acme.finish(recover(hook))

    assert (outcome(job), job["total"]) == (expected, 3)
    assert receiver.arrivals[0].json["delivery_root"] == newest["id"]
    assert hook.deliveries(state="dead") == []


def test_with_only_last_attempts_left_a_test_must_succeed_first(acme, receiver):
    hook = fail(acme, receiver, 2)
    leave_one_attempt(acme, receiver, hook, hook.deliveries())
    receiver.answer = 200

    assert outcome(acme.finish(recover(hook))) == ("only_last_attempts", 0, 0, 2)
    assert receiver.arrivals == []
    hook.owner("POST", f"{hook.path}/test")
    assert outcome(acme.finish(recover(hook))) == ("done", 2, 0, 0)


@pytest.mark.parametrize(
    ("status", "expected"), [(422, ("done", 2, 22, 22)), (429, ("receiver_failing", 0, 20, 24))]
)
def test_refusals_of_content_do_not_stop_it(acme, receiver, status, expected):
    hook = fail(acme, receiver, 24)
    oldest = {one["id"] for one in hook.deliveries()[2:]}
    receiver.answer = lambda r: status if r.arrival.json["delivery_root"] in oldest else 200

    assert outcome(acme.finish(recover(hook))) == expected


def test_dead_deliveries_count_as_undelivered_until_a_replay_has_sent_them(acme, receiver):
    hook = fail(acme, receiver, 2)
    for _ in range(2):
        leave_one_attempt(acme, receiver, hook, hook.deliveries()[:1])
    receiver.answer = 200

    job = acme.finish(recover(hook))
    assert (outcome(job), job["dead"]) == (("done", 1, 0, 1), 1)
    since = {"since": "2026-01-01T00:00:00Z"}
    acme.finish(acme.world.operator("POST", f"{hook.path}/replay", since))
    assert outcome(acme.finish(recover(hook))) == ("done", 0, 0, 0)


def held_as_down(acme, receiver):
    hook = fail(acme, receiver, 6, profile="standard")
    receiver.answer = 500
    acme.world.wait(HOUR, step=20 * MINUTE)
    acme.publish_many(12)
    acme.world.drain()
    assert hook.read()["backlog"]["reason"] == "down"
    receiver.answer = 200
    receiver.arrivals.clear()
    return hook


def test_a_hold_for_a_receiver_that_is_down_is_tried_at_once(acme, receiver):
    job = recover(held_as_down(acme, receiver))
    acme.world.drain()
    assert receiver.arrivals

    assert finish_soon(acme, job)["undelivered"] == 0
    assert len({one.headers["webhook-id"] for one in receiver.arrivals}) == 18
    assert len(receiver.arrivals) == 18


def test_it_sends_nothing_while_paused_and_looks_ever_less_often(acme, receiver, aws_calls):
    hook = held_as_down(acme, receiver)
    hook.owner("POST", f"{hook.path}/pause", {})
    job = recover(hook)
    aws_calls.made.clear()
    acme.world.wait(MINUTE, step=2)

    steps = [call for call in aws_calls.made if "Jobs" in call.request.get("QueueUrl", "")]
    assert 0 < sum(call.operation == "SendMessageBatch" for call in steps) < 15
    assert (acme.job(job)["waiting_for"], receiver.arrivals) == ("paused", [])
    hook.owner("POST", f"{hook.path}/resume")
    assert acme.finish(job)["undelivered"] == 0


def test_a_cancel_stops_most_and_the_counts_end_true(acme, receiver):
    hook = fail(acme, receiver, 45)
    job = recover(hook)
    acme.world.drain()
    acme.world.skip(2)
    acme.world.stack.pollers["JobsQueue"].poll()

    cancelled = acme.owner("DELETE", f"{acme.path}/jobs/{job['id']}")
    assert (cancelled["state"], cancelled["finished_at"]) == ("cancelled", None)
    job = finish_soon(acme, job)
    acme.world.wait(DAY)

    sent = len(receiver.arrivals)
    assert 1 < sent == 1 + cancelled["in_flight"] < 23
    assert (outcome(job), job["in_flight"]) == (("cancelled", sent, 0, 45 - sent), 0)


@pytest.mark.parametrize("kind", ["recover", "replay"])
def test_what_the_index_shows_late_is_not_missed(acme, receiver, aws_calls, kind):
    hook = fail(acme, receiver, 1)
    receiver.answer = 500
    acme.deliver()  # Each event came alone, and so only the index lists it.
    receiver.answer, receiver.arrivals[:] = 200, []
    aws_calls.intercept(
        "Query",
        lambda _proceed: {"Items": [], "Count": 0},
        times=10_000,
        when=lambda request: request.get("IndexName") == "views",
    )
    caller = acme.owner if kind == "recover" else acme.world.operator
    job = caller("POST", f"{hook.path}/{kind}", {"since": "2026-01-01T00:00:00Z"})
    acme.world.wait(40, step=10)
    aws_calls.heal()

    assert (acme.finish(job)["succeeded"], len(receiver.arrivals)) == (2, 2)


def skip_ordered(acme, receiver, keys):
    """An ordered webhook that was gone while event `n` came with `keys[n]`, and is back."""
    hook = acme.webhook(receiver, profile="standard", ordered=True)
    receiver.answer = 410
    events = [
        {"workspace": acme.id, "type": "page.published", "data": {"n": n}, "ordering_key": key}
        for n, key in enumerate(keys)
    ]
    acme.world.operator("POST", "/v1/events/batch", {"events": events})
    acme.world.wait(60, step=20)
    hook.change(enabled=True)
    receiver.answer = 200
    receiver.arrivals.clear()
    return hook


def numbers(receiver):
    return [arrival.json["data"]["n"] for arrival in receiver.arrivals]


def test_an_ordered_webhook_gets_each_keys_events_in_order(acme, receiver):
    hook = skip_ordered(acme, receiver, "ab" * 6)

    job = finish_soon(acme, recover(hook))

    assert outcome(job) == ("done", 12, 0, 0)
    assert [n for n in numbers(receiver) if n % 2 == 0] == [0, 2, 4, 6, 8, 10]
    assert [n for n in numbers(receiver) if n % 2 == 1] == [1, 3, 5, 7, 9, 11]


def test_nothing_overtakes_an_event_of_its_key_that_fails_again(acme, receiver):
    hook = skip_ordered(acme, receiver, "ab" * 4)
    receiver.answer = lambda request: 500 if request.arrival.json["data"]["n"] == 2 else 200

    job = finish_soon(acme, recover(hook))

    assert outcome(job) == ("done", 5, 1, 3)
    assert set(numbers(receiver)) == {0, 2, 1, 3, 5, 7}

    acme.world.wait(20)  # Past the first automatic retry, which would race with the next job.
    receiver.answer = 200
    receiver.arrivals.clear()
    assert outcome(finish_soon(acme, recover(hook))) == ("done", 3, 0, 0)
    assert numbers(receiver) == [2, 4, 6]
