"""Plays a load on the simulated stack, and gives its bill for a million deliveries."""

import base64
import gc
import json
import random
from collections import Counter
from contextlib import contextmanager
from functools import cache

from hookferry.platform.clock import DAY, MINUTE, SECOND
from hookferry.platform.grouping import chunks
from tests.benchmarks.bills import pollers, traffic
from tests.benchmarks.bills.meter import Meter
from tests.benchmarks.bills.traffic import Load, Spread
from tests.simulation.loop import Loop
from tests.simulation.receivers import HANGS, ORIGIN, Model
from tests.simulation.stack import OPERATOR_KEY, Stack

_ANSWER_HEADERS = {
    "Content-Type": "application/json; charset=utf-8",
    "Date": "Mon, 04 Jan 2027 12:00:00 GMT",
    "X-Request-Id": "0f8fad5b-d9cb-469f-a165-70867728950e",
    "Cache-Control": "no-store",
}
_USUAL_WEBHOOK_EVENTS_A_SECOND = Load().events_a_second / Load().workspaces


@cache
def to_live_receivers(load, seed):
    with _Stage.open(load, seed) as stage:
        stage.publish(load.events // 4)
        stage.settle()
        stage.meter.reset()
        deliveries = stage.publish(load.events)
        stage.settle()
        return _per_million(stage.meter.bill(), deliveries)


@cache
def extra_for_dead_receivers(seed):
    """Beyond what the same deliveries cost when they succeed at once.

    A webhook of a usual month's average volume dies, and is followed until it has been disabled
    and all that waited for it has ended. One answers 503, and one hangs. Larger events would
    give less, because most are never sent.
    """
    load = traffic.one_webhook(
        1024,
        way="single calls",
        answer_ms=Spread.always(1),
        events_a_second=_USUAL_WEBHOOK_EVENTS_A_SECOND,
        events=400,
        keeps_connections=False,
    )
    extra = Counter()
    for receiver in (Model(50, answer=503), Model(HANGS)):
        extra.update({line: usd / 2 for line, usd in _last_days(load, seed, receiver).items()})
    extra.subtract(to_live_receivers(load, seed))
    return extra


@cache
def for_a_change(seed):
    """USD for one change to a webhook, with its audit entry."""
    with _Stage.open(traffic.one_webhook(0), seed) as stage:
        stage.meter.reset()
        path = f"{_path(0)}/webhooks/hook-0"
        stage.loop.start(stage.call, stage.owners[0], "PATCH", path, {"name": "Renamed"})
        stage.loop.sleep(MINUTE)
        return stage.meter.bill().total()


def _last_days(load, seed, receiver):
    with _Stage.open(load, seed) as stage:
        stage.receiver = receiver
        stage.meter.reset()
        deliveries = 0
        while stage.call(OPERATOR_KEY, "GET", f"{_path(0)}/webhooks/hook-0")["enabled"]:
            deliveries += stage.publish(200)
            receiver.visits.clear()
        stage.loop.sleep(DAY)
        return _per_million(stage.meter.bill(), deliveries)


def _per_million(bill, deliveries):
    return Counter({line: usd * 1e6 / deliveries for line, usd in bill.items()})


def _path(rank):
    return f"/v1/workspaces/customer-{rank}"


class _Stage:
    def __init__(self, load, seed):
        self._load, self._chance, self.loop = load, random.Random(seed), Loop()
        self.stack = Stack(self.loop, self._chance, pollers.Prompt(self._chance), lambda _: self)
        self.meter = Meter(self.stack, load)
        self._webhooks = traffic.webhooks_of(load)
        self._answer_times = traffic.answer_times(load, load.events, self._chance)
        self.receiver = Model(lambda _: next(self._answer_times), answer=self._answer)
        self._accepted = self._requests = 0
        self._delivered = set()

    @classmethod
    @contextmanager
    def open(cls, load, seed):
        stage = cls(load, seed)
        gc.collect()
        gc.disable()  # A pass over the models' rows would be charged to some invocation.
        with stage.stack.installed(config="") as patch, stage.meter.installed(patch):
            patch.setattr(stage.stack.strict_aws, "check", lambda *_: None)
            pollers.keep_batching_windows(stage.stack, patch)
            if load.messages_come_alone:
                pollers.hand_messages_over_alone(stage.stack, patch)
            stage._key = stage.call(OPERATOR_KEY, "POST", "/v1/keys", {"scopes": ["publish"]})[
                "token"
            ]
            stage.owners = [stage._add_workspace(*one) for one in enumerate(stage._webhooks)]
            stage.stack.run_scheduler()  # Its first run goes through all workspaces, once.
            stage.loop.start(stage._keep_schedule)
            yield stage
            stage.loop.raise_failures()
            assert not stage.stack.surprises, stage.stack.surprises[0]
        gc.enable()

    def call(self, token, method, path, body=None):
        status, answer = self.stack.call(token, method, path, body)
        assert status < 300, (answer, *self.stack.surprises[:1])
        return answer

    def publish(self, count):
        """Events happen at random moments. Returns how many deliveries they gave."""
        load, before = self._load, self._accepted
        send, at_once = {
            "batches": (self._call_with_batch, load.events_a_batch),
            "single calls": (self._call_with_one, 1),
            "intake queue": (self._queue, load.events_a_send),
        }[load.way]
        for group in chunks(list(traffic.events(load, count, self._chance)), at_once):
            self.loop.sleep(
                sum(self._chance.expovariate(load.events_a_second) for _ in group) * SECOND
            )
            self.loop.start(send, *group)
        self.loop.sleep(10 * SECOND)
        self.loop.raise_failures()
        return self._accepted - before

    def settle(self):
        self.loop.sleep(10 * MINUTE)
        assert len(self._delivered) == self._accepted, (len(self._delivered), self._accepted)
        self.receiver.visits.clear()

    def admit(self, *request):
        """As every webhook's receiver."""
        visit = self.receiver.admit(*request)
        self.meter.posted(visit)
        if visit.status == 200:
            self._delivered.add((visit.arrival.path, visit.arrival.headers["webhook-id"]))
        return visit

    def _answer(self, _visit):
        self._requests += 1
        fails = self._load.fail_once and self._requests % round(1 / self._load.fail_once) == 0
        cookie = base64.b64encode(self._chance.randbytes(self._load.cookie_bytes * 3 // 4)).decode()
        headers = _ANSWER_HEADERS | ({"Set-Cookie": cookie} if cookie else {})
        return (500, b"Error") if fails else (200, b'{"received":true}', headers)

    def _add_workspace(self, rank, webhooks):
        self.call(OPERATOR_KEY, "PUT", _path(rank), {})
        owner = {"user_id": "user", "role": "owner"}
        token = self.call(OPERATOR_KEY, "POST", f"{_path(rank)}/sessions", owner)["token"]
        for number in range(webhooks):
            url = f"{ORIGIN}/integrations/webhooks/{rank}/{number}"
            webhook = {"id": f"hook-{number}", "url": url, "events": ["*"]}
            self.call(token, "POST", f"{_path(rank)}/webhooks", webhook)
        return token

    def _call_with_batch(self, *group):
        events = [event | {"workspace": f"customer-{rank}"} for rank, event in group]
        results = self.call(self._key, "POST", "/v1/events/batch", {"events": events})["results"]
        assert {result["status"] for result in results} == {202}, results
        self._accepted += sum(self._webhooks[rank] for rank, _ in group)

    def _call_with_one(self, one):
        rank, event = one
        answer = self.call(self._key, "POST", f"{_path(rank)}/events", event)
        self._accepted += len(answer["deliveries"])

    def _queue(self, *group):
        bodies = [json.dumps(event | {"workspace": f"customer-{rank}"}) for rank, event in group]
        self.meter.queued_by_backend(bodies)
        for body in bodies:
            self.stack.queues._add("IntakeQueue", body, delay=0)
        self._accepted += sum(self._webhooks[rank] for rank, _ in group)

    def _keep_schedule(self):
        """A run that finds nothing is part of the idle bill."""
        while True:
            self.loop.sleep(MINUTE)
            due_at = self.stack.table.earliest_due
            if due_at is not None and due_at <= self.loop.now + 3 * MINUTE:
                self.loop.start(self.stack.run_scheduler)
