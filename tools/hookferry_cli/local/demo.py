"""`hookferry demo`: the main job from end to end, with every step checked."""

import queue
import time
from contextlib import ExitStack
from typing import Any

from hookferry.config import settings
from hookferry_cli.local.drivers import Processes
from hookferry_cli.local.listener import Arrival
from hookferry_cli.local.seed.customers import Customer, SampleWebhook
from hookferry_cli.local.stack import local_stack, temporary_config
from hookferry_cli.shared.terminal import CommandError

_PATIENCE_SECONDS = 60


def run_demo() -> None:
    print("Starting the local stack: the real handlers, with moto in AWS's place.")
    with (
        # Empty, so that the demo is the same whatever the project's own file says.
        temporary_config("") as config_file,
        local_stack(Processes(lambda *_: None), config_file) as stack,
        ExitStack() as receivers,
    ):
        stack.run_triggers()
        config = settings.config()
        names = sorted(config.allowed_profiles, key=lambda name: name != config.default_profile)
        demo = _Demo(Customer(stack, receivers, "demo", "Demo", len(names)))
        print("\n1. A customer creates a webhook in each format, and your backend publishes")
        hooks = [demo.create_webhook(name) for name in names]
        for hook in hooks:
            demo.deliver(hook)
        demo.retry(hooks[0])
        demo.redeliver(next(hook for hook in hooks if not hook.listener.profile.retry_waits))
    print("\nAll of it worked. `hookferry dev` runs the same stack for you to use.")


class _Demo:
    def __init__(self, customer: Customer) -> None:
        self._customer = customer
        self._arrivals: queue.SimpleQueue[Arrival] = queue.SimpleQueue()

    def create_webhook(self, profile: str) -> SampleWebhook:
        """Each takes only the events that name it, so that the steps can be shown one by one."""
        hook = self._customer.webhook(
            "", "/hooks", ["order.*"], id=profile, profile=profile, match={"context.for": profile}
        )
        hook.listener.on_arrival = self._arrivals.put
        return hook

    def deliver(self, hook: SampleWebhook) -> None:
        print(f"\n   In the format {hook.profile}:")
        delivery = self._publish(hook, {"order_id": 42, "item": "抹茶"})
        arrival = self._next_arrival()
        for name in hook.listener.profile.header_templates:
            print(f"   {name}: {arrival.headers[name.title()]}")
        self._show(arrival)
        self._await_state(delivery, "succeeded")

    def retry(self, hook: SampleWebhook) -> None:
        wait = hook.listener.profile.retry_waits_seconds[0]
        print(f"\n2. The {hook.profile} receiver is down for one request")
        delivery = self._fail_once(hook, {"order_id": 43})
        print(f"   An automatic retry follows in about {wait} s.", flush=True)
        self._expect_recovery(delivery, "retry")

    def redeliver(self, hook: SampleWebhook) -> None:
        print(f"\n3. So is the {hook.profile} receiver")
        delivery = self._fail_once(hook, {"order_id": 44})
        self._await_state(delivery, "failed")
        print(f"   {hook.listener.profile.brand} never retries, so the customer redelivers.")
        self._customer.user.request("POST", f"{delivery}/redeliver")
        self._expect_recovery(delivery, "manual")

    def _publish(self, hook: SampleWebhook, data: dict[str, Any]) -> str:
        """The path of the delivery."""
        body = {"type": "order.paid", "data": data, "context": {"for": hook.profile}}
        event = self._customer.operator.request("POST", f"{self._customer.path}/events", body)
        return f"{hook.path}/deliveries/{event['deliveries'][0]['id']}"

    def _fail_once(self, hook: SampleWebhook, data: dict[str, Any]) -> str:
        hook.listener.status = 503
        delivery = self._publish(hook, data)
        self._show(self._next_arrival())
        hook.listener.status = 200
        return delivery

    def _expect_recovery(self, delivery: str, trigger: str) -> None:
        self._show(self._next_arrival())
        attempts = self._await_state(delivery, "succeeded")["attempts"]
        attempts.sort(key=lambda attempt: attempt["number"])
        print("   The log:")
        for attempt in attempts:
            print("   {id}  attempt {number}  {trigger:6}  HTTP {status_code}".format(**attempt))
        logged = [(attempt["trigger"], attempt["status_code"]) for attempt in attempts]
        if logged != [("event", 503), (trigger, 200)]:
            raise CommandError("The log does not show the two attempts.")

    def _next_arrival(self) -> Arrival:
        try:
            arrival = self._arrivals.get(timeout=_PATIENCE_SECONDS)
        except queue.Empty:
            raise CommandError("No request reached the receiver.") from None
        if arrival.verdict != "ok":
            raise CommandError(f"The request did not verify: {arrival.verdict}.")
        return arrival

    def _show(self, arrival: Arrival) -> None:
        print(f"   {arrival.body.decode()}")
        print(f"   Signature verified. The receiver answered {arrival.status}.")

    def _await_state(self, delivery: str, state: str) -> dict[str, Any]:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            found: dict[str, Any] = self._customer.user.request("GET", delivery)
            if found["state"] == state:
                return found
            if time.monotonic() > deadline:
                raise CommandError(f"The delivery is {found['state']}, not {state}.")
            time.sleep(0.05)
