"""`hookferry demo`: the main job from end to end, with every step checked."""

import queue
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hookferry import settings
from hookferry_cli.client import Client
from hookferry_cli.listener import Arrival, Listener
from hookferry_cli.local.drivers import Processes
from hookferry_cli.local.serving import serving
from hookferry_cli.local.stack import local_stack
from hookferry_cli.terminal import CommandError

_WORKSPACE = "/v1/workspaces/demo"
_PATIENCE_SECONDS = 60


def run_demo() -> None:
    print("Starting the local stack: the real handlers, with moto in AWS's place.")
    with (
        TemporaryDirectory() as directory,
        local_stack(Processes(lambda *_: None), _built_in_config(directory)) as stack,
    ):
        stack.run_triggers()
        arrivals: queue.SimpleQueue[Arrival] = queue.SimpleQueue()
        listener = Listener(settings.config().profile("linkharbor"), "", arrivals.put)
        with serving(listener) as receiver_url:
            demo = _Demo(stack.url, stack.operator_key, listener, arrivals)
            demo.create_webhook(f"{receiver_url}/hooks")
            demo.deliver()
            demo.redeliver(demo.fail())
            demo.show_log()
    print("\nAll of it worked. `hookferry dev` runs the same stack for you to use.")


def _built_in_config(directory: str) -> Path:
    """An empty file, so that the demo is the same whatever the project's own one says."""
    path = Path(directory) / "hookferry.toml"
    path.touch()
    return path


class _Demo:
    def __init__(
        self, url: str, operator_key: str, listener: Listener, arrivals: queue.SimpleQueue[Arrival]
    ) -> None:
        self._listener = listener
        self._arrivals = arrivals
        self._backend = Client(url, operator_key)
        self._backend.request("PUT", _WORKSPACE, {"name": "Demo"})
        owner = {"user_id": "demo", "role": "owner"}
        session = self._backend.request("POST", f"{_WORKSPACE}/sessions", owner)
        self._customer = Client(url, session["token"])
        self._webhook = f"{_WORKSPACE}/webhooks/demo"

    def create_webhook(self, url: str) -> None:
        print(f"\n1. A customer creates a webhook for page.* at {url}")
        body = {"id": "demo", "url": url, "events": ["page.*"]}
        created = self._customer.request("POST", f"{_WORKSPACE}/webhooks", body)
        self._listener.secret = created["secret"]
        print(f"   Its secret, shown this once: {created['secret']}")

    def deliver(self) -> None:
        print("\n2. Your backend publishes an event, and the receiver gets it signed")
        event = self._publish({"page_id": 310, "title": "春の営業時間"})
        arrival = self._expect(event, "succeeded")
        for name, value in arrival.headers.items():
            if name.startswith("X-"):
                print(f"   {name}: {value}")

    def fail(self) -> dict[str, Any]:
        print("\n3. The receiver is down for the next event")
        self._listener.status = 503
        event = self._publish({"page_id": 311, "title": "Summer menu"})
        self._expect(event, "failed")
        return event

    def redeliver(self, event: dict[str, Any]) -> None:
        print("\n4. The receiver is back, and the customer redelivers")
        self._listener.status = 200
        delivery_id = event["deliveries"][0]["id"]
        self._customer.request("POST", f"{self._webhook}/deliveries/{delivery_id}/redeliver")
        self._expect(event, "succeeded")

    def show_log(self) -> None:
        print("\n5. The log, newest first")
        attempts = self._customer.request("GET", f"{self._webhook}/attempts")["items"]
        for attempt in attempts:
            print("   {id}  attempt {number}  {trigger:6}  HTTP {status_code}".format(**attempt))
        if [attempt["status_code"] for attempt in attempts] != [200, 503, 200]:
            raise CommandError("The log does not show the three attempts.")

    def _publish(self, data: dict[str, Any]) -> dict[str, Any]:
        body = {"type": "page.published", "data": data}
        event: dict[str, Any] = self._backend.request("POST", f"{_WORKSPACE}/events", body)
        return event

    def _expect(self, event: dict[str, Any], state: str) -> Arrival:
        try:
            arrival = self._arrivals.get(timeout=_PATIENCE_SECONDS)
        except queue.Empty:
            raise CommandError("No request reached the receiver.") from None
        if arrival.verdict != "ok":
            raise CommandError(f"The request did not verify: {arrival.verdict}.")
        print(f"   {arrival.body.decode()}")
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while (found := self._state(event)) == "pending" and time.monotonic() < deadline:
            time.sleep(0.05)
        if found != state:
            raise CommandError(f"The delivery is {found}, not {state}.")
        print(f"   Signature verified. The receiver answered {arrival.status}: {state}.")
        return arrival

    def _state(self, event: dict[str, Any]) -> str:
        detail = self._customer.request("GET", f"{_WORKSPACE}/events/{event['id']}")
        return str(detail["deliveries"][0]["state"])
