"""A deployment whose real handlers are called directly, with AWS on the stand-in or on moto."""

import io
import json
import os
import uuid
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from hookferry.platform.grouping import chunks
from hookferry.platform.telemetry import logger
from hookferry_cli.local.drivers import InProcess
from hookferry_cli.local.stack import local_stack, only_local_aws
from hookferry_cli.local.template import Template
from hookferry_cli.shared.project import project_root
from tests.benchmarks.stand_in import OPERATOR_KEY, Queued, standing_in
from tests.support.billing import varied_json
from tests.support.receiver import authority
from tests.support.upgrade import upgraded
from tests.support.world import World

W = "/v1/workspaces/{workspace}"
H = W + "/webhooks/{webhook}"


class Rig:
    def __init__(self, template, operator_key, take_messages):
        self.template, self.operator_key = template, operator_key
        self.take_messages = take_messages
        self.log = io.StringIO()
        self._driver = InProcess()
        self.routes = {route: f for f in template.functions.values() for route in f.routes}
        self._consumers = {t.queue: f for f in template.functions.values() for t in f.queues}
        self.key = self.call("POST /v1/keys", operator_key, {"scopes": ["publish"]})["token"]
        logger.registered_handler.setStream(self.log)

    def invoke(self, function, event):
        with redirect_stdout(self.log):
            return self._driver.invoke(function, event)

    def call(self, route, token, body=None, query=None, **path):
        event = {
            "routeKey": route,
            "headers": {"authorization": f"Bearer {token}"},
            "pathParameters": path,
            "queryStringParameters": query,
            "requestContext": {
                "domainName": "bench",
                "stage": "$default",
                "http": {"method": route.split()[0]},
            },
            "body": body if isinstance(body, str | None) else json.dumps(body),
        }
        answer = self.invoke(self.routes[route], event)
        assert answer["statusCode"] < 300, answer
        return json.loads(answer["body"] or "null")

    def workspace(self, url, webhooks, **fields):
        """A new workspace's id, its owner's token and its webhooks' ids."""
        name = f"customer-{uuid.uuid4().hex[:8]}"
        self.call(f"PUT {W}", self.operator_key, {"max_webhooks": 1000}, workspace=name)
        owner = {"user_id": "bench", "role": "owner"}
        token = self.call(f"POST {W}/sessions", self.operator_key, owner, workspace=name)["token"]
        webhook = {"url": url, "events": ["*"], **fields}
        made = [
            self.call(f"POST {W}/webhooks", token, webhook, workspace=name) for _ in range(webhooks)
        ]
        return name, token, [one["id"] for one in made]

    def single(self, workspace, data=None):
        """A call that publishes one event, with its body built beforehand."""
        body = json.dumps(_event(data))
        return lambda: self.call(f"POST {W}/events", self.key, body, workspace=workspace)

    def batch(self, workspace, count, size=1024):
        events = [_event(varied_json(size)) | {"workspace": workspace} for _ in range(count)]
        body = json.dumps({"events": events}, separators=(",", ":"))
        return lambda: self.call("POST /v1/events/batch", self.key, body)

    def worker(self, messages):
        """A call that hands the messages of one queue to its worker as one batch."""
        (queue,) = {message.queue for message in messages}
        records = [
            {"messageId": str(n), "body": body, "eventSourceARN": f"arn:{queue}"}
            for n, body in enumerate(messages)
        ]

        def invoke():
            result = self.invoke(self._consumers[queue], {"Records": records})
            assert result == {"batchItemFailures": []}, self.log.getvalue()[-2000:]

        return invoke

    def workers(self, batch_size=10):
        """Each next call of a worker, also for the turns that the calls before it have queued."""
        while messages := self.take_messages():
            for queue in dict.fromkeys(message.queue for message in messages):
                of_queue = [message for message in messages if message.queue == queue]
                yield from map(self.worker, chunks(of_queue, batch_size))

    def drain(self):
        for invoke in self.workers():
            invoke()

    def attempts(self, outcome):
        """How many attempts have `Succeeded` or `Failed` so far, by the worker's metrics."""
        lines = map(json.loads, self.log.getvalue().splitlines())
        return int(sum(sum(line.get(f"Attempts{outcome}", [])) for line in lines))


def _event(data=None):
    return {"id": str(uuid.uuid4()), "type": "page.published", "data": data or varied_json(1024)}


@contextmanager
def config_file(trusted=None):
    with TemporaryDirectory() as directory:
        path = Path(directory) / "hookferry.toml"
        pem = (trusted or authority().cert_pem.bytes()).decode()
        path.write_text(upgraded(f"trusted_certificates = '''{pem}'''"))
        yield path


@contextmanager
def on_stand_in(trusted=None):
    template = Template(project_root() / "template.yaml", {"AWS::StackName": "hookferry"})
    template.values = template.values | {name: name for name in template.source["Resources"]}
    with config_file(trusted) as config, only_local_aws("http://127.0.0.1"), standing_in() as aws:
        os.environ.update(
            template.environment() | {"AWS_ENDPOINT_URL": "http://127.0.0.1"},
            HOOKFERRY_CONFIG=str(config),
            HOOKFERRY_ALLOW_LOOPBACK="true",
        )

        def take_messages():
            taken, aws.messages = aws.messages, []
            return taken

        yield Rig(template, OPERATOR_KEY, take_messages), aws


@contextmanager
def on_moto():
    with config_file() as config, local_stack(InProcess(), config) as stack:
        world = World(stack)

        def take_messages():
            return [
                Queued(body, f"{queue}Queue")
                for queue in ("Light", "Probes", "Deliveries", "Retries")
                for body in world.take_from_one_queue(queue)
            ]

        yield Rig(stack.template, stack.operator_key, take_messages), world
