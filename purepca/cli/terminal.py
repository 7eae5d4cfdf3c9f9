"""Text for people: results on standard output; notices and progress on standard error."""

from __future__ import annotations

import io
import sys
import time

from ..model.text import spelled

_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code not in (9, 10)}


def prepare_streams() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def inert(text: str) -> str:
    """Text that cannot move the cursor or otherwise command a terminal."""
    return text.translate(_CONTROLS)


def show(text: str) -> None:
    print(spelled(getattr(sys.stdout, "encoding", None) or "utf-8", inert(text)))


def notice(text: str) -> None:
    print("purepca:", inert(text), file=sys.stderr)


class Progress:
    """One line that rewrites itself. It shows only on a terminal, and only once the work has taken a while."""

    def __init__(self) -> None:
        self.enabled = sys.stderr.isatty()
        self._due = time.monotonic() + 0.5
        self._shown = 0

    def update(self, text: str, at_once: bool = False) -> None:
        if self.enabled and (time.monotonic() >= self._due or (at_once and self._shown)):
            self._due = time.monotonic() + 0.1
            print("\r" + text.ljust(self._shown), end="", file=sys.stderr, flush=True)
            self._shown = max(self._shown, len(text))

    def clear(self) -> None:
        if self._shown:
            print("\r" + " " * self._shown + "\r", end="", file=sys.stderr, flush=True)
            self._shown = 0
