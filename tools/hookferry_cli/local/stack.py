"""The whole local stack, as a context manager. A process runs one at a time."""

import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

import boto3

from hookferry.config import settings
from hookferry.platform import aws, clock
from hookferry_cli.local import cloud
from hookferry_cli.local.drivers import Driver, FunctionError
from hookferry_cli.local.gateway import Gateway
from hookferry_cli.local.poller import QueuePoller
from hookferry_cli.local.serving import HOST, serving
from hookferry_cli.local.stream import StreamReader
from hookferry_cli.local.template import Template
from hookferry_cli.shared.project import default_config, project_root

_PARAMETERS = {
    "AWS::StackName": "hookferry-local",
    "MailSender": "hookferry@example.com",
    "AssumeRoles": "true",
}
_MOST_WORKERS_A_QUEUE = 4
_POLL_SECONDS = 0.25
_SCHEDULE_SECONDS = 60
_STREAM_SECONDS = 2
_CACHED_FUNCTION = type(cache(print))


class LocalStack:
    """The API is served at once. Queues wait for `run_triggers` or `drain`."""

    def __init__(self, driver: Driver, template: Template, moto: cloud.Moto, url: str) -> None:
        self.driver = driver
        self.template = template
        self.moto = moto
        self.url = url
        secret = boto3.client("secretsmanager").get_secret_value(
            SecretId=template.values["OperatorKey"]
        )
        self.operator_key: str = json.loads(secret["SecretString"])["key"]
        self.pollers = {
            trigger.queue: QueuePoller(moto, template, function, trigger, driver)
            for function in template.functions.values()
            for trigger in function.queues
        }
        self._stream_readers = [
            StreamReader(moto, function, trigger, driver)
            for function in template.functions.values()
            for trigger in function.streams
        ]
        self._day_began_at = clock.now()
        self.stopping = threading.Event()

    def invoke(self, function: str, event: Any) -> Any:
        return self.driver.invoke(self.template.functions[function], event)

    def drain(self) -> None:
        """Handle messages until none is visible."""
        while any([poller.poll() for poller in self.pollers.values()]):  # noqa: C419 - poll all
            pass

    def run_scheduled(self) -> None:
        """What comes each minute, and what comes each day if one has passed."""
        days_passed = (clock.now() - self._day_began_at) // clock.DAY
        self._day_began_at += max(days_passed, 0) * clock.DAY
        for function in self.template.functions.values():
            for schedule in function.schedules:
                if days_passed > 0 or not schedule.is_daily:
                    self.driver.invoke(function, json.loads(schedule.event))

    def read_stream(self) -> None:
        for reader in self._stream_readers:
            reader.poll()

    def run_triggers(self) -> None:
        """Poll the queues and the stream, and keep the schedule, until the stack stops."""
        for poller in self.pollers.values():
            self._in_background(self._keep_polling, poller)
        self._in_background(self._repeat, self.run_scheduled, _SCHEDULE_SECONDS)
        self._in_background(self._repeat, self.read_stream, _STREAM_SECONDS)

    def _keep_polling(self, poller: QueuePoller) -> None:
        workers = threading.Semaphore(min(poller.trigger.max_concurrency, _MOST_WORKERS_A_QUEUE))

        def handle(messages: list[dict[str, Any]]) -> None:
            try:
                poller.handle(messages)
            finally:
                workers.release()

        while workers.acquire() and not self.stopping.is_set():
            if messages := poller.receive():
                self._in_background(handle, messages)
                continue
            workers.release()
            with self.moto.message_sent:
                self.moto.message_sent.wait(_POLL_SECONDS)

    def _repeat(self, work: Callable[[], None], seconds: int) -> None:
        while not self.stopping.wait(seconds):
            with suppress(FunctionError):
                work()

    def _in_background(self, work: Callable[..., None], *args: Any) -> None:
        def run() -> None:
            try:
                work(*args)
            except aws.AWS_ERRORS:
                if not self.stopping.is_set():
                    raise

        threading.Thread(target=run, daemon=True).start()


@contextmanager
def local_stack(driver: Driver, config: Path | None = None, port: int = 0) -> Iterator[LocalStack]:
    moto = cloud.Moto()
    with serving(moto) as endpoint, stack_on(moto, endpoint, driver, config, port) as stack:
        yield stack


@contextmanager
def stack_on(
    moto: cloud.Moto, endpoint: str, driver: Driver, config: Path | None = None, port: int = 0
) -> Iterator[LocalStack]:
    """In a moto that is served already, and is left empty."""
    config = (config or default_config()).resolve()
    settings.load_config(config)  # A mistake shows now, not in the first request.
    template = Template(project_root() / "template.yaml", _PARAMETERS)
    with ExitStack() as cleanup:
        cleanup.callback(moto.forget_everything)
        cleanup.enter_context(only_local_aws(endpoint))
        cloud.provision(template)
        os.environ.update(
            template.environment(),
            AWS_ENDPOINT_URL=endpoint,
            HOOKFERRY_CONFIG=str(config),
            HOOKFERRY_ALLOW_LOOPBACK="true",
        )
        cleanup.callback(driver.close)
        url = cleanup.enter_context(serving(Gateway(template.functions.values(), driver), port))
        stack = LocalStack(driver, template, moto, url)
        cleanup.callback(stack.stopping.set)
        yield stack


@contextmanager
def temporary_config(text: str) -> Iterator[Path]:
    with TemporaryDirectory() as directory:
        path = Path(directory) / "hookferry.toml"
        path.write_text(text, "utf-8")
        yield path


@contextmanager
def only_local_aws(endpoint: str) -> Iterator[None]:
    """Set up this process and its children so that no real credential or account is in reach."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    environment |= {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": cloud.ACCESS_KEY,
        "AWS_SECRET_ACCESS_KEY": "local",
        "AWS_DEFAULT_REGION": cloud.REGION,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "no_proxy": f"{HOST},localhost",
    }
    with mock.patch.dict(os.environ, environment, clear=True):
        forget_cached_state()
        yield
    forget_cached_state()


def forget_cached_state() -> None:
    """Make the next use of the layer in this process a cold start."""
    modules = [
        module for name, module in list(sys.modules.items()) if name.startswith("hookferry.")
    ]
    for module in modules:
        for value in vars(module).values():
            if type(value) is _CACHED_FUNCTION:
                value.cache_clear()
