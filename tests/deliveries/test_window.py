"""How many requests a receiver gets at once. `make scenarios` has the large cases."""

import threading
import time

import pytest

from hookferry.deliveries.backlog.pace import FIRST_WINDOW
from tests.support.world import MINUTE

IMPATIENT = '[profiles.impatient]\nextends = "linkharbor"\ntimeout_seconds = 1'


class Crowd:
    """An answer that takes a moment, and notes how many requests were in at each arrival."""

    def __init__(self, status=200):
        self.status, self.sizes, self._inside, self._lock = status, [], 0, threading.Lock()

    def __call__(self, _request):
        with self._lock:
            self._inside += 1
            self.sizes.append(self._inside)
        time.sleep(0.05)
        with self._lock:
            self._inside -= 1
        return self.status


def test_a_burst_starts_within_the_first_window(acme, receiver):
    all_in = threading.Barrier(FIRST_WINDOW + 1)
    seen = []

    def wait_for_the_rest(_request):
        if not seen:
            all_in.wait(30)
            all_in.wait(30)
        return 200

    def count_them():
        all_in.wait(30)
        time.sleep(0.2)
        seen.append(len(receiver.arrivals))
        all_in.wait(30)

    receiver.answer = wait_for_the_rest
    acme.webhook(receiver)
    acme.publish_many(40)
    threading.Thread(target=count_them).start()
    acme.world.drain()

    assert seen == [FIRST_WINDOW]
    assert sorted(request.json["data"]["n"] for request in receiver.arrivals) == list(range(40))


@pytest.mark.parametrize("most", [1, 3])
def test_max_concurrency_holds_for_single_events_too(acme, receivers, most):
    crowd = Crowd()
    acme.webhook(receivers(crowd), max_concurrency=most)

    for _ in range(12):
        acme.publish()
    acme.world.drain()

    assert len(crowd.sizes) == 12
    assert max(crowd.sizes) <= most


@pytest.mark.parametrize("status", [429, 503])
def test_an_overloaded_receiver_gets_fewer_at_once_and_that_is_remembered(acme, receivers, status):
    crowd = Crowd(status)
    acme.webhook(receivers(crowd))
    acme.publish_many(25)
    acme.world.drain()
    crowd.sizes.clear()

    acme.publish_many(11)
    acme.world.drain()

    assert crowd.sizes == [1] * 11


@pytest.mark.parametrize(("count", "sent_directly"), [(5, 5), (6, 0)])
def test_a_batch_that_several_workers_share_keeps_to_a_known_window(
    world, acme, receivers, count, sent_directly
):
    receiver = receivers(429)
    acme.webhook(receiver, profile="linkharbor")
    acme.deliver()  # That halves the window to 5.
    receiver.answer = 200
    receiver.arrivals.clear()

    acme.publish_many(count)
    for message in world.take_messages("Deliveries"):
        world.invoke_worker(message)

    assert len(receiver.arrivals) == sent_directly
    world.drain()
    assert sorted(request.json["data"]["n"] for request in receiver.arrivals) == list(range(count))


@pytest.mark.config(IMPATIENT)
def test_a_hanging_receiver_moves_out_of_a_healthy_ones_way(world, acme, receivers):
    hanging, healthy = receivers(), receivers()
    hanging.answer = hanging.hang
    stuck = acme.webhook(hanging, ["post.created"], profile="impatient")
    acme.webhook(healthy, ["page.published"])
    acme.publish_many(5, "post.created")
    queued_earlier = world.take_messages("Deliveries")
    acme.deliver(event_type="post.created")

    for message in queued_earlier:
        world.put_message("Deliveries", message)
    acme.publish_many(50, "post.created")
    acme.publish_many(10)
    while any(world.stack.pollers[f"{queue}Queue"].poll() for queue in ("Light", "Deliveries")):
        pass

    assert (len(healthy.arrivals), len(hanging.arrivals)) == (10, 1)
    assert (world.queue_depth("Retries"), stuck.read()["backlog"]["waiting"]) == (1, 55)
    hanging.answer = 200
    world.drain()
    assert len(stuck.attempts()) == 56
    acme.publish(event_type="post.created")
    assert world.queue_depth("Deliveries") == 1


@pytest.mark.config(IMPATIENT.replace("= 1", "= 4"))
def test_while_a_request_is_out_for_unusually_long_new_deliveries_queue(world, acme, receiver):
    hook = acme.webhook(receiver, profile="impatient")
    acme.publish()
    (slow,) = world.take_messages("Deliveries")
    acme.publish()
    (new,) = world.take_messages("Deliveries")
    waited = []

    def slowly(_request):
        receiver.answer = 200
        while not any(item["pk"]["S"].startswith("B#") for item in world.table()):
            time.sleep(0.05)
        world.invoke_worker(new)
        waited.append(len(receiver.arrivals))
        return 200

    receiver.answer = slowly
    world.invoke_worker(slow)
    world.wait(MINUTE)

    assert (waited, len(hook.attempts())) == ([1], 2)
