"""Sets any number of builds side by side, each from a folder of its own."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from parallax_report import tables
from parallax_report.pages import render
from parallax_report.results import Record, Results, ResultsError, Suite, read_results

FILES = ("results.json", "tests.xml", "benchmarks*.json", "failed.txt", "not-run.txt")
STATUSES = ("fail", "incomplete", "pending", "pass")
SECONDS_PER = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}

Rows = list[list[str]]


@dataclass(frozen=True)
class Build:
    name: str
    results: dict[str, Results]  # By their folder within the build's; "" is that folder itself.
    tests: tuple[int, int] | None  # The number that passed, and the total.
    benchmarks: list[Record]
    troubles: list[str]  # Programs that failed, and may have left no file.
    not_run: list[str]

    @property
    def status_so_far(self) -> str:
        """The status of the parts that have run."""
        statuses = [results.status for results in self.results.values()]
        if self.tests:
            statuses.append("pass" if 0 < self.tests[0] == self.tests[1] else "fail")
        if self.troubles or "fail" in statuses:
            return "fail"
        if not statuses:
            return "incomplete" if self.not_run else "fail"
        return "pending" if "pending" in statuses else "pass"

    @property
    def status(self) -> str:
        return "incomplete" if self.not_run and self.status_so_far != "fail" else self.status_so_far

    @property
    def suites(self) -> dict[str, Suite]:
        """The suites by name and size, since a build may have run one suite at two sizes."""
        return {
            f"{suite.name}, {results.size}" if results.size else suite.name: suite
            for results in self.results.values()
            for suite in results.suites
        }

    @property
    def device(self) -> str:
        for suite in self.suites.values():
            if "gpu" in suite.runs:
                return tables.describe_provenance(suite.runs["gpu"]["provenance"])["device"]
        return str(self.benchmarks[0]["context"]["device"]) if self.benchmarks else tables.ABSENT


def lines_of(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines() if path.exists() else []


def read_build(folder: Path) -> Build:
    tests = folder / "tests.xml"
    not_run = lines_of(folder / "not-run.txt")
    try:
        tally = None
        if tests.exists():
            cases = ElementTree.parse(tests).getroot().iter("testcase")
            made = [case for case in cases if case.get("result") == "completed"]
            tally = (sum(case.find("failure") is None for case in made), len(made))
        timed = [json.loads(path.read_bytes()) for path in sorted(folder.glob("benchmarks*.json"))]
    except (ElementTree.ParseError, ValueError) as error:
        raise ResultsError(f"{folder}: {error}") from error
    parts = ["", *sorted(path.name for path in folder.iterdir() if path.name not in not_run)]
    results = {
        part: read_results(folder / part)
        for part in parts
        if (folder / part / "results.json").exists()
    }
    return Build(folder.name, results, tally, timed, lines_of(folder / "failed.txt"), not_run)


def side_by_side(corner: str, columns: dict[str, dict[str, str]]) -> Rows:
    """A table of the columns that have entries, or no rows if none has."""
    columns = {name: column for name, column in columns.items() if column}
    keys = dict.fromkeys(key for column in columns.values() for key in column)
    rows = [[key, *(column.get(key, tables.ABSENT) for column in columns.values())] for key in keys]
    return [[corner, *columns], *rows] if rows else []


def overview(build: Build) -> dict[str, str]:
    facts = {"device": build.device}
    if build.tests:
        facts["device tests"] = "{} of {} passed".format(*build.tests)
    for name, suite in build.suites.items():
        passed = sum(check["status"] == "pass" for check in suite.checks)
        made = sum(check["status"] != "skipped" for check in suite.checks)
        skipped = len(suite.checks) - made
        facts[name] = f"{passed} of {made} passed" + (f", {skipped} skipped" if skipped else "")
        if suite.notes:
            facts[f"{name}: notes"] = " ".join(suite.notes)
    return facts


def speedups(build: Build) -> dict[str, str]:
    found = {}
    for name, suite in build.suites.items() if build.status_so_far == "pass" else []:
        if suite.performance and not suite.performance["withheld"]:
            whole = {**suite.performance["total"], "name": "whole run"}
            for stage in [whole, *suite.performance["stages"]]:
                found[f"{name}: {stage['name']}"] = tables.speedup(stage["speedup"])
            found[f"{name}: what is divided"] = suite.performance["divides"]
    return found


def stage_times(build: Build) -> dict[str, str]:
    """Times are shown only for a build that passed all that it ran, and not on a virtual device."""
    if build.status_so_far != "pass":
        return {}
    return {
        timed["name"].split("/iterations")[0]: tables.number(
            1e3 * timed["real_time"] * SECONDS_PER[timed["time_unit"]]
        )
        for record in build.benchmarks
        if not record["context"]["device"].startswith("virtual")
        for timed in record["benchmarks"]
    }


def share_of_limit(check: Record) -> str:
    if check["status"] == "skipped":
        return "skipped"
    word = "FAILED: " if check["status"] == "fail" else ""
    return f"{word}{tables.number(check['value'])} of {tables.number(check['limit'])}"


def checks(build: Build) -> dict[str, str]:
    return {
        f"{name}: {check['name']}": share_of_limit(check)
        for name, suite in build.suites.items()
        for check in suite.checks
    }


def write_builds_page(folder: Path, out: Path | None = None) -> None:
    out = out or folder
    folders = {path.parent for pattern in FILES for path in folder.glob(f"*/{pattern}")}
    builds = [read_build(path) for path in sorted(folders)]
    if not builds:
        raise ResultsError(
            f"{folder} holds neither results.json nor analysis.json, nor folders with results"
        )
    parts = {
        "Verdicts": ("", overview),
        "Speedups": ("Over the CPU build, with confidence intervals", speedups),
        "Benchmarks": ("Milliseconds", stage_times),
        "Checks": ("Value, of its limit", checks),
    }
    try:
        sections = {
            title: side_by_side(corner, {build.name: column(build) for build in builds})
            for title, (corner, column) in parts.items()
        }
    except KeyError as error:
        raise ResultsError(f"the results in {folder} lack the field {error}") from error
    status = min((build.status for build in builds), key=STATUSES.index)
    page = render("builds.html", {"builds": builds, "sections": sections, "status": status})
    (out / "report.html").write_text(page, encoding="utf-8")
