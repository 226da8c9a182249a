"""The feedback page.

nbgrader's own shows the hidden tests, needs the network for formulas, and runs
any script that a student puts in a cell.
"""

import secrets
from functools import lru_cache
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from jinja2 import Environment
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbgrader.utils import is_grade, is_solution, is_task
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

ACTIVE = ["script", "style", "meta", "link", "base", "form", "iframe", "object", "embed"]
LONGEST_SOURCE = 100_000


def inert(html: str) -> Markup:
    """Close every tag, and drop those that act. The page's policy stops handlers."""
    soup = BeautifulSoup(html, "html.parser")
    for element in soup(ACTIVE):
        element.decompose()
    return Markup(soup)


@lru_cache(256)  # most cells are the same for the whole class
def prose(source: str, students: bool) -> Markup:
    """A student's tags stay text."""
    renderer = IPythonRenderer(escape=students, exclude_anchor_links=True)
    return inert(MarkdownWithMath(renderer=renderer).render(source[:LONGEST_SOURCE]))


@lru_cache(256)
def code(source: str) -> Markup:
    return Markup(highlight(source[:LONGEST_SOURCE], get_lexer_by_name("go"), HtmlFormatter()))


ENVIRONMENT = Environment(autoescape=True, trim_blocks=True)
ENVIRONMENT.filters.update(inert=inert, prose=prose, code=code, points="{:g}".format)
TEMPLATE = ENVIRONMENT.from_string(Path(__file__).with_name("feedback.html.j2").read_text())


def feedback_page(ran: Any, handout: Any, scores: dict[str, Any], page: dict[str, Any]) -> str:
    def name(cell: Any) -> str:
        return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))

    visible = {name(cell): cell.source for cell in handout.cells}
    cells = []
    for cell in ran.cells:
        students = "optlab_student" in cell.metadata
        manual = is_task(cell) or (is_grade(cell) and is_solution(cell))
        cells.append(
            {
                "name": name(cell),
                "type": cell.cell_type,
                "source": visible[name(cell)] if name(cell) and not students else cell.source,
                "students": students,
                "outputs": cell.get("outputs", []),
                "kind": "manual" if manual else "test" if is_grade(cell) else "",
                "score": scores.get(name(cell)),
                "max": cell.metadata.get("nbgrader", {}).get("points", 0),
            }
        )
    return TEMPLATE.render(
        page,
        cells=cells,
        formulas=any("$" in cell["source"] for cell in cells if cell["type"] == "markdown"),
        nonce=secrets.token_hex(16),
        colours=Markup(HtmlFormatter().get_style_defs(".highlight")),
    )
