"""Fills the templates and writes the two pages."""

from __future__ import annotations

import base64
import re
from itertools import chain
from pathlib import Path

import jinja2
from markupsafe import Markup

from parallax_report import scaling_tables, tables
from parallax_report.figures import draw_performance, draw_physics, draw_studies
from parallax_report.module_table import module_rows
from parallax_report.results import ResultsError, read_results

# An underscore between two letters or digits is plain text.
MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|#&!~$]|(?<![^\W_])_|_(?![^\W_])")


def escape_markdown(value: object) -> Markup:
    """Escapes Markdown syntax, except in values marked as safe, such as the output of a macro."""
    if isinstance(value, Markup):
        return value
    return Markup(MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(str(value).split())))


def render(page: str, context: dict[str, object]) -> str:
    """Every value that a template prints is escaped for that page's language."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("parallax_report"),
        autoescape=True,
        finalize=escape_markdown if page.endswith(".md") else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    template = environment.get_template(page + ".j2")
    return template.render(context, tables=tables, scaling_tables=scaling_tables)


def write_pages(folder: Path, out: Path | None = None) -> None:
    out = out or folder
    results = read_results(folder)
    try:
        physics = {suite.name: draw_physics(suite) for suite in results.suites}
        timings = {suite.name: draw_performance(suite) for suite in results.suites}
        studies = {suite.name: draw_studies(suite) for suite in results.suites}
        context: dict[str, object] = {
            "results": results,
            "physics": physics,
            "timings": timings,
            "studies": studies,
        }
        context["modules"] = module_rows(results)
        pages = {page: render(page, context) for page in ("report.html", "report.md")}
    except (KeyError, jinja2.UndefinedError) as error:
        raise ResultsError(f"the results in {folder} are incomplete: {error}") from error

    for suite in results.suites:
        figure_folder = out / suite.name / "figures"
        figure_folder.mkdir(parents=True, exist_ok=True)
        for picture in chain(
            physics[suite.name], timings[suite.name], *studies[suite.name].values()
        ):
            for kind, data in {"png": picture.png, **picture.vectors}.items():
                (figure_folder / f"{picture.name}.{kind}").write_bytes(data)
    for page, text in pages.items():
        (out / page).write_text(text, encoding="utf-8")
