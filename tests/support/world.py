"""The local stack as a test uses it: over HTTP, as the operator and as customers."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import boto3
import requests

from hookferry.platform import items
from hookferry_cli.local.drivers import InProcess

MINUTE, HOUR, DAY = 60, 3600, 86400


class Caller:
    def __init__(self, url, token):
        self.url, self.token = url, token

    def send(self, method, path, json=None, **options):
        """The raw answer."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        headers |= options.pop("headers", {})
        return requests.request(method, self.url + path, json=json, headers=headers, **options)

    def __call__(self, method, path, json=None, **options):
        """The body of an answer that must be a success."""
        answer = self.send(method, path, json, **options)
        assert answer.ok, f"{method} {path}: {answer.status_code} {answer.text}"
        return answer.json() if answer.content else None

    def refusal(self, method, path, json=None, **options):
        """The status and code of an answer that must be a problem."""
        answer = self.send(method, path, json, **options)
        assert answer.headers["Content-Type"] == "application/problem+json", answer.text
        assert answer.json()["detail"]
        return answer.status_code, answer.json()["code"]

    def bad_fields(self, method, path, json=None, **options):
        answer = self.send(method, path, json, **options)
        assert answer.status_code == 422, answer.text
        return {error["field"]: error["detail"] for error in answer.json()["errors"]}

    def pages(self, path, **params):
        while True:
            page = self("GET", path, params=params)
            yield page["items"]
            if page["next_cursor"] is None:
                return
            params["cursor"] = page["next_cursor"]

    def all(self, path, **params):
        return [item for page in self.pages(path, limit=200, **params) for item in page]


@dataclass
class Hook:
    id: str
    secret: str
    path: str
    owner: Caller

    def read(self):
        return self.owner("GET", self.path)

    def change(self, **fields):
        return self.owner("PATCH", self.path, fields)

    def attempts(self, **filters):
        return self.owner.all(f"{self.path}/attempts", **filters)

    def deliveries(self, **filters):
        return self.owner.all(f"{self.path}/deliveries", **filters)

    def delivery(self, any_id):
        return self.owner("GET", f"{self.path}/deliveries/{any_id}")

    def redeliver_path(self, any_id):
        return f"{self.path}/deliveries/{any_id}/redeliver"

    def redeliver(self, any_id):
        return self.owner("POST", self.redeliver_path(any_id))


class Customer:
    """One workspace, with its owner signed in."""

    def __init__(self, world, workspace_id, **settings):
        self.world, self.id = world, workspace_id
        self.path = f"/v1/workspaces/{workspace_id}"
        self.change(**settings)

    @cached_property
    def owner(self):
        return self.session("owner", ttl_seconds=7 * DAY)

    def change(self, **settings):
        return self.world.operator("PUT", self.path, settings)

    def session(self, role, user_id="user", **options):
        body = {"user_id": user_id, "role": role, **options}
        return self.world.caller(
            self.world.operator("POST", f"{self.path}/sessions", body)["token"]
        )

    def webhook(self, url, events=("*",), **fields):
        body = {"url": getattr(url, "url", url), "events": list(events), **fields}
        made = self.owner("POST", f"{self.path}/webhooks", body)
        return Hook(made["id"], made["secret"], f"{self.path}/webhooks/{made['id']}", self.owner)

    def webhooks(self):
        return self.owner.all(f"{self.path}/webhooks")

    def publish(self, data=None, event_type="page.published", **fields):
        body = {"type": event_type, "data": {"n": 1} if data is None else data, **fields}
        return self.world.operator("POST", f"{self.path}/events", body)

    def publish_text(self, data):
        """`data` is JSON text, sent as it is."""
        body = f'{{"type": "page.published", "data": {data}}}'.encode()
        return self.world.operator("POST", f"{self.path}/events", data=body)

    def publish_many(self, count, event_type="page.published"):
        """Event `n` has the data {"n": n}."""
        results = []
        for start in range(0, count, 100):
            events = [
                {"workspace": self.id, "type": event_type, "data": {"n": n}}
                for n in range(start, min(start + 100, count))
            ]
            results += self.world.operator("POST", "/v1/events/batch", {"events": events})[
                "results"
            ]
        assert [result["status"] for result in results] == [202] * count
        return results

    def deliver(self, *args, **fields):
        """Publish, let the worker run, and return the first delivery's id."""
        event = self.publish(*args, **fields)
        self.world.drain()
        return event["deliveries"][0]["id"]

    def job(self, job):
        return self.world.operator("GET", f"{self.path}/jobs/{job['id']}")

    def finish(self, job):
        """Let time pass until the job has ended, and return it."""
        for _ in range(500):
            if (job := self.job(job))["state"] != "running":
                return job
            self.world.wait(30)
        raise AssertionError(f"the job never ended: {job}")

    def event(self, event_id):
        return self.world.operator("GET", f"{self.path}/events/{event_id}")


_AT_BOTH_SIZES = {"Deliveries": ["Light", "Deliveries"], "Retries": ["Probes", "Retries"]}
"""Most tests do not mind which worker a message is for."""


class World:
    def __init__(self, stack, clock=None, strict_aws=None):
        self.stack, self.url, self.drain = stack, stack.url, stack.drain
        self.operator = self.caller(stack.operator_key)
        self.strict_aws = strict_aws
        self._clock = clock

    def caller(self, token):
        return Caller(self.url, token)

    def customer(self, workspace_id="acme", **settings):
        return Customer(self, workspace_id, **settings)

    def key(self, *scopes, **fields):
        return self.caller(self.operator("POST", "/v1/keys", {"scopes": scopes, **fields})["token"])

    def console(self, user_id="staff_1", **options):
        body = {"user_id": user_id, **options}
        return self.caller(self.operator("POST", "/v1/console-sessions", body)["token"])

    def skip(self, seconds):
        """Move the clock, with nothing running meanwhile."""
        self._clock.shift(seconds)

    def skip_to_next(self, window):
        """To the start of a fixed window, so that what follows falls inside one."""
        self.skip(window - time.time() % window + 0.001)

    def stop_clock(self):
        """From now on only `skip` and `wait` move it."""
        self._clock.move_to(time.time(), tick=False)

    def invoke_worker(self, *messages):
        """As another worker would, even while one is running."""
        records = [
            {"messageId": str(n), "body": body, "eventSourceARN": "arn:RetriesQueue"}
            for n, body in enumerate(messages)
        ]
        worker = self.stack.template.functions["delivery"]
        assert InProcess().invoke(worker, {"Records": records}) == {"batchItemFailures": []}

    def wait(self, seconds, step=None):
        """Let time pass. The scheduler and the queues run after each step."""
        for _ in range(round(seconds / (step or seconds))):
            self.skip(step or seconds)
            self.stack.run_scheduled()
            self.drain()

    def count(self):
        """Hand the table's stream to its function, as Lambda does within two minutes."""
        self.stack.read_stream()

    def table(self):
        pages = boto3.client("dynamodb").get_paginator("scan").paginate(TableName="Table")
        return [item for page in pages for item in page["Items"]]

    def table_bytes(self):
        """All that the table holds, with packed attributes unpacked, to search for a marker."""
        return b"\n".join(
            repr({**item, "p": None}).encode() + (items.inflate(item) if "p" in item else b"")
            for item in self.table()
        )

    def queue_url(self, queue):
        return self.stack.template.values[f"{queue}Queue"]

    def queue_depth(self, queue):
        return sum(map(self.depth_of_one_queue, _AT_BOTH_SIZES.get(queue, [queue])))

    def depth_of_one_queue(self, queue):
        answer = boto3.client("sqs").get_queue_attributes(
            QueueUrl=self.queue_url(queue), AttributeNames=["All"]
        )
        attributes = answer["Attributes"].items()
        return sum(int(count) for name, count in attributes if name.startswith("ApproximateNumber"))

    def put_message(self, queue, body):
        boto3.client("sqs").send_message(QueueUrl=self.queue_url(queue), MessageBody=body)

    def take_messages(self, queue):
        """Remove the visible messages, as if they were lost, and return their bodies."""
        names = _AT_BOTH_SIZES.get(queue, [queue])
        return [body for name in names for body in self.take_from_one_queue(name)]

    def take_from_one_queue(self, queue):
        poller, bodies = self.stack.pollers[f"{queue}Queue"], []
        while messages := poller.receive():
            for message in messages:
                bodies.append(message["Body"])
                boto3.client("sqs").delete_message(
                    QueueUrl=self.queue_url(queue), ReceiptHandle=message["ReceiptHandle"]
                )
        return bodies


def eventually(check, patience=60, every=0.05):
    """Wait for something that happens in the background, and return it."""
    deadline = time.monotonic() + patience
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(every)
    return found


def at_once(count, call):
    """The results of `count` calls that start together."""
    start = threading.Barrier(count)

    def racer(index):
        start.wait()
        return call(index)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(racer, range(count)))
