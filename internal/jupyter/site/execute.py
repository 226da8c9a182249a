"""Execute one notebook with nbconvert, and describe the outcome in a JSON file.

Usage: execute.py NOTEBOOK TEMPLATE RESULT SECONDS_PER_CELL
"""

import copy
import json
import re
import sys
import time
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert import HTMLExporter
from nbconvert.filters import strip_ansi
from nbconvert.preprocessors import CoalesceStreamsPreprocessor, ExecutePreprocessor

CLAIM = "application/vnd.optlab.claim+json"
MAX_PRINTED_MB = 10


class FloodError(Exception):
    """A cell prints more than a page can hold."""


class Executor(ExecutePreprocessor):
    """Times each cell, and stops one that prints without end."""

    def __init__(self, timeout: int) -> None:
        super().__init__(
            kernel_name="optlab",
            timeout=timeout,
            record_timing=False,
            shutdown_kernel="graceful",
        )
        self.index = -1
        self.printed = 0
        self.seconds: list[float] = []

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        self.index, self.printed, start = index, 0, time.monotonic()
        result = super().preprocess_cell(cell, resources, index)
        self.seconds.append(time.monotonic() - start)
        return result

    def process_message(self, msg: Any, cell: Any, cell_index: int) -> Any:
        if msg["msg_type"] == "stream":
            self.printed += len(msg["content"]["text"])
            if self.printed > MAX_PRINTED_MB << 20:
                raise FloodError
        return super().process_message(msg, cell, cell_index)


def printed(outputs: list[Any], stream: str) -> str:
    return "".join(o.text for o in outputs if o.get("name") == stream)


def complaint(cell: Any) -> str:
    """Return the compiler's messages by the cell's own lines, or else the program's."""
    messages = []
    for output in cell.outputs:
        for entry in map(strip_ansi, output.get("traceback", [])):
            if place := re.match(r"Cell\[(\d+)\]: Line (\d+)", entry):
                count, line = map(int, place.groups())
                where = "" if count == cell.execution_count else f"code cell {count}, "
                messages.append(f"{where}line {line}: {entry.splitlines()[-1]}")
            elif messages:
                messages.append(entry)
    return "\n".join(messages) or strip_ansi(printed(cell.outputs, "stderr"))


def execute(nb: Any, timeout: int, tries: int = 3) -> dict[str, Any]:
    executor = Executor(timeout)
    try:
        executor.preprocess(nb)
    except CellTimeoutError:
        message = f"still running after {timeout} s; --timeout raises the limit"
    except FloodError:
        message = f"printed more than {MAX_PRINTED_MB} MB"
    except DeadKernelError:
        message = "the kernel died, perhaps for lack of memory"
    except CellExecutionError as error:
        message = complaint(nb.cells[executor.index]) or error.evalue
    except RuntimeError:
        if executor.index >= 0 or tries == 1:
            raise
        return execute(nb, timeout, tries - 1)  # two kernels that start at once may pick one port
    else:
        CoalesceStreamsPreprocessor().preprocess(nb, {})
        return {"Seconds": executor.seconds}
    return {"Failure": {"Cell": executor.index, "Text": message}}


def findings(nb: Any) -> dict[str, Any]:
    """Collect the verdicts, and whatever went to standard error."""
    claims, warnings = [], []
    for index, cell in enumerate(nb.cells):
        outputs = cell.get("outputs", [])
        claims += [json.loads(o.data[CLAIM]) for o in outputs if CLAIM in o.get("data", {})]
        if text := printed(outputs, "stderr"):
            warnings.append({"Cell": index, "Text": strip_ansi(text)})
    return {"Claims": claims, "Stderr": warnings}


def export(nb: Any, template: str) -> dict[str, Any]:
    """Convert the cells to HTML, and pick out what navigation needs."""
    nb.metadata.language_info = {"name": "go"}  # GoNB's names no lexer
    exporter = HTMLExporter(raw_template=template, embed_images=True, exclude_anchor_links=True)
    html, _ = exporter.from_notebook_node(nb, {"metadata": {"path": "."}})
    page = BeautifulSoup(html, "html.parser")
    result: dict[str, Any] = {"Sections": []}
    taken: set[str] = set()
    for heading in page.select(".prose :is(h1, h2, h3)"):
        anchor = re.sub(r"\s+", "-", heading.get_text().strip())  # as JupyterLab does
        while anchor in taken:
            anchor += "-"
        taken.add(anchor)
        heading["id"] = anchor
        if "Title" not in result:
            result["Title"] = heading.get_text()
            summary = heading.find_next_sibling("p")
            result["Summary"] = summary.decode_contents() if summary else ""
        elif heading.name == "h2":
            result["Sections"].append({"ID": anchor, "Title": heading.get_text()})
    result["Body"] = str(page)
    return result


def static(output: Any) -> Any:
    """Keep of an output what a code host can show."""
    if data := output.get("data"):
        data.pop(CLAIM, None)
        if "image/png" in data or "<script" in data.get("text/html", ""):
            data.pop("text/html", None)
    return output


def essence(outputs: list[Any]) -> Any:
    """Printed text and displays travel apart, so their order is partly chance."""
    displays = [o for o in outputs if o.output_type != "stream"]
    return printed(outputs, "stdout"), printed(outputs, "stderr"), displays


def saved(original: Any, executed: Any) -> str:
    """Return the original with new outputs, and nothing else changed."""
    for cell, ran in zip(original.cells, executed.cells, strict=True):
        if cell.cell_type == "code":
            outputs = [static(copy.deepcopy(o)) for o in ran.outputs]
            if essence(outputs) != essence(cell.outputs):
                cell.outputs = outputs
            cell.execution_count = ran.execution_count
    return nbformat.writes(original) + "\n"


def process(notebook: str, template: str, timeout: int) -> dict[str, Any]:
    try:
        original = nbformat.read(notebook, as_version=4)
        nbformat.validate(original)
    except (ValueError, nbformat.ValidationError) as error:
        reason = str(error).partition("\n")[0]
        return {"Failure": {"Cell": -1, "Text": f"not a valid notebook: {reason}"}}
    nb = copy.deepcopy(original)
    result = execute(nb, timeout)
    if "Failure" in result:
        return result
    return result | findings(nb) | {"Saved": saved(original, nb)} | export(nb, template)


if __name__ == "__main__":
    notebook, template, result, timeout = sys.argv[1:]
    outcome = process(notebook, Path(template).read_text(), int(timeout))
    Path(result).write_text(json.dumps(outcome))
