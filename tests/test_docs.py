"""The manual's commands and samples work, and its links lead somewhere."""

import os
import re
import socket
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec
import pytest

from hookferry.config.config import EventType, Plan
from hookferry.config.settings import config_from
from hookferry_cli.shared.project import project_root
from tests.support.programs import need
from tests.support.upgrade import upgraded, with_new_imports
from tests.support.world import Caller, eventually

ROOT = project_root()
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("clients/*/README.md")])
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
RELEASE_0_1 = "471844c"
CONFIG = "layers/shared/hookferry.toml"


def samples(text):
    """(language, code) of each block, but for those marked as needing AWS."""
    blocks = FENCED.findall(text)
    return [(language, code) for language, code in blocks if not code.startswith("# Needs AWS")]


def as_it_is(path):
    return (ROOT / path).read_text("utf-8")


def as_in_0_1(path):
    command = [need("git"), "show", f"{RELEASE_0_1}:{path}"]
    shown = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    if shown.returncode:
        pytest.skip("the pages of 0.1 come from the git history, which this copy lacks")
    return with_new_imports(shown.stdout)


@dataclass
class Terminal:
    directory: Path
    environment: dict

    def run(self, command):
        run = subprocess.run(["bash", "-ec", command], capture_output=True, **self._options())
        assert run.returncode == 0, f"{command}\n{run.stdout}\n{run.stderr}"
        return run.stdout

    @contextmanager
    def in_background(self, command):
        """Yields its output."""
        arguments = ["bash", "-c", f"exec {command}"]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, **self._options()) as process:
            try:
                yield process.stdout
            finally:
                process.terminate()

    def _options(self):
        return {"cwd": self.directory, "env": self.environment, "text": True}


@pytest.fixture(params=[as_it_is, as_in_0_1])
def read(request):
    return request.param


@pytest.fixture
def checkout(read, tmp_path):
    """For the pages of 0.1, it has 0.1's config file after the changelog's upgrade step."""
    if read is as_it_is:
        return ROOT
    (tmp_path / CONFIG).parent.mkdir(parents=True)
    for name in (".venv", "Makefile"):
        (tmp_path / name).symlink_to(ROOT / name)
    for name in ("pyproject.toml", "requirements-dev.txt", "layers/shared/requirements.txt"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (1, 1))  # So old that make installs nothing.
    (tmp_path / CONFIG).write_text(upgraded(read(CONFIG)), "utf-8")
    return tmp_path


@pytest.fixture
def terminal(checkout):
    """A second terminal, in which the lines from `make dev` were pasted."""
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    terminal = Terminal(checkout, os.environ | {"PATH": path})
    with terminal.in_background("make dev ARGS='--port 0'") as output:
        while "HOOKFERRY_KEY" not in terminal.environment:
            line = output.readline()
            assert line, "make dev ended"
            terminal.environment |= re.findall(r"export (\w+)=(\S+)", line)
        yield terminal


def test_the_readme_leads_from_nothing_to_a_verified_delivery(terminal, read):
    (_, first), (_, start), (_, steps), *_ = samples(read("README.md"))
    # The local commands' tests run the first, and the other two are running.
    commands = [line.partition("#")[0].strip() for line in (first + start).splitlines()]
    assert commands == ["make demo", "make test", "make dev"]

    with socket.create_server(("127.0.0.1", 0)) as probe:
        steps = steps.replace("8080", str(probe.getsockname()[1]))
    activate, create, listen, publish, log = steps.splitlines()
    event_type, secret_form = {
        as_it_is: ("order.paid", r"whsec_\S+"),
        as_in_0_1: ("page.published", r"\b[0-9a-f]{32}\b"),
    }[read]
    secret = re.search(secret_form, terminal.run(f"{activate}; {create}"))[0]
    with terminal.in_background(listen.replace("SECRET", secret).removesuffix("&")) as heard:
        assert heard.readline().startswith("Listening")
        terminal.run(publish)
        assert heard.readline().endswith(" verified\n")
        eventually(lambda: "200" in terminal.run(log).partition(event_type)[2])
    if read is as_in_0_1:
        (kit,) = re.findall("`(hookferry webhook kit .*)`", read("README.md"))
        compile(terminal.run(kit), "receiver.py", "exec")


@pytest.mark.parametrize("read", [as_it_is])
@pytest.mark.parametrize("language", ["python", "node"])
def test_the_readme_leads_through_an_outage_to_its_catch_up(terminal, read, language, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        readme = read("README.md").replace("8080", str(probe.getsockname()[1]))
    _, _, first, outage, own_receiver, python, node = (code for _, code in samples(readme))
    activate, create, listen, *_ = first.splitlines()
    publisher = tmp_path / {"python": "publish.py", "node": "publish.mjs"}[language]
    publisher.write_text({"python": python, "node": node}[language])
    if language == "node":
        need("node")
        own_receiver = own_receiver.replace("python", "node").replace(".py", ".mjs")
    (list_deliveries,) = re.findall("`(hookferry delivery list .*?)`", readme)
    secret = re.search(r"whsec_\S+", terminal.run(f"{activate}; {create}"))[0]

    # `wait` stands for the moment that a reader takes.
    outage = outage.replace("kill %1", "kill %1; wait")
    terminal.run(f"{listen.replace('SECRET', secret)}\n{outage}")
    operator = Caller(*map(terminal.environment.get, ("HOOKFERRY_URL", "HOOKFERRY_KEY")))

    def count(state):
        return len(operator.all("/v1/workspaces/dev/webhooks/first/deliveries", state=state))

    eventually(lambda: count("retrying") >= 3, every=0.5)
    *prepare, start = own_receiver.replace("=SECRET", f"={secret}").splitlines()
    terminal.directory = terminal.run("\n".join([*prepare, "pwd"])).strip()
    with terminal.in_background(f"env {start.removesuffix('&')}"):
        eventually(lambda: count("succeeded") == 6, every=0.5)
        assert terminal.run(list_deliveries).count("succeeded") == 6
        terminal.run(f"{language} {publisher}")
        eventually(lambda: count("succeeded") == 7, every=0.5)


def test_the_integration_pages_samples_run_with_the_key_that_it_makes(terminal, read):
    need("curl")
    variables = terminal.environment
    operator = Caller(variables["HOOKFERRY_URL"], variables["HOOKFERRY_KEY"])
    (_, make_key), *rest = samples(read("docs/integrating.md"))

    variables["HOOKFERRY_KEY"] = re.search(r"hfk_\S+", terminal.run(make_key))[0]
    for language, code in rest:
        if language != "js":  # The clients' tests install Node's, and run that one.
            terminal.run(code if language == "sh" else f"python - <<'END'\n{code}END")

    published = [event["id"] for event in operator.all("/v1/workspaces/acme/events")]
    assert (
        published
        == {
            as_it_is: ["invoice-8-sent", "order-43-paid", "invoice-7-sent", "order-42-paid"],
            as_in_0_1: ["page-311-v1", "post-58", "page-310-v3"],
        }[read]
    )
    if read is as_it_is:  # The page sends its reader to the README for a webhook.
        (create,) = re.findall("^hookferry webhook create .*", read("README.md"), re.MULTILINE)
        assert "whsec_" in terminal.run(create.replace("-w dev", "-w acme"))


@pytest.mark.parametrize(
    "own",
    [
        "",
        'default_profile = "acme"\n[profiles.acme]\nextends = "lobsite"',
        'default_profile = "standard"\nallowed_profiles = ["standard"]',
        'default_plan = "team"\nupgrade_enables = "plan"\n[plans.team]\nmax_webhooks = 3',
        '[plans.creator_pro]\nmax_webhooks = 3\n[event_types."order.paid"]',
    ],
)
def test_the_upgrade_step_keeps_what_a_file_left_to_the_defaults_of_0_1(own):
    old = tomllib.loads(as_in_0_1("layers/shared/hookferry/core/builtin.toml"))
    old |= {"upgrade_enables": "all", "dashboard_only": True} | tomllib.loads(own)

    config = config_from(upgraded(own))

    for key in ("default_profile", "default_plan", "upgrade_enables", "dashboard_only"):
        assert getattr(config, key) == old[key]
    assert config.plans == msgspec.convert(old["plans"], dict[str, Plan])
    types = msgspec.convert(old["event_types"], dict[str, EventType])
    assert list(config.catalogue("acme")) == [*types, *old["test_types"]]
    assert {name: config.event_types[name] for name in types} == types


def test_the_configuration_pages_samples_are_valid():
    texts = [code for _, code in samples(as_it_is("docs/configuration.md"))]

    assert [config_from(text).default_plan for text in texts] == ["team", "creator_pro", "default"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_link_is_broken(page):
    links = re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))

    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
