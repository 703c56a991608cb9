"""Pausing, pacing and order from the command."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from werkzeug import Response

from hookferry_cli.webhooks.status import in_words
from hookferry_client import Client
from tests.cli.conftest import json_lines


def flow_of(hook):
    return [hook[name] for name in ("rate_limit", "max_concurrency", "ordered")]


def test_a_pause_keeps_deliveries_until_resume(world, acme, in_acme, receiver):
    hook = acme.webhook(receiver)
    paused = in_acme.json("webhook", "pause", hook.id, "--for", "2h")
    left = datetime.fromisoformat(paused["paused_until"]) - datetime.now(UTC)
    assert round(left / timedelta(hours=1)) == 2
    acme.publish_many(3)
    world.drain()
    assert receiver.arrivals == []

    backlog = f"3 waiting since {hook.read()['backlog']['oldest_at']}: the webhook is paused"
    for shown in (in_acme("webhook", "list"), in_acme("webhook", "show", hook.id)):
        assert f"paused until {paused['paused_until']}" in shown
        assert backlog in shown

    assert in_acme.json("webhook", "resume", hook.id)["status"] == "active"
    world.drain()
    assert len(receiver.arrivals) == 3


def test_a_pause_outside_its_limits_changes_nothing(acme, in_acme, receiver):
    hook = acme.webhook(receiver)
    assert "14 days" in in_acme.error("webhook", "pause", hook.id, "--for", "15d")
    assert "until" in in_acme.error("webhook", "pause", hook.id, "--until", "2020-01-01T00:00Z")
    assert hook.read()["status"] == "active"


def test_a_count_that_is_a_lower_bound_says_so(acme, receiver):
    backlog = {"waiting": 1100, "oldest_at": "noon", "reason": "down"}
    words = in_words(acme.webhook(receiver).read() | {"backlog": backlog})
    assert words["backlog"] == "1,100 or more waiting since noon: the receiver seems to be down"


def test_limits_and_order_are_set_kept_and_taken_back(in_acme, receiver):
    create = ["webhook", "create", receiver.url, "-e", "*", "--id", "own"]
    assert flow_of(in_acme.json(*create, "--max-concurrency", 4, "--ordered")) == [None, 4, True]
    update = ["webhook", "update", "own"]
    assert flow_of(in_acme.json(*update, "--rate-limit", 2)) == [2, 4, True]
    taken_back = in_acme.json(*update, "--max-concurrency", 0, "--no-ordered")
    assert flow_of(taken_back) == [2, None, False]


def test_an_import_takes_limits_and_order(acme, in_acme, receiver):
    line = {"url": receiver.url, "events": ["*"], "max_concurrency": 3, "ordered": True}
    in_acme("webhook", "import", "-", stdin=json_lines([line]))
    assert list(map(flow_of, acme.webhooks())) == [[None, 3, True]]


def test_apply_keeps_limits_order_and_a_pause(acme, cli, receiver):
    site = 'site = "acme"\n[forms.order]\nwebhook = "{}"\n'
    cli("apply", cli.write("site.toml", site.format(receiver.url)))
    path = f"{acme.path}/webhooks/{acme.webhooks()[0]['id']}"
    acme.owner("PATCH", path, {"max_concurrency": 2, "ordered": True})
    acme.owner("POST", f"{path}/pause", {})
    cli("apply", cli.write("site.toml", site.format(f"{receiver.url}/moved")))
    (hook,) = acme.webhooks()
    assert hook["url"].endswith("/moved")
    assert (flow_of(hook), hook["status"]) == ([None, 2, True], "paused")


def test_only_the_key_of_a_failed_event_waits(world, acme, in_acme, receiver):
    acme.webhook(receiver, profile="standard", ordered=True)
    receiver.answer = lambda request: 400 if request.arrival.json["data"] == 0 else 200
    in_acme("publish", "a.b", "--data", 0, "--ordering-key", "x")
    client = Client(world.url, world.operator.token)
    client.publish("acme", "a.b", 1, ordering_key="x")
    client.publish("acme", "a.b", 2, ordering_key="y")
    in_acme("publish", "--file", "-", stdin='{"type": "a.b", "data": 3, "ordering_key": "x"}')
    world.drain()
    assert {request.json["data"] for request in receiver.arrivals} == {0, 2}


@pytest.mark.parametrize("key", ["x", None])
def test_no_line_overtakes_an_unconfirmed_one_of_its_key(offline, serve, key):
    calls = []

    def answer(request):
        calls.append([event["data"] for event in request.json["events"]])
        results = [
            {"id": event["id"], "duplicate": False, "detail": "Try again."}
            | {"status": 503 if event.get("ordering_key") == key and event["data"] < 100 else 202}
            for event in request.json["events"]
        ]
        return Response(json.dumps({"results": results}), mimetype="application/json")

    lines = [{"id": f"e{n}", "type": "a.b", "data": n, "ordering_key": "y"} for n in range(103)]
    for n in (98, 99, 100, 102):
        lines[n]["ordering_key"] = key
    lines[102]["workspace"] = "other"
    cli = offline.using(HOOKFERRY_URL=serve(answer), HOOKFERRY_KEY="key")
    result = cli.run("publish", "-w", "acme", "--file", cli.write("e.jsonl", json_lines(lines)))
    assert result.returncode == 1
    assert calls == [list(range(100)), *[[98, 99]] * 3, [101, 102]]
    assert "line 101: not sent, because it could overtake line 99" in result.stderr
