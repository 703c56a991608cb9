"""A workspace with one webhook, seen only from outside: by its publisher and its receiver."""

import math
import random
import re
from collections import Counter, defaultdict

from hookferry.platform.clock import SECOND
from hookferry.platform.grouping import chunks
from tests.support.billing import varied_json

_FILLING = varied_json(950, random.Random(1))
"""With its number, an event's data is just under 1 KB."""
_BATCH = 100


def number_of(visit):
    """Which of a customer's events a request carries, in any format."""
    return int(re.search(rb'"number": ?(\d+)', visit.arrival.body)[1])


class Customer:
    def __init__(self, stage, name, receiver, **webhook):
        self._stage, self._name, self.receiver = stage, name, receiver
        self._path = f"/v1/workspaces/{name}"
        stage.call("PUT", self._path, {})
        body = {"id": "hook", "url": stage.serve(receiver), "events": ["*"], **webhook}
        session = stage.call("POST", f"{self._path}/sessions", {"user_id": "user", "role": "owner"})
        stage.call("POST", f"{self._path}/webhooks", body, session["token"])
        self.published_at = []
        """When the call for each event began, by the event's number."""
        self._visits, self._delivered_at, self._seen = defaultdict(list), {}, 0

    def publish(self, count, fields=lambda _number: {}):
        """In batches, one call after the other."""
        for batch in chunks(range(count), _BATCH):
            events = [self._event(fields) | {"workspace": self._name} for _ in batch]
            results = self._stage.call("POST", "/v1/events/batch", {"events": events})["results"]
            refused = [result for result in results if result["status"] != 202]
            assert not refused, refused[0]

    def publish_steadily(self, count, every):
        """By single calls. Returns after the last one's interval."""
        stage, start = self._stage, self._stage.now()
        for sent in range(1, count + 1):
            stage.start(stage.call, "POST", f"{self._path}/events", self._event())
            stage.sleep(start + sent * every - stage.now())

    def wait(self, at_most, numbers=None, every=SECOND):
        """Until the events are delivered. Returns when the last was, or infinity."""
        stage, deadline = self._stage, self._stage.now() + at_most
        missing = list(numbers or range(len(self.published_at)))
        wanted = missing.copy()
        while missing and stage.now() < deadline:
            stage.sleep(every)
            while missing and self.delivered_at(missing[-1]) < math.inf:
                missing.pop()
        return max(map(self.delivered_at, wanted))

    def delivered_at(self, number):
        """When the sender first got a 200 for the event, or infinity if it has not yet."""
        self._catch_up()
        at = self._delivered_at.get(number, math.inf)
        return at if at <= self._stage.now() else math.inf

    def visits(self, number):
        self._catch_up()
        return self._visits[number]

    def timed_out(self):
        """How many events had a request that the sender gave up on, or will."""
        return len({number_of(visit) for visit in self.receiver.visits if visit.timed_out})

    def processed_again(self):
        """How many events the receiver has worked on more than once, or has in its line to."""
        return sum(len(self.visits(number)) > 1 for number in range(len(self.published_at)))

    def not_shown_as_succeeded(self):
        self._stage.sleep(2 * SECOND)  # For the last outcomes to be recorded.
        return len(self.published_at) - self.states()["succeeded"]

    def states(self):
        """How many deliveries the API shows in each."""
        first_page = f"{self._path}/webhooks/hook/deliveries?limit=200"
        states, path = Counter(), first_page
        while path:
            page = self._stage.call("GET", path)
            states.update(delivery["state"] for delivery in page["items"])
            path = page["next_cursor"] and f"{first_page}&cursor={page['next_cursor']}"
        return states

    def _event(self, fields=lambda _number: {}):
        number = len(self.published_at)
        self.published_at.append(self._stage.now())
        return {"type": "page.published", "data": {"number": number, **_FILLING}, **fields(number)}

    def _catch_up(self):
        for visit in self.receiver.visits[self._seen :]:
            self._seen += 1
            number = number_of(visit)
            self._visits[number].append(visit)
            if visit.status == 200:
                self._delivered_at.setdefault(number, visit.done_at)
