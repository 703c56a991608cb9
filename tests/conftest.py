import gc
import logging
import os
import signal
import sys
import time
from contextlib import ExitStack

import pytest
import requests
import time_machine
from werkzeug import Request, Response

from hookferry.platform.telemetry import logger
from hookferry_cli.local.drivers import InProcess, Processes
from hookferry_cli.local.serving import serving
from hookferry_cli.local.stack import local_stack, stack_on
from tests.support.aws_calls import AwsCalls
from tests.support.network import Network
from tests.support.receiver import Receiver, authority
from tests.support.sam import quiet_sam
from tests.support.shared_aws import shared_aws
from tests.support.stacks import DeployedStack
from tests.support.strict_aws import StrictAws
from tests.support.upgrade import upgraded
from tests.support.world import World

os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_EC2_METADATA_DISABLED="true",
)
# Or each of the hundreds of processes that the tests start would compile the project again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# By default the collector walks every loaded module and service description again and again.
gc.set_threshold(50_000, 20, 20)

_LONG_TESTS = (
    "test_install.py",
    "test_sam.py",
    "test_docs.py",
    "test_schemathesis.py",
    "test_seed.py",
)


def pytest_configure(config):
    # In a shell's background job Ctrl-C is ignored, which the commands under test would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "config(toml): settings, over the defaults of 0.1")
    config.addinivalue_line("markers", "plain_config(toml=''): the whole config file")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """More than the cores, because tests also wait: for timeouts, retries and the browser."""
    return os.cpu_count() + 2


def pytest_collection_modifyitems(items):
    """Long tests go first, so that none is left to run alone at the end."""
    items.sort(key=lambda item: item.path.name not in _LONG_TESTS)


@pytest.fixture(autouse=True, scope="session")
def _sam_stays_quiet(tmp_path_factory):
    os.environ.update(quiet_sam(tmp_path_factory.mktemp("sam")))


@pytest.fixture(autouse=True)
def network(monkeypatch):
    return Network(monkeypatch)


@pytest.fixture
def config_file(request, tmp_path):
    """Has every plan and event type of 0.1 and its defaults, unless marked `plain_config`."""
    plain, marker = map(request.node.get_closest_marker, ("plain_config", "config"))
    text = "".join(plain.args) if plain else upgraded(marker.args[0] if marker else "")
    trust = f"trusted_certificates = '''{authority().cert_pem.bytes().decode()}'''\n"
    path = tmp_path / "hookferry.toml"
    path.write_text(trust + text, "utf-8")
    return path


@pytest.fixture(scope="session")
def served_moto():
    with shared_aws() as moto_and_url:
        yield moto_and_url


@pytest.fixture
def world(config_file, monkeypatch, served_moto):
    """Handlers in this process, on a clock that the test can move. Queues wait for `drain`.

    The test fails if a handler makes a call that its policy or AWS's limits forbid.
    """
    with (
        time_machine.travel(time.time(), tick=True) as clock,
        stack_on(*served_moto, InProcess(), config_file) as stack,
    ):
        strict_aws = StrictAws(stack.template)
        strict_aws.watch(monkeypatch)
        # A worker that waits for a rate limit moves the clock, and so costs no real time.
        monkeypatch.setattr("hookferry.platform.clock.sleep", lambda ms: clock.shift(ms / 1000))
        yield World(stack, clock, strict_aws)
    assert strict_aws.refused == [], "AWS would have refused these calls"


@pytest.fixture
def live(config_file):
    """A process per invocation, so that calls really race. Call `stack.run_triggers` or `drain`."""
    with local_stack(Processes(print), config_file) as stack:
        yield World(stack)


@pytest.fixture
def deployed(world):
    return DeployedStack(world)


@pytest.fixture
def acme(world):
    return world.customer("acme", plan="creator_agency")


@pytest.fixture
def receivers():
    """Makes receivers, and stops them when the test ends."""
    with ExitStack() as running:

        def start(*args, **options):
            receiver = Receiver(*args, **options)
            running.callback(receiver.close)
            return receiver

        yield start


@pytest.fixture
def receiver(receivers):
    return receivers()


@pytest.fixture
def serve():
    """Serves a function of a request on loopback, and returns the URL."""
    with ExitStack() as running:
        yield lambda answer: running.enter_context(serving(Request.application(answer)))


@pytest.fixture
def relay(serve, world):
    """The API behind a function of a request and `forward`, which may lose or delay its answer."""

    def forward(request):
        answer = requests.request(
            request.method,
            world.url + request.full_path,
            data=request.get_data(),
            headers={
                name: request.headers.get(name) for name in ("Authorization", "Idempotency-Key")
            },
        )
        return Response(
            answer.content, answer.status_code, content_type=answer.headers.get("Content-Type")
        )

    return lambda meddle: serve(lambda request: meddle(request, lambda: forward(request)))


@pytest.fixture
def aws_calls(world, monkeypatch):
    return AwsCalls(monkeypatch)


@pytest.fixture
def log_lines():
    """The in-process handlers' log, as it would be written."""
    lines = []
    handler = logging.Handler()
    handler.emit = lambda record: lines.append(logger.registered_formatter.format(record))
    logger.addHandler(handler)
    yield lines
    logger.removeHandler(handler)
