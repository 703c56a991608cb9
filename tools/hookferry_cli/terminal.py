"""What every command needs to talk to a person."""

import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class CommandError(Exception):
    """Ends a command with one line on standard error."""


def printable(text: str) -> str:
    """Spell out control characters, so that someone else's text cannot drive the terminal."""
    return CONTROLS.sub(lambda control: control[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    """Like `printable`, for text that must not pass for a row or a message of its own."""
    return printable(text).replace("\n", r"\n").replace("\t", r"\t")


def tell(message: str) -> None:
    """A line for the person, kept out of what a program reads."""
    print(one_line(message), file=sys.stderr, flush=True)


@contextmanager
def if_cut_short(advice: str) -> Iterator[None]:
    """Add to the line that ends the command, should an error or Ctrl-C end it here."""
    try:
        yield
    except BaseException as error:
        error.add_note(advice)
        raise


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back one Ctrl-C, so that a secret which is shown once is not lost on its way."""
    pressed = False

    def hold_back(*_: object) -> None:
        nonlocal pressed
        pressed = True
        signal.signal(signal.SIGINT, usual)

    usual = signal.signal(signal.SIGINT, hold_back)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        raise KeyboardInterrupt
