"""Lambda's queue poller: receive a batch, invoke, and delete what did not fail."""

from typing import Any

import boto3

from hookferry_cli.local.drivers import Driver, FunctionError
from hookferry_cli.local.template import Function, QueueTrigger, Template


class Poller:
    def __init__(
        self, template: Template, function: Function, trigger: QueueTrigger, driver: Driver
    ) -> None:
        self.trigger = trigger
        self._function = function
        self._driver = driver
        self._url = template.values[trigger.queue]
        self._arn = template.values[f"{trigger.queue}.Arn"]
        self._sqs = boto3.client("sqs")

    def poll(self) -> bool:
        """Handle one batch. Returns whether there was one."""
        messages = self.receive()
        if messages:
            self.handle(messages)
        return bool(messages)

    def receive(self) -> list[dict[str, Any]]:
        answer = self._sqs.receive_message(
            QueueUrl=self._url,
            MaxNumberOfMessages=self.trigger.batch_size,
            MessageSystemAttributeNames=["All"],
        )
        messages: list[dict[str, Any]] = answer.get("Messages", [])
        return messages

    def handle(self, messages: list[dict[str, Any]]) -> None:
        """What fails stays hidden until its visibility timeout ends, and then comes again."""
        event = {"Records": [self._record(message) for message in messages]}
        try:
            result = self._driver.invoke(self._function, event)
        except FunctionError:
            return
        failed = {item["itemIdentifier"] for item in (result or {}).get("batchItemFailures", [])}
        handled = [
            {"Id": message["MessageId"], "ReceiptHandle": message["ReceiptHandle"]}
            for message in messages
            if message["MessageId"] not in failed
        ]
        if handled:
            self._sqs.delete_message_batch(QueueUrl=self._url, Entries=handled)

    def _record(self, message: dict[str, Any]) -> dict[str, Any]:
        return {
            "messageId": message["MessageId"],
            "receiptHandle": message["ReceiptHandle"],
            "body": message["Body"],
            "attributes": message["Attributes"],
            "eventSource": "aws:sqs",
            "eventSourceARN": self._arn,
        }
