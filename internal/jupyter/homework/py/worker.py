"""Answer optlab's requests, a line of JSON each, until there are no more.

The folder of this file is temporary, and goes when the worker does.
"""

import json
import os
import resource
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

HOME = Path(__file__).parent
# For each process: the kernel, the compiler and the student's program.
LIMITS = {resource.RLIMIT_DATA: 2 << 30, resource.RLIMIT_FSIZE: 1 << 30, resource.RLIMIT_CORE: 0}


def leave(*_: Any) -> None:
    """Go at once. Each kernel's supervisor sees that, and ends its own processes."""
    shutil.rmtree(HOME, ignore_errors=True)
    os._exit(0)


def serve() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever else is printed goes to the log
    for kind, limit in LIMITS.items():
        hard = resource.getrlimit(kind)[1]
        limit = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        if kind != resource.RLIMIT_DATA or sys.platform == "linux":  # others count reserved space
            resource.setrlimit(kind, (limit, limit))

    tempfile.tempdir = str(HOME)  # for the kernels' connection files
    sys.path.insert(0, str(HOME))
    from course import Course  # slow, so it comes after the signal handler

    course = Course(HOME / "course")
    for line in sys.stdin:
        print(json.dumps(course.answer(json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, leave)
    try:
        serve()
    except BrokenPipeError:
        pass  # optlab was killed
    leave()
