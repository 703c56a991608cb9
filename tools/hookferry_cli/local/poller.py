"""Lambda's queue poller: receive a batch, invoke, and delete what did not fail."""

from typing import Any

import boto3

from hookferry.platform.grouping import chunks
from hookferry_cli.local.cloud import Moto
from hookferry_cli.local.drivers import Driver, FunctionError
from hookferry_cli.local.template import Function, QueueTrigger, Template

_MESSAGES_PER_CALL = 10
_BATCH_BYTES = 6 * 1024 * 1024


class QueuePoller:
    def __init__(
        self,
        moto: Moto,
        template: Template,
        function: Function,
        trigger: QueueTrigger,
        driver: Driver,
    ) -> None:
        self.trigger = trigger
        self._moto = moto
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
        if not self._moto.has_messages(self.trigger.queue):
            return []
        messages: list[dict[str, Any]] = []
        while room := min(self.trigger.batch_size - len(messages), _MESSAGES_PER_CALL):
            answer = self._sqs.receive_message(
                QueueUrl=self._url,
                MaxNumberOfMessages=room,
                MessageSystemAttributeNames=["All"],
                MessageAttributeNames=["All"],
            )
            messages += answer.get("Messages", [])
            is_heavy = sum(len(message["Body"]) for message in messages) > _BATCH_BYTES
            if len(answer.get("Messages", [])) < room or is_heavy:
                break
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
        for entries in chunks(handled, _MESSAGES_PER_CALL):
            self._sqs.delete_message_batch(QueueUrl=self._url, Entries=entries)

    def _record(self, message: dict[str, Any]) -> dict[str, Any]:
        return {
            "messageId": message["MessageId"],
            "receiptHandle": message["ReceiptHandle"],
            "body": message["Body"],
            "attributes": message["Attributes"],
            "messageAttributes": {
                name: {"dataType": one["DataType"], "stringValue": one.get("StringValue")}
                for name, one in message.get("MessageAttributes", {}).items()
            },
            "eventSource": "aws:sqs",
            "eventSourceARN": self._arn,
        }
