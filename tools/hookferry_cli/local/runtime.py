"""Lambda's part inside a function's process: load the handler, then call it for each event.

Run as `python runtime.py CODE_DIR HANDLER`. Each line of input is an invocation, and each line of
output its result. It needs only the standard library, so it can also run a built function.
"""

import importlib
import json
import os
import sys
import time
import traceback
import uuid
from collections.abc import Callable
from typing import Any


class Context:
    def __init__(self, timeout: float) -> None:
        self.aws_request_id = str(uuid.uuid4())
        self._deadline = time.monotonic() + timeout

    def get_remaining_time_in_millis(self) -> int:
        return int((self._deadline - time.monotonic()) * 1000)


def load_handler(code_dir: str, handler: str) -> Callable[[Any, Context], Any]:
    if code_dir not in sys.path:
        sys.path.insert(0, code_dir)
    module, _, name = handler.rpartition(".")
    function: Callable[[Any, Context], Any] = getattr(importlib.import_module(module), name)
    return function


def main(code_dir: str, handler: str) -> None:
    # What the function prints is its log, so it joins standard error.
    results = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    # The command has awscrt and the layer does not. botocore would load it, and sign with it.
    sys.modules["awscrt"] = None  # type: ignore[assignment]
    for line in sys.stdin:
        invocation = json.loads(line)
        try:
            function = load_handler(code_dir, handler)
            context = Context(invocation["timeout"])
            outcome = {"result": function(invocation["event"], context)}
        except Exception as error:
            traceback.print_exc()
            outcome = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(outcome), file=results, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
