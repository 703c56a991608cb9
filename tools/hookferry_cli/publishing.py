"""Publishes the events of a JSON Lines file, in batches."""

from collections.abc import Iterator

from hookferry_cli.json_lines import Line, LinesJob
from hookferry_cli.remote import Remote

_BATCH_EVENTS = 100
# Below the API's 4 MiB, because a body can double when it is escaped into Lambda's 6 MB event.
_BATCH_BYTES = 2 * 1024 * 1024


def publish_lines(remote: Remote, job: LinesJob, workspace: str | None) -> None:
    default = remote.own_workspace if workspace is None else workspace
    defaults = {} if default is None else {"workspace": default}
    for batch in _batches(job):
        results = remote.client.publish_batch(defaults | line.fields for line in batch)
        for line, result in zip(batch, results, strict=True):
            if result["status"] == 202:
                job.accepted(line.number, is_new=not result["duplicate"], id=result["id"])
            else:
                job.refused(line.number, result["detail"])


def _batches(job: LinesJob) -> Iterator[list[Line]]:
    batch: list[Line] = []
    size = 0
    for line in job.lines():
        if line.size > _BATCH_BYTES:
            job.refused(line.number, f"{line.size:,} bytes is too large for one event")
            continue
        if len(batch) == _BATCH_EVENTS or size + line.size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(line)
        size += line.size
    if batch:
        yield batch
