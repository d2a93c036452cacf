"""What the tests of `parallax scale` share."""

from __future__ import annotations

import json
import os
import shlex
from pathlib import Path
from typing import Any

import pytest
from test_command_line import PROGRAM

needs_mpi = pytest.mark.skipif("PARALLAX_MPIEXEC" not in os.environ, reason="built without MPI")

TINY = ("--side", 24, "--steps", 2, "--repeats", 2)
# Whatever a shell, or sbatch, could take for more than text.
AWKWARD = """a b'c"d $(touch planted) `touch planted`; touch planted \\ #e $HOME *"""


def site_file(folder: Path, **tables: dict[str, object]) -> Path:
    """JSON's numbers, strings and lists are also TOML's."""
    lines = []
    for name, table in tables.items():
        lines += [f"[{name}]", *(f"{key} = {json.dumps(value)}" for key, value in table.items())]
    (folder / "site.toml").write_text("\n".join(lines) + "\n")
    return folder / "site.toml"


def wrapped_engine(folder: Path, prelude: str, build: str = "cpu") -> Path:
    """A build, behind lines of shell that may stop it or change its arguments."""
    script = folder / f"wrapped {build} engine"
    engine = shlex.quote(str(PROGRAM.with_name(f"parallax-{build}")))
    script.write_text(f'#!/bin/bash\n{prelude}\nexec {engine} "$@"\n')
    script.chmod(0o755)
    return script


def results_in(out: Path) -> Any:
    return json.loads((out / "results.json").read_text("utf-8"))


def points_in(out: Path) -> dict[str, Any]:
    """The points of the first study, by names such as cpu.2x1."""
    study = results_in(out)["suites"][0]["scaling"]["studies"][0]
    return {point["name"].split(".", 1)[1]: point for point in study["points"]}


def statuses_in(out: Path) -> dict[str, str]:
    return {name: point["status"] for name, point in points_in(out).items()}


def finished_runs(out: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in out.glob("scaling/runs/*/*/run.json")}
