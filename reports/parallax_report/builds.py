"""Sets any number of builds side by side, each from a folder of its own."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from parallax_report import tables
from parallax_report.pages import render
from parallax_report.results import Record, Results, ResultsError, read_results

FILES = ("results.json", "tests.xml", "benchmarks.json")
SECONDS_PER = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}

Rows = list[list[str]]


@dataclass(frozen=True)
class Build:
    name: str
    results: Results | None
    tests: tuple[int, int] | None  # Passed, of all.
    benchmarks: Record | None
    troubles: list[str]  # Programs that failed, and may have left no file.

    @property
    def status(self) -> str:
        statuses = [self.results.status] if self.results else []
        if self.tests:
            statuses.append("pass" if 0 < self.tests[0] == self.tests[1] else "fail")
        if self.troubles or not statuses or "fail" in statuses:
            return "fail"
        return "pending" if "pending" in statuses else "pass"

    @property
    def device(self) -> str:
        for suite in self.results.suites if self.results else []:
            if "gpu" in suite.runs:
                return tables.describe_provenance(suite.runs["gpu"]["provenance"])["device"]
        return str(self.benchmarks["context"]["device"]) if self.benchmarks else tables.ABSENT


def read_build(folder: Path) -> Build:
    results, tests, benchmarks = (folder / name for name in FILES)
    failed = folder / "failed.txt"
    troubles = failed.read_text(encoding="utf-8").splitlines() if failed.exists() else []
    try:
        tally = None
        if tests.exists():
            cases = ElementTree.parse(tests).getroot().iter("testcase")
            made = [case for case in cases if case.get("result") == "completed"]
            tally = (sum(case.find("failure") is None for case in made), len(made))
        timed = json.loads(benchmarks.read_bytes()) if benchmarks.exists() else None
    except (ElementTree.ParseError, ValueError) as error:
        raise ResultsError(f"{folder}: {error}") from error
    suites = read_results(folder) if results.exists() else None
    return Build(folder.name, suites, tally, timed, troubles)


def side_by_side(corner: str, columns: dict[str, dict[str, str]]) -> Rows:
    """Nothing if no column has an entry."""
    columns = {name: column for name, column in columns.items() if column}
    keys = dict.fromkeys(key for column in columns.values() for key in column)
    rows = [[key, *(column.get(key, tables.ABSENT) for column in columns.values())] for key in keys]
    return [[corner, *columns], *rows] if rows else []


def overview(build: Build) -> dict[str, str]:
    facts = {"device": build.device}
    if build.tests:
        facts["device tests"] = "{} of {} passed".format(*build.tests)
    for suite in build.results.suites if build.results else []:
        passed = sum(check["status"] == "pass" for check in suite.checks)
        made = sum(check["status"] != "skipped" for check in suite.checks)
        facts[suite.name] = f"{passed} of {made} passed"
    return facts | ({"size": build.results.size} if build.results else {})


def speedups(build: Build) -> dict[str, str]:
    found = {}
    for suite in build.results.suites if build.results and build.status == "pass" else []:
        if suite.performance and not suite.performance["withheld"]:
            whole = {**suite.performance["total"], "name": "whole run"}
            for stage in [whole, *suite.performance["stages"]]:
                found[f"{suite.name}: {stage['name']}"] = tables.speedup(stage["speedup"])
            found[f"{suite.name}: what is divided"] = suite.performance["divides"]
    return found


def stage_times(build: Build) -> dict[str, str]:
    """Only of a build that has passed, and never of the virtual device."""
    if not build.benchmarks or build.status != "pass":
        return {}
    if build.benchmarks["context"]["device"].startswith("virtual"):
        return {}
    return {
        timed["name"].split("/iterations")[0]: tables.number(
            1e3 * timed["real_time"] * SECONDS_PER[timed["time_unit"]]
        )
        for timed in build.benchmarks["benchmarks"]
    }


def share_of_limit(check: Record) -> str:
    if check["status"] == "skipped":
        return "skipped"
    word = "FAILED: " if check["status"] == "fail" else ""
    return f"{word}{tables.number(check['value'])} of {tables.number(check['limit'])}"


def checks(build: Build) -> dict[str, str]:
    made = build.results.checks if build.results else []
    return {f"{check['suite']}: {check['name']}": share_of_limit(check) for check in made}


def write_builds_page(folder: Path) -> None:
    known = (*FILES, "failed.txt")
    folders = [path for path in folder.iterdir() if any((path / name).exists() for name in known)]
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
    status = min((build.status for build in builds), key=["fail", "pending", "pass"].index)
    page = render("builds.html", {"builds": builds, "sections": sections, "status": status})
    (folder / "report.html").write_text(page, encoding="utf-8")
