"""The manual's commands and samples work, and its links lead somewhere."""

import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from hookferry_cli.project import project_root
from tests.support.programs import need
from tests.support.world import Caller, eventually

ROOT = project_root()
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


def samples(page):
    """(language, code) of each block, but for those marked as needing AWS."""
    blocks = FENCED.findall((ROOT / page).read_text("utf-8"))
    return [(language, code) for language, code in blocks if not code.startswith("# Needs AWS")]


def shell(command, environment):
    run = subprocess.run(
        ["bash", "-ec", command], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, f"{command}\n{run.stdout}\n{run.stderr}"
    return run.stdout


@contextmanager
def in_background(command, environment):
    """Yields its output."""
    options = {"cwd": ROOT, "env": environment, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["bash", "-c", f"exec {command}"], **options) as process:
        try:
            yield process.stdout
        finally:
            process.terminate()


@pytest.fixture
def terminal():
    """The environment of a second terminal, in which the lines from `make dev` were pasted."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    with in_background("make dev ARGS='--port 0'", environment) as output:
        while "HOOKFERRY_KEY" not in environment:
            line = output.readline()
            assert line, "make dev ended"
            environment |= re.findall(r"export (\w+)=(\S+)", line)
        yield environment


def test_the_readme_leads_from_nothing_to_a_verified_delivery(terminal):
    (_, first), (_, start), (_, steps) = samples("README.md")
    demo, test = first.splitlines()
    assert (test, start) == ("make test", "make dev\n")  # The one is running, as is the other.
    assert "Signature verified" in shell(demo, terminal)

    with socket.create_server(("127.0.0.1", 0)) as probe:
        steps = steps.replace("8080", str(probe.getsockname()[1]))
    activate, create, listen, publish, log = steps.splitlines()
    secret = re.search(r"\b[0-9a-f]{32}\b", shell(f"{activate}; {create}", terminal))[0]
    with in_background(listen.replace("SECRET", secret).removesuffix("&"), terminal) as heard:
        assert heard.readline().startswith("Listening")
        shell(publish, terminal)
        assert heard.readline().endswith(" verified\n")
        eventually(lambda: "200" in shell(log, terminal).partition("page.published")[2])
    (kit,) = re.findall("`(hookferry webhook kit .*)`", (ROOT / "README.md").read_text("utf-8"))
    compile(shell(kit, terminal), "receiver.py", "exec")


def test_the_integration_pages_samples_run_with_the_key_that_it_makes(terminal):
    need("curl")
    operator = Caller(terminal["HOOKFERRY_URL"], terminal["HOOKFERRY_KEY"])
    (_, make_key), *rest = samples("docs/integrating.md")

    terminal["HOOKFERRY_KEY"] = re.search(r"hfk_\S+", shell(make_key, terminal))[0]
    for language, code in rest:
        shell(code if language == "sh" else f"python - <<'END'\n{code}END", terminal)

    published = [event["id"] for event in operator.all("/v1/workspaces/acme/events")]
    assert published == ["page-311-v1", "post-58", "page-310-v3"]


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
