"""Run ten kernels at once on the test hub, and print their memory and CPU use.

Memory is the proportional set size, which counts shared pages once. It is
summed over all of the students' processes. `.ci/hub --measure` starts this.
"""

import contextlib
import json
import os
import statistics
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import psutil  # type: ignore[import-untyped,unused-ignore]
import requests  # type: ignore[import-untyped,unused-ignore]
import websocket

HUB = os.environ["OPTLAB_HUB_URL"]
STUDENTS = os.environ["OPTLAB_HUB_STUDENTS"].split()
AUTH = {"Authorization": "token " + os.environ["OPTLAB_HUB_SECRET"]}
KERNELS, CELLS = 10, 3

# Each run has its own rate, so that Go compiles and links it afresh.
CELL = """%%
race := optlab.Train(optlab.Rosenbrock(), optlab.SGD(1e-3), optlab.Adam(RATE)).Steps(500).MustRun()
plots.Loss(race).LogY().Show()"""


def usage(program: str = "") -> tuple[float, float]:
    """Return the students' megabytes now, and their CPU seconds so far, for one program or all."""
    memory = cpu = 0.0
    for process in psutil.process_iter(["username", "name"]):
        if process.info["username"] in STUDENTS and program in process.info["name"]:
            with contextlib.suppress(psutil.Error):
                cpu += sum(process.cpu_times()[:4])  # its finished children too
                memory += process.memory_full_info().pss / 1e6
    return memory, cpu


def start_server(student: str) -> None:
    api = f"{HUB}hub/api/users/{student}/server"
    requests.post(api, headers=AUTH, timeout=120).raise_for_status()
    requests.get(api + "/progress", headers=AUTH, timeout=120)  # ends when it is up


def start_kernel(student: str) -> Any:
    api = f"{HUB}user/{student}/api/kernels"
    reply = requests.post(api, json={"name": "optlab"}, headers=AUTH, timeout=120)
    reply.raise_for_status()
    address = f"ws{api.removeprefix('http')}/{reply.json()['id']}/channels"
    return websocket.create_connection(address, header=AUTH, timeout=300)


def ask(kernel: Any, kind: str, content: dict[str, Any]) -> float:
    """Send a request, and return the seconds until its reply."""
    start = time.monotonic()
    header = {"msg_id": uuid.uuid4().hex, "msg_type": kind + "_request", "version": "5.3"}
    message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
    kernel.send(json.dumps(message | {"channel": "shell"}))
    while (reply := json.loads(kernel.recv()))["msg_type"] != kind + "_reply":
        pass
    if reply["content"]["status"] != "ok":
        raise RuntimeError(reply["content"])
    return time.monotonic() - start


def run_cells(kernel: Any) -> list[float]:
    flags = {"silent": False, "store_history": True, "allow_stdin": False}
    codes = [CELL.replace("RATE", f"0.05{uuid.uuid4().int % 10**9}") for _ in range(CELLS)]
    return [ask(kernel, "execute", flags | {"code": code}) for code in codes]


def complete(kernel: Any) -> float:
    """Ask until gopls has loaded: with ten starting at once, GoNB's first requests time out."""
    code = 'import "github.com/optlab-go/optlab/pkg/optlab"\n%%\noptlab.Ad'
    request = {"code": code, "cursor_pos": len(code)}
    for _ in range(20):
        with contextlib.suppress(RuntimeError):
            return ask(kernel, "complete", request)
    return ask(kernel, "complete", request)


def main() -> None:
    with ThreadPoolExecutor(KERNELS) as pool:
        list(pool.map(start_server, STUDENTS))
        servers, cpu = usage()
        print(f"a student's server:           {servers / len(STUDENTS):6.0f} MB")
        kernels = list(pool.map(start_kernel, STUDENTS * (KERNELS // len(STUDENTS))))
        list(pool.map(complete, kernels))
        list(pool.map(run_cells, kernels))  # gopls is still indexing during these
        idle, ready = usage()
        gopls, gopls_ready = usage("gopls")
        print(f"a kernel, with completion:    {(idle - servers) / KERNELS:6.0f} MB")
        print(f"of which gopls:               {gopls / KERNELS:6.0f} MB")
        print(f"starting it, and {CELLS} cells:     {(ready - cpu) / KERNELS:6.1f} CPU s")

        start, peak = time.monotonic(), idle
        runs = [pool.submit(run_cells, kernel) for kernel in kernels]
        while not all(run.done() for run in runs):
            peak = max(peak, usage()[0])
            time.sleep(0.2)
        waits = [seconds for run in runs for seconds in run.result()]
    print(f"a kernel, at the peak:        {(peak - servers) / KERNELS:6.0f} MB")
    print(f"a chart cell:                 {(usage()[1] - ready) / len(waits):6.2f} CPU s")
    print(f"of which gopls:               {(usage('gopls')[1] - gopls_ready) / len(waits):6.2f} CPU s")
    print(f"its median wait, {KERNELS} at once:  {statistics.median(waits):6.1f} s")
    print(f"all {len(waits)} cells, on {os.cpu_count()} cores:     {time.monotonic() - start:6.1f} s")


if __name__ == "__main__":
    main()
