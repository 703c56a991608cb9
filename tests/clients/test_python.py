"""The Python client against a server that misbehaves."""

import json
import pickle
import socket
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from werkzeug import Response

from hookferry_client import (
    BadIdError,
    Client,
    JsonText,
    RefusedError,
    UnavailableError,
    WrongUrlError,
    made_ids,
)
from hookferry_client.json_text import members


@pytest.fixture
def scripted(serve, monkeypatch):
    """A client whose server gives these answers in turn, and the calls that it got."""
    monkeypatch.setattr("hookferry_client.transport.pause_after", lambda *_: 0)

    def start(*answers, tries=2):
        calls = []

        def answer(request):
            request.get_data()
            calls.append(request)
            status, body = answers[len(calls) - 1]
            return Response(json.dumps(body), status)

        return Client(serve(answer), "key", tries=tries), calls

    return start


DOWN = 503, None


def results(*statuses):
    return 200, {"results": [{"status": status} for status in statuses]}


def ids_in(call):
    return [event["id"] for event in call.json["events"]]


def test_no_call_that_could_act_twice_is_repeated_unless_it_was_throttled(scripted):
    client, calls = scripted(DOWN, DOWN, DOWN, (429, None), DOWN)
    for call in (
        lambda: client.create_key(scopes=["read"]),
        lambda: client.redeliver("acme", "first", "one"),
        lambda: client.delete_webhook("acme", "first"),
        lambda: client.test_webhook("acme", "first"),
    ):
        with pytest.raises(UnavailableError):
            call()

    assert [call.path.split("/")[-1] for call in calls] == [
        "keys",
        "redeliver",
        "first",
        "test",
        "test",
    ]


def test_a_refusal_keeps_its_key_and_admits_the_earlier_try_even_when_pickled(scripted):
    client, calls = scripted(
        DOWN, (422, {"code": "invalid", "detail": "No.", "errors": [{"a": 1}]})
    )
    with pytest.raises(RefusedError) as refusal:
        client.rotate_secret("acme", "first")

    error = pickle.loads(pickle.dumps(refusal.value))
    assert (str(error), error.status, error.errors, error.was_repeat) == (
        "No.",
        422,
        [{"a": 1}],
        True,
    )
    assert [call.headers["Idempotency-Key"] for call in calls] == [error.idempotency_key] * 2


def test_a_refusal_after_a_throttled_try_is_no_repeat(scripted):
    client, _ = scripted((429, None), (404, {"code": "not_found", "detail": "No."}))
    with pytest.raises(RefusedError) as refusal:
        client.rotate_secret("acme", "first")

    assert not refusal.value.was_repeat


def test_the_callers_objects_keep_their_ids_until_the_outcome_is_known(scripted):
    client, calls = scripted(
        results(202, 503, 422), results(202), results(202, 202, 202), results(202), tries=1
    )
    same = {"data": 1}
    events = [same, same, {"data": 2}]

    client.publish_batch(events)
    client.publish_batch([same])
    events[2]["data"] = 3
    client.publish_batch(events)
    client.publish_batch([same])

    first, failed_one, whole, later = map(ids_in, calls)
    assert (failed_one, whole[0]) == ([first[1]], first[0])
    assert len({*first, *whole[1:], *later}) == 6
    assert same == {"data": 1}


def test_an_id_is_forgotten_once_the_errors_events_have_gone_through(scripted):
    client, calls = scripted(DOWN, results(202), results(202), tries=1)
    events = [{"data": 1}]
    with pytest.raises(UnavailableError) as failure:
        client.publish_batch(events)

    client.publish_batch(failure.value.events)
    client.publish_batch(events)

    first, second, third = map(ids_in, calls)
    assert first == second != third


def test_only_the_newest_ids_are_kept(scripted, monkeypatch):
    monkeypatch.setattr(made_ids, "_MOST_BYTES", 15_000)
    client, calls = scripted(*[results(503, 503)] * 2, tries=1)
    events = [{"data": "x" * 10_000}, {"data": "y" * 10_000}]

    client.publish_batch(events)
    client.publish_batch(events)

    assert [old == new for old, new in zip(*map(ids_in, calls), strict=True)] == [False, True]


def test_a_list_is_read_past_an_empty_page_and_no_further_than_asked(scripted):
    pages = [{"items": [], "next_cursor": "a+b"}, {"items": [1], "next_cursor": "c"}]
    client, calls = scripted(*((200, page) for page in pages))

    assert next(iter(client.list_events("acme", type="a/b"))) == 1
    assert [dict(call.args) for call in calls] == [
        {"type": "a/b"},
        {"type": "a/b", "cursor": "a+b"},
    ]


def test_nothing_is_sent_that_would_name_another_object(scripted):
    client, calls = scripted()
    for bad in ("..", "a/b", "", "a\n", None, 7):
        with pytest.raises(BadIdError):
            client.delete_webhook("acme", bad)
    with pytest.raises(BadIdError, match="user_id is None"):
        client.revoke_sessions("acme", user_id=None)
    with pytest.raises(TypeError, match="takes `event_id`"):
        client.publish("acme", "a.b", 1, id="one")

    assert calls == []


@pytest.mark.parametrize(
    "url",
    [
        "localhost:3000",
        "http://127.0.0.1.example",
        "http://127.0.0.1@api.example",
        "https://me:pw@api.example",
        "https://api.example?a",
        "https://api.example\u200b",
    ],
)
def test_an_unusable_url_is_refused_at_once(url):
    with pytest.raises(WrongUrlError, match="must start with https://"):
        Client(url, "key")


def messages(*ids):
    return 200, {"items": [{"id": one} for one in ids]}


ACKNOWLEDGED = 200, {}


def acknowledged_in(calls):
    return [call.json["ids"] for call in calls if call.method == "POST"]


def test_polling_backs_off_and_outlasts_an_outage_until_it_is_refused(
    scripted, monkeypatch, caplog
):
    monkeypatch.setattr("random.uniform", max)
    revoked = 401, {"code": "unauthorized", "detail": "No."}
    idle = [messages(), DOWN, messages(), messages()]
    client, calls = scripted(*idle, messages("a"), DOWN, ACKNOWLEDGED, revoked, tries=1)
    stop, pauses, handled = threading.Event(), [], []
    stop.wait = pauses.append

    with pytest.raises(RefusedError):
        client.poll("acme", "inbox", handled.append, stop=stop, longest_pause=2)

    assert pauses == [0.4, 0.8, 1.6, 2, 0.4]
    assert (handled, acknowledged_in(calls)) == ([{"id": "a"}], [["a"], ["a"]])
    assert caplog.text.count("Polling goes on") == 2


def test_a_slow_handler_gets_no_message_whose_signature_has_grown_old(scripted, monkeypatch):
    client, calls = scripted(messages("a", "b"), ACKNOWLEDGED, messages("b"), ACKNOWLEDGED)
    stop, handled = threading.Event(), []
    monkeypatch.setattr("hookferry_client.polling.monotonic", lambda: 60 * len(handled))

    def handle(message):
        handled.append(message["id"])
        if message["id"] == "b":
            stop.set()

    client.poll("acme", "inbox", handle, stop=stop)

    assert (handled, acknowledged_in(calls)) == (["a", "b"], [["a"], ["b"]])


def test_ctrl_c_in_the_handler_acknowledges_the_rest_and_is_not_hidden(scripted, caplog):
    client, calls = scripted(messages("a", "b", "c"), DOWN, tries=1)

    def handle(message):
        if message["id"] == "b":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        client.poll("acme", "inbox", handle)

    assert acknowledged_in(calls) == [["a"]]
    assert "may come again" in caplog.text


def test_an_async_handler_gets_nothing_acknowledged(scripted):
    client, calls = scripted(messages("a"))

    async def handle(_):
        pass

    with pytest.raises(TypeError, match="cannot be async"):
        client.poll("acme", "inbox", lambda message: handle(message))

    assert acknowledged_in(calls) == []


TEXT = st.text('a "\\{}[],:\n春')
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(st.dictionaries(TEXT, VALUES, max_size=3))
def test_members_keep_their_tokens(value):
    found = members(json.dumps(value, indent="\t"))

    assert {name: text.compact.decode() for name, text in found.items()} == {
        name: json.dumps(item, separators=(",", ":")) for name, item in value.items()
    }


@pytest.mark.parametrize("text", ["NaN", "[-Infinity]", "1 2", '"\n"', "01", "[" * 65 + "]" * 65])
def test_what_the_api_would_not_take_is_no_json_text(text):
    with pytest.raises(ValueError, match=r"not valid JSON|nested more than 64"):
        JsonText(text)


def test_a_lost_connection_is_not_blamed_on_what_the_caller_is_handling(serve):
    def hang_up(request):
        request.environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
        return Response()

    client = Client(serve(hang_up), "key", tries=1)

    try:
        raise ValueError("card 4242 was declined")
    except ValueError:
        with pytest.raises(UnavailableError, match="closed connection"):
            client.publish("acme", "payment.failed", {})
