"""Runs a submission in place of nbgrader's Execute, which misjudges Go cells.

That one fails a test that logs, passes one that calls os.Exit(0), and lets a
bad top-level variable fail every later cell. Here a cell passes if, and only
if, its main function returns.
"""

import re
import secrets
from typing import Any

from kernel import Kernel, Result, StoppedError
from nbformat.v4 import new_output
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution
from traitlets import Float

SKIP_TAG = "not-graded"  # of such a cell, only the declarations are run
MAX_ADDED_CELLS = 100
CHECK_FAILED = "exit status 1"
NO_COMPILE = "does not compile"

MAIN = re.compile(r"^%(%|main\b).*$", re.MULTILINE)
FUNC_MAIN = re.compile(r"^func main\(\) *\{", re.MULTILINE)
GO_TEST = re.compile(r"^%test\b", re.MULTILINE)
SCRIPT = re.compile(r"%%\w")
COMMAND = re.compile(r"^[%!].*$", re.MULTILINE)
NO_CODE = re.compile(r"^\s*(//.*)?$", re.MULTILINE)


def declarations(source: str) -> str:
    """Return a student's cell without its main function, shell lines and magics."""
    source = FUNC_MAIN.sub("func unusedMain() {", MAIN.split(source)[0])
    return COMMAND.sub("", source) if NO_CODE.sub("", source).strip() else ""


def with_proof(source: str, token: str) -> str:
    """Make the cell print the token if its main function returns."""
    proof = f'\ndefer println("{token}")'
    if GO_TEST.search(source) or SCRIPT.match(source):
        return source  # go test prints PASS, and a script has no main function
    if start := MAIN.search(source) or FUNC_MAIN.search(source):
        return source[: start.end()] + proof + source[start.end() :]
    return source + "\n%%" + proof


def fault(result: Result, token: str, source: str) -> str:
    """Say why a cell failed, or nothing if it did not."""
    if not result.error:
        go_test = GO_TEST.search(source) and re.search(r"^PASS$", result.printed, re.MULTILINE)
        finished = token in result.last_errors or go_test or SCRIPT.match(source)
        return "" if finished else "exited early"
    if not result.error.startswith(("exit status", "signal")):
        return NO_COMPILE
    if re.search(r"out of memory|cannot allocate memory|stack overflow", result.printed):
        return "ran out of memory"
    return "failed" if result.error == CHECK_FAILED else "crashed"


class RunCells(NbGraderPreprocessor):
    seconds = Float(30, help="the time limit for each cell").tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        self.kernel = Kernel(resources["metadata"]["path"], self.seconds)
        self.notes: list[str] = []
        self.failures: list[str] = []
        added = 0
        try:
            for cell in (c for c in nb.cells if c.cell_type == "code"):
                if "optlab_student" not in cell.metadata:
                    self.run_instructors(cell)
                    continue
                added += not is_solution(cell) and bool(declarations(cell.source))
                if is_solution(cell) or added <= MAX_ADDED_CELLS:
                    self.run_students(cell)
        finally:
            self.kernel.stop()
        if added > MAX_ADDED_CELLS:
            self.notes.append(f"only the first {MAX_ADDED_CELLS} added cells were run")
        nb.metadata.optlab = {"notes": list(dict.fromkeys(self.notes)), "failures": self.failures}
        return nb, resources

    def run_instructors(self, cell: Any) -> None:
        if SKIP_TAG in cell.metadata.get("tags", []) and not is_grade(cell):
            self.declare(cell)
            return
        before_main = MAIN.split(cell.source)[0]
        if self.run(cell, cell.source) != NO_COMPILE and declarations(before_main):
            self.kernel.declarations.append(before_main)

    def run_students(self, cell: Any) -> None:
        """Only the declarations count, unless a person marks the cell's output."""
        if self.declare(cell) and is_grade(cell) and declarations(cell.source) != cell.source:
            self.run(cell, cell.source)

    def declare(self, cell: Any) -> bool:
        code = declarations(cell.source)
        why = self.run(cell, code) if code else ""
        if code and not why:
            self.kernel.declarations.append(code)
        elif why and why != NO_COMPILE:
            self.kernel.stop()  # it holds a variable whose value crashes every program
        return not why

    def run(self, cell: Any, source: str) -> str:
        """Give the cell the outputs of source, and return why it failed, if it did."""
        token, result = secrets.token_hex(8), Result()
        try:
            why = fault(self.kernel.run(with_proof(source, token), result), token, source)
        except StoppedError as stopped:
            why = str(stopped)

        printed = re.sub(rf"({token}|{CHECK_FAILED})\n", "", result.printed)
        cell.outputs = [new_output("stream", name="stdout", text=printed)] if printed else []
        cell.outputs += [new_output("display_data", data=data) for data in result.displays]
        if not why:
            return ""
        name = cell.metadata.get("nbgrader", {}).get("grade_id", "an added cell")
        cards = [str(data.get("text/plain", "")) for data in result.displays]
        detail = result.error if why == NO_COMPILE else ""
        cell.outputs.append(new_output("error", ename=why, evalue=detail, traceback=[]))
        self.failures.append("\n".join([f"{name}: {why}", detail or printed[:500], *cards]).strip())
        if stuck := [card.splitlines()[-1].strip() for card in cards if "Did not finish" in card]:
            self.notes.append(f"{name}: {stuck[0].split('. ')[0][:120]}")
        elif why != "failed":
            self.notes.append(f"{name}: {why}")
        return why
