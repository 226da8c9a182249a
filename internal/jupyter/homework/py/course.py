"""An nbgrader course, configured for Go, and the two things that optlab asks of it."""

import errno
import logging
import os
import shutil
from pathlib import Path
from typing import Any

import nbformat
from feedback import feedback_page
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import SaveAutoGrades
from nbgrader.utils import is_solution
from runner import RunCells
from traitlets.config import Config

NOTEBOOK = "notebook"
STUB = '// YOUR CODE HERE\npanic("not answered yet")'
MIN_FREE_MB = 50  # with less, a right answer may fail to link


class Complaints(logging.Handler):
    """Keeps the causes of nbgrader's errors, which it logs instead of raising."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.causes: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        lines = record.getMessage().strip().splitlines()
        if lines and lines[0].startswith("Traceback"):
            self.causes += [line for line in lines[1:] if "Error: " in line and line[0] != " "][:1]


class Course:
    def __init__(self, root: Path) -> None:
        root.mkdir(exist_ok=True)
        self.root = root
        self.complaints = Complaints()
        self.log = logging.getLogger("nbgrader")
        self.log.addHandler(self.complaints)

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        self.complaints.causes.clear()
        try:
            reply = self.grade(request) if request["Submission"] else self.release(request)
        except (NbGraderException, OSError) as error:
            cause = next(iter(self.complaints.causes), str(error))
            reply = {"Error": "nbgrader: " + cause.split("Error: ", 1)[-1]}
        if shutil.disk_usage(self.root).free < MIN_FREE_MB << 20:
            return {"Error": f"{self.root.parents[1]}: {os.strerror(errno.ENOSPC)}"}
        return reply

    def convert(self, converter: Any, request: dict[str, Any]) -> Any:
        config = Config()
        config.CourseDirectory.root = str(self.root)
        config.CourseDirectory.course_id = "optlab"
        config.CourseDirectory.assignment_id = request["Assignment"]
        config.CourseDirectory.student_id = request["Submission"] or "."
        config.ClearSolutions.code_stub = {"go": STUB}
        config.Autograde.permissions = 644
        config.Autograde.autograde_preprocessors = [RunCells, SaveAutoGrades]
        config.RunCells.seconds = float(request["Seconds"])
        directory = CourseDirectory(config=config)
        converter(coursedir=directory, config=config, log=self.log).start()
        return directory

    def read(self, *folders: str) -> Any:
        return nbformat.read(self.root.joinpath(*folders, NOTEBOOK + ".ipynb"), as_version=4)

    def release(self, request: dict[str, Any]) -> dict[str, Any]:
        source = self.read("source", request["Assignment"])
        if source.metadata.get("kernelspec", {}).get("language") != "go":
            return {"Error": 'it is not a Go notebook: choose the kernel "Go (optlab)", and save it'}
        self.convert(GenerateAssignment, request)
        handout = self.read("release", request["Assignment"])
        handout.metadata.pop("widgets", None)  # nbgrader leaves these traces of a solution
        for cell in filter(is_solution, handout.cells):
            cell.pop("attachments", None)
        return {"Handout": nbformat.writes(handout) + "\n"}

    def grade(self, request: dict[str, Any]) -> dict[str, Any]:
        assignment, student = request["Assignment"], request["Submission"]
        directory = self.convert(Autograde, request)
        with Gradebook(directory.db_url, directory.course_id) as book:
            submitted = book.find_submission_notebook(NOTEBOOK, assignment, student)
            scores = {grade.name: grade.auto_score for grade in submitted.grades}
        ran = self.read("autograded", student, assignment)
        shutil.rmtree(self.root / "autograded" / student, ignore_errors=True)

        score = sum(points or 0 for points in scores.values())  # a written answer has None, or 0
        notes = (request["Page"]["Notes"] or []) + ran.metadata.optlab.notes
        page = request["Page"] | {"Notes": notes, "Score": score}
        return {
            "Score": score,
            "Notes": notes,
            "Failures": ran.metadata.optlab.failures,
            "Page": feedback_page(ran, self.read("release", assignment), scores, page),
        }
