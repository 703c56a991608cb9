"""When AWS or our own code fails, no event is lost and no attempt is used."""

import json

import pytest
from botocore.exceptions import ClientError

from hookferry_cli.local.stack import forget_cached_state
from tests.support.world import HOUR, MINUTE

VISIBILITY = 6 * MINUTE + 1


def test_an_event_that_could_not_be_queued_gets_503_and_a_repeat_delivers_it(
    acme, receiver, aws_calls
):
    acme.webhook(receiver)
    event = {"type": "a", "data": 1, "id": "one"}
    refused = {"Failed": [{"Id": "0", "Code": "InternalError", "SenderFault": False}]}
    aws_calls.intercept("SendMessageBatch", lambda _proceed: refused, times=2)

    assert acme.world.operator.refusal("POST", f"{acme.path}/events", event) == (503, "unavailable")
    assert acme.world.operator("POST", f"{acme.path}/events", event)["duplicate"]
    acme.world.wait(2 * MINUTE)

    assert len(receiver.arrivals) == 1


def test_a_write_that_the_sdk_repeats_is_not_taken_for_a_duplicate(acme, aws_calls):
    aws_calls.intercept("PutItem", lambda proceed: proceed() and proceed())

    assert acme.publish(id="one")["duplicate"] is False


def test_one_failed_write_in_a_batch_fails_only_its_event(acme, aws_calls):
    aws_calls.fail("PutItem", when=lambda request: request["Item"]["pk"]["S"].endswith("#b"))
    events = [{"workspace": "acme", "type": "a", "data": 1, "id": name} for name in "abc"]

    results = acme.world.operator("POST", "/v1/events/batch", {"events": events})["results"]

    assert [result["status"] for result in results] == [202, 503, 202]


@pytest.mark.parametrize(("failures", "requests"), [(2, 1), (3, 2)])
def test_a_failed_log_write_is_retried_before_the_request_is(
    acme, receiver, aws_calls, failures, requests
):
    hook = acme.webhook(receiver)
    aws_calls.fail("BatchWriteItem", times=failures)

    delivery_id = acme.deliver()
    acme.world.wait(3 * VISIBILITY, step=VISIBILITY)

    assert [request.json["id"] for request in receiver.arrivals] == [delivery_id] * requests
    assert hook.delivery(delivery_id)["attempt_count"] == 1


def test_unprocessed_items_and_keys_are_asked_for_again(acme, receiver, aws_calls):
    hook = acme.webhook(receiver)
    acme.publish()

    def nothing_done(field):
        return lambda _proceed: {"Responses": {}, field: aws_calls.made[-1].request["RequestItems"]}

    aws_calls.intercept("BatchGetItem", nothing_done("UnprocessedKeys"), times=2)
    aws_calls.intercept("BatchWriteItem", nothing_done("UnprocessedItems"), times=2)
    acme.world.drain()

    assert len(hook.attempts()) == len(receiver.arrivals) == 1


def test_a_clash_with_a_transaction_is_retried(acme, receivers, aws_calls):
    receiver = receivers(500)
    hook = acme.webhook(receiver)
    reasons = [{"Code": "TransactionConflict"}, {"Code": "None"}]
    clash = {"Error": {"Code": "TransactionCanceledException"}, "CancellationReasons": reasons}
    aws_calls.fail("TransactWriteItems", ClientError(clash, "TransactWriteItems"), times=4)

    acme.deliver()

    assert len(hook.attempts()) == len(receiver.arrivals) == 1


def test_an_outage_of_our_own_uses_no_attempt(acme, receiver, aws_calls):
    hook = acme.webhook(receiver)
    acme.publish()
    forget_cached_state()
    aws_calls.fail("GetSecretValue", times=4)

    acme.world.wait(5 * VISIBILITY, step=VISIBILITY)

    assert [(a["number"], a["success"]) for a in hook.attempts()] == [(1, True)]
    assert len(receiver.arrivals) == 1


def test_a_redelivery_whose_outcome_is_never_written_keeps_its_id_and_is_bounded(
    acme, receivers, aws_calls
):
    receiver = receivers(500)
    hook = acme.webhook(receiver)
    delivery_id = acme.deliver()
    aws_calls.fail("TransactWriteItems", times=1000)

    hook.redeliver(delivery_id)
    acme.world.wait(2 * HOUR, step=10 * MINUTE)

    delivery = hook.delivery(delivery_id)
    assert (delivery["state"], delivery["attempt_count"]) == ("failed", 1)
    assert len(receiver.arrivals) == 1 + 5
    assert len({request.body for request in receiver.arrivals[1:]}) == 1


def test_a_success_outranks_the_failure_of_an_overlapping_copy(acme, receiver):
    hook = acme.webhook(receiver, profile="lobsite")
    delivery_id = acme.publish()["deliveries"][0]["id"]
    (message,) = acme.world.take_messages("Deliveries")

    def the_copy_fails_meanwhile(_request):
        receiver.answer = 500
        acme.world.invoke_worker(message)
        return 200

    receiver.answer = the_copy_fails_meanwhile
    acme.world.invoke_worker(message)
    assert hook.delivery(delivery_id)["state"] == "succeeded"
    acme.world.wait(HOUR)

    assert len(receiver.arrivals) == 2
    assert hook.deliveries(state="retrying") == hook.attempts(status="failed") == []
    assert not any("dp" in item for item in acme.world.table())


def test_poison_messages_end_in_the_dead_letter_queue_and_harm_no_neighbour(acme, receiver):
    world = acme.world
    acme.webhook(receiver)
    acme.publish(id="real")
    (real,) = world.take_messages("Deliveries")
    orphan = json.loads(real)
    orphan["orders"][0][0] = "never-published"
    orphan["orders"][0][2] = orphan["orders"][0][2][:-4] + "0000"
    poison = ["not JSON", json.dumps(orphan), real.replace('"version":1', '"version":99')]
    for body in [*poison, real]:
        world.put_message("Deliveries", body)

    world.drain()
    assert len(receiver.arrivals) == 1
    world.wait(11 * VISIBILITY, step=VISIBILITY)

    assert (world.queue_depth("Deliveries"), world.queue_depth("DeliveriesDeadLetter")) == (0, 3)
    assert len(receiver.arrivals) == 1
