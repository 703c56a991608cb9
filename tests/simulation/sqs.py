"""The template's queues and Lambda's pollers. They repeat, hold back and reorder messages."""

import itertools
import json
from collections import Counter, deque
from dataclasses import dataclass

from hookferry.platform.clock import MINUTE, SECOND
from hookferry.platform.intake_queue import REASON
from hookferry_cli.local.drivers import FunctionError


@dataclass(eq=False)
class _Message:
    id: str
    body: str
    receives: int = 0


class Queues:
    def __init__(self, template, loop, chance, timing, faults, runtime):
        self._loop, self._chance, self._faults, self._runtime = loop, chance, faults, runtime
        self._properties = template.resources("AWS::SQS::Queue")
        self._triggers = {t.queue: (f, t) for f in template.functions.values() for t in f.queues}
        self._timing = timing
        self._visible = {queue: deque() for queue in self._triggers}
        self._workers = Counter()
        self._ids = itertools.count()
        self.dead_letters = []
        self.refusals = []
        """The id of each event whose message intake refused for good, and why."""

    def send_message_batch(self, request):
        queue, failed = request["QueueUrl"].rpartition("/")[2], []
        for entry in request["Entries"]:
            if self._faults.strikes("failed entry", weight=2):
                failed.append({"Id": entry["Id"], "Code": "InternalError", "SenderFault": False})
                continue
            delay = entry["DelaySeconds"] * SECOND
            if self._faults.strikes("message held back"):
                delay += self._a_while()
            self._add(queue, entry["MessageBody"], delay)
            if self._faults.strikes("message repeated", weight=2):
                self._add(queue, entry["MessageBody"], delay + self._a_while())
        return {"Failed": failed}

    def send_message(self, request):
        """Only intake calls this, for its dead-letter queue."""
        reason = request["MessageAttributes"][REASON]["StringValue"]
        self.refusals.append((json.loads(request["MessageBody"])["id"], reason))
        return {}

    def get_queue_attributes(self, request):
        """Only for a dead-letter queue."""
        count = sum(
            self._properties[queue]["RedrivePolicy"]["deadLetterTargetArn"]["Fn::GetAtt"]
            == request["QueueUrl"].rpartition("/")[2] + ".Arn"
            for queue, _ in self.dead_letters
        )
        return {"Attributes": {"ApproximateNumberOfMessages": str(count)}}

    def send_event(self, event):
        """As the operator's backend does."""
        for _ in range(1 + self._faults.strikes("message repeated", weight=2)):
            self._add("IntakeQueue", json.dumps(event), self._a_while())

    def redrive(self):
        while self.dead_letters:
            self._add(*self.dead_letters.pop(), delay=0)

    def _a_while(self):
        return self._chance.randrange(self._chance.choice([200, 3 * SECOND, 10 * MINUTE]))

    def _add(self, queue, body, delay):
        self._show(queue, _Message(str(next(self._ids)), body), delay)

    def _show(self, queue, message, delay):
        self._loop.start(self._arrive, queue, message, delay=delay)

    def _arrive(self, queue, message):
        """A free worker takes what is visible, up to a batch, and goes on until nothing is."""
        _, trigger = self._triggers[queue]
        self._visible[queue].append(message)
        self._loop.sleep(self._timing.poll())
        if self._workers[queue] < trigger.max_concurrency:
            self._workers[queue] += 1
            while batch := self._take(self._visible[queue], trigger.batch_size):
                self._handle(queue, batch)
                self._loop.sleep(self._timing.poll())
            self._workers[queue] -= 1

    def _take(self, visible, most):
        batch = []
        while visible and len(batch) < most:
            position = self._timing.next_message(len(visible))
            batch.append(visible[position])
            del visible[position]
        return batch

    def _handle(self, queue, batch):
        function, _ = self._triggers[queue]
        properties = self._properties[queue]
        hidden_until = self._loop.now + properties["VisibilityTimeout"] * SECOND
        for message in batch:
            message.receives += 1
        for message in self._unhandled(function, queue, batch):
            if message.receives < properties["RedrivePolicy"]["maxReceiveCount"]:
                self._show(queue, message, hidden_until - self._loop.now)
            else:
                self.dead_letters.append((queue, message.body))

    def _unhandled(self, function, queue, batch):
        records = [
            {"messageId": m.id, "body": m.body, "eventSourceARN": f":{queue}"} for m in batch
        ]
        try:
            result = self._runtime.invoke(function, {"Records": records})
        except FunctionError:
            return batch
        failed = {failure["itemIdentifier"] for failure in result["batchItemFailures"]}
        return [m for m in batch if m.id in failed or self._faults.strikes("message not deleted")]
