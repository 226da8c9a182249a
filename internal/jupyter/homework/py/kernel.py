"""The Go kernel, run so that no cell can hang it or swamp its reader."""

import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty
from typing import Any

from jupyter_client.manager import start_new_kernel
from nbconvert.filters import strip_ansi

KEPT_TEXT = 10_000  # characters, from the start of what a cell prints and from its end
KEPT_DISPLAYS_MB = 5
FLOOD_MB = 50


class StoppedError(Exception):
    """A cell had to be stopped, and its kernel with it."""


@dataclass
class Result:
    """What a cell did."""

    head: str = ""  # the start of what it printed, to either stream
    tail: str = ""  # the end of the rest
    last_errors: str = ""  # the end of its standard error
    size: int = 0
    cut: bool = False
    displays: list[Any] = field(default_factory=list)
    error: str = ""

    @property
    def printed(self) -> str:
        return strip_ansi(self.head + ("\n[...]\n" if self.cut else "") + self.tail)

    def add(self, kind: str, content: dict[str, Any]) -> None:
        if kind == "stream":
            text, room = content["text"], KEPT_TEXT - len(self.head)
            self.size += len(text)
            self.head, rest = self.head + text[:room], self.tail + text[room:]
            self.tail, self.cut = rest[-KEPT_TEXT:], self.cut or len(rest) > KEPT_TEXT
            if content["name"] == "stderr":
                self.last_errors = (self.last_errors + text)[-KEPT_TEXT:]
        elif kind == "display_data":
            self.size += len(str(content["data"]))
            if len(self.displays) < 3 or self.size < KEPT_DISPLAYS_MB << 20:
                self.displays.append(content["data"])
        elif kind == "error":
            self.error = compiler_messages(content["traceback"]) or content["evalue"] or "failed"


def compiler_messages(traceback: list[str]) -> str:
    """Leave out the quoted source, which may be a hidden test's."""
    entries = [strip_ansi(entry).strip() for entry in traceback]
    return "\n".join(e.splitlines()[-1] for e in entries if re.match(r"Cell\[\d+\]: Line", e))


class Kernel:
    """Starts when it is needed. After a stop, it learns the declarations again."""

    def __init__(self, folder: str, seconds: float) -> None:
        self.folder, self.seconds = folder, seconds
        self.declarations: list[str] = []
        self.manager: Any = None
        self.client: Any = None

    def start(self) -> None:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        for last in (False, False, True):  # two kernels that start at once may pick one port
            try:
                self.manager, self.client = start_new_kernel(
                    kernel_name="optlab", cwd=self.folder, **quiet
                )
                break
            except RuntimeError:
                if last:
                    raise
        for code in self.declarations:
            self.run(code)

    def stop(self) -> None:
        manager, self.manager = self.manager, None
        if manager is None:
            return
        self.client.stop_channels()
        process = manager.provisioner.process
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)  # the supervisor tidies up, and kills the rest
            process.wait(10)
        manager.shutdown_kernel(now=True)

    def run(self, code: str, result: Result | None = None) -> Result:
        if self.manager is None:
            self.start()
        result = result or Result()
        request = self.client.execute(code, allow_stdin=False, stop_on_error=False)
        try:
            self.collect(request, result)
        except StoppedError:
            self.stop()
            raise
        return result

    def collect(self, request: str, result: Result) -> None:
        deadline = time.monotonic() + self.seconds
        while time.monotonic() < deadline:
            try:
                message = self.client.get_iopub_msg(timeout=0.5)
            except Empty:
                if not self.manager.is_alive():
                    raise StoppedError("ended its kernel") from None
                continue
            if message["parent_header"].get("msg_id") != request:
                continue
            if message["content"].get("execution_state") == "idle":
                return
            result.add(message["msg_type"], message["content"])
            if result.size > FLOOD_MB << 20:
                raise StoppedError(f"printed more than {FLOOD_MB} MB")
        raise StoppedError(f"was still running after {self.seconds:g} s")
