"""Works through a JSON Lines file: one object a line, a bad line reported and the rest going on."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from hookferry_cli.json_text import JsonText, members
from hookferry_cli.output import Output, print_json, progress_bar
from hookferry_cli.terminal import CommandError, tell

_BLANK = " \t\r\n\ufeff\u3000\xa0"


class Line(NamedTuple):
    number: int
    size: int
    fields: dict[str, JsonText]


class LinesJob:
    def __init__(self, file: BinaryIO, out: Output, show: Callable[[int], None]) -> None:
        self._file = file
        self._out = out
        self._show = show
        self.counts: Counter[str] = Counter()

    def lines(self) -> Iterator[Line]:
        position = 0
        for number, text in enumerate(self._file, start=1):
            self._show(position := position + len(text))
            if not text.decode(errors="replace").strip(_BLANK):
                continue
            try:
                fields = members(text)
            except ValueError as error:
                self.refused(number, f"{error}. Each line must be one JSON object, in UTF-8.")
            else:
                yield Line(number, len(text), fields)

    def accepted(self, number: int, *, is_new: bool, **result: Any) -> None:
        self._record(number, "new" if is_new else "existing", **result)

    def refused(self, number: int, cause: str) -> None:
        tell(f"line {number}: {cause}")
        self._record(number, "refused", error=cause)

    def summary(self) -> str:
        return "{new:,} new, {existing:,} already there, {refused:,} refused.".format_map(
            self.counts
        )

    def _record(self, number: int, outcome: str, **result: Any) -> None:
        self.counts[outcome] += 1
        if self._out.as_json:
            print_json({"line": number, "outcome": outcome, **result})


@contextmanager
def working_through(path: Path, label: str, out: Output) -> Iterator[LinesJob]:
    """`-` is standard input. Ends with a summary, which is an error if a line was refused."""
    with (
        nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file,
        progress_bar(label) as show,
    ):
        size = os.fstat(file.fileno()).st_size or None
        job = LinesJob(file, out, lambda position: show(position, size))
        try:
            yield job
        except BaseException as error:
            if job.counts:
                error.add_note(f"So far: {job.summary()} Lines with an id are safe to run again.")
            raise
    if job.counts["refused"]:
        raise CommandError(job.summary())
    tell(job.summary())
