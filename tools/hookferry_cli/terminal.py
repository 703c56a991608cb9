"""What every command needs to talk to a person."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class CommandError(Exception):
    """Ends a command with one line on standard error."""


def printable(text: str) -> str:
    """Spell out control characters, so that someone else's text cannot drive the terminal."""
    return _CONTROLS.sub(lambda control: control[0].encode("unicode_escape").decode(), text)
