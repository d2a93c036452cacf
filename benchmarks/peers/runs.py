"""Starts each code on one core, and reads its times."""

from __future__ import annotations

import csv
import json
import math
import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from states import HUBBLE, OMEGA_B, OMEGA_M, SOFTENING, State

TEMPLATES = Path(__file__).resolve().parents[2] / "examples/codes"
COSMOLOGY = {"cosmology.omega_m": OMEGA_M, "cosmology.omega_b": OMEGA_B, "cosmology.h": HUBBLE}
FORCE_STAGES = ("sort", "build", "mesh", "short_range")

Settings = Mapping[str, object]


class RunError(Exception):
    pass


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int  # Resident, in the largest process.


@dataclass(frozen=True)
class Run:
    cost: Cost
    snapshot: Path  # The last one written.
    steps: list[float] = field(default_factory=list)
    forces: list[float] = field(default_factory=list)  # Force time per step, if the code logs it.
    updates: int = 0  # Of particles in all steps, likewise.


def execute(folder: Path, *command: object, typed: str = "", status: int = 0) -> Cost:
    """Runs a command on one thread. It must end with `status`."""
    meter = [sys.executable, "-IS", Path(__file__).with_name("meter.py")]
    with (folder / "log").open("a") as log:
        report = subprocess.run(
            list(map(str, [*meter, *command])),
            cwd=folder,
            env={**os.environ, "OMP_NUM_THREADS": "1"},
            input=typed.encode(),
            stdout=subprocess.PIPE,
            stderr=log,
        )
    if report.returncode != status or not report.stdout:
        raise RunError(f"{command[0]} ended with status {report.returncode}; see {log.name}")
    seconds, cpu_seconds, peak_bytes = report.stdout.split()
    return Cost(float(seconds), float(cpu_seconds), int(peak_bytes))


def write_toml(path: Path, settings: Settings) -> Path:
    path.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
    return path


def fill(template: str, folder: Path, state: State, end: float, step: float) -> Path:
    values = {
        "ic": "ic",
        "output": "output",
        "times": "times.txt",
        "start": state.time,
        "end": end,
        # SWIFT's velocities are synchronised only before its end, so it runs slightly past ours.
        "past_end": end + step if state.is_gas else end * math.exp(min(step, 1e-5)),
        "max_step": step,
        "box": state.box,
        "mesh": 2 * state.side,
        "omega_m": OMEGA_M,
        "omega_b": OMEGA_B,
        "omega_cdm": OMEGA_M - OMEGA_B,
        "omega_lambda": 1 - OMEGA_M,
        "h": HUBBLE,
        "softening": SOFTENING,
        "softening_without_h": SOFTENING / HUBBLE,
    }
    text = (TEMPLATES / template).read_text()
    (folder / template).write_text(re.sub(r"{{(\w+)}}", lambda key: str(values[key[1]]), text))
    return folder / template


def last_snapshot(folder: Path) -> Path:
    return max((folder / "output").glob("snapshot_*.hdf5"))


def physics_of(state: State) -> Settings:
    if state.expands:
        return {**COSMOLOGY, "gravity.softening": state.softening}
    if state.is_gas:
        return {"units.length": "code", "gravity.method": "none", "hydro.kernel": "cubic"}
    return {"units.length": "code", "gravity.method": "tree", "gravity.softening": state.softening}


@dataclass(frozen=True)
class Parallax:
    program: Path
    settings: Settings = field(default_factory=dict)

    def run(self, folder: Path, state: State, end: float, step: float) -> Run:
        state.write(folder)
        return self.run_ic(folder, {**physics_of(state), "time.end": end, "time.max_step": step})

    def configure(self, folder: Path, settings: Settings) -> Path:
        files = {"ic.file": "ic.hdf5", "output.dir": "output", "run.checkpoints": False}
        return write_toml(folder / "run.toml", {**files, **settings, **self.settings})

    def run_ic(self, folder: Path, settings: Settings) -> Run:
        cost = execute(folder, self.program, self.configure(folder, settings))
        _, *table = (folder / "output/steps.csv").read_text().splitlines()
        rows = list(csv.DictReader(table))
        return Run(
            cost,
            last_snapshot(folder),
            [float(row["seconds"]) for row in rows],
            [sum(float(row[f"{stage}_seconds"]) for stage in FORCE_STAGES) for row in rows],
            sum(int(row["active"]) for row in rows),
        )


@dataclass(frozen=True)
class Gadget4:
    program: Path

    def run(self, folder: Path, state: State, end: float, step: float) -> Run:
        state.write(folder)
        (folder / "times.txt").write_text(f"{end!r}\n")
        cost = execute(folder, self.program, fill("gadget4-box.txt", folder, state, end, step))
        log = (folder / "output/cpu.txt").read_text()

        def each_step(timer: str) -> list[float]:
            return list(map(float, re.findall(rf"^ *{timer} +(\S+)", log, re.MULTILINE)))

        parts = [each_step(timer) for timer in ("treegrav", "fmm", "pm_grav", "domain")]
        forces = [sum(step) for step in zip(*filter(None, parts))]
        return Run(cost, last_snapshot(folder), each_step("total"), forces)


@dataclass(frozen=True)
class Swift:
    program: Path
    cells: int  # At the top level, along each side.

    def run(self, folder: Path, state: State, end: float, step: float) -> Run:
        state.write(folder)
        heading = "Time" if state.is_gas else "Scale Factor"
        (folder / "outputs.txt").write_text(f"# {heading}\n{(state.time + end) / 2!r}\n{end!r}\n")
        physics: Sequence[str] = ["--hydro"] if state.is_gas else ["--cosmology", "--self-gravity"]
        template = "swift-tube.yml" if state.is_gas else "swift-box.yml"
        cost = execute(
            folder,
            self.program,
            *physics,
            "--threads=1",
            f"--param=Scheduler:max_top_level_cells:{self.cells}",
            fill(template, folder, state, end, step),
        )
        steps = list(np.loadtxt(folder / "timesteps.txt", usecols=12) / 1000)
        return Run(cost, last_snapshot(folder), steps)


def run_phantom_tube(program: Path, folder: Path) -> tuple[float, int]:
    """Seconds and particles of tube 2a, with 64 along half a unit of length."""
    setup = program.with_name("phantomsetup")
    execute(folder, setup, "tube", typed="4\n64\n")
    execute(folder, setup, "tube")
    options = folder / "tube.in"
    options.write_text(re.sub(r"(?m)^( *d?tmax =) *\S+", r"\1 0.2", options.read_text()))
    particles = re.findall(r"npart += +(\d+)", (folder / "log").read_text())[-1]
    return execute(folder, program, options.name).seconds, int(particles)
