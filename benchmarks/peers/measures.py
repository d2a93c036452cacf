"""Each function times one piece of work on every code, back to back."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, Union

import h5py
import numpy as np
from pkdgrav3 import Pkdgrav3, kernel_difference
from runs import (
    COSMOLOGY,
    Gadget4,
    Parallax,
    Run,
    Settings,
    Swift,
    execute,
    run_phantom_tube,
    write_toml,
)
from states import SPACING, State, by_id, jittered_gas, read_state

Code = Union[Parallax, Gadget4, Swift]
Row = dict[str, Any]

STEPS = 6
SHORT_STEP = (
    2e-6  # In ln a or code units. No particle moves by a thousandth of the softening in all steps.
)
FORCES_ALONE: dict[str, object] = {"output.energy_every": 2 * STEPS}  # The peers sum no potential.
LONGEST_STEP = 0.025
PEERS_LONGEST_STEP = 0.04
PHANTOM_ERRORS = (0.0131, 0.0143)  # Of density and By: docs/measurements.md.
TUBE_RESOLUTIONS = range(96, 193, 8)


def typical(steps: list[float]) -> float:
    """The median step, without the two that warm up and the last, which writes a snapshot."""
    return median(steps[2:-1])


def short_steps(code: Code, folder: Path, state: State) -> Run:
    return code.run(folder, state, state.time_after(STEPS * SHORT_STEP), SHORT_STEP * 1.01)


def box_recipe(side: int, seed: int = 1) -> Settings:
    lattice = {"ic.file": "ic.hdf5", "ic.particles_per_side": side, "box.size": side * SPACING}
    field = {"ic.redshift": 63, "ic.seed": seed, "spectrum.sigma8": 0.9, "spectrum.n_s": 1}
    return {**lattice, **field, **COSMOLOGY}


@dataclass(frozen=True)
class Bench:
    bin: Path
    out: Path

    def engine(self, settings: Mapping[str, object] | None = None) -> Parallax:
        return Parallax(self.bin / "parallax-cpu", settings or {})

    def folder(self, *names: str) -> Path:
        print(*names, sep=": ", flush=True)
        folder = self.out.joinpath("runs", *(name.replace(" ", "_") for name in names))
        folder.mkdir(parents=True)
        return folder

    def truth(self, *question: object) -> str:
        command = [str(self.bin / "parallax-benchmark-truth"), *map(str, question)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def early_state(self, name: str, side: int) -> State:
        folder = self.folder(name)
        execute(
            folder, self.bin / "parallax", "ic", write_toml(folder / "ic.toml", box_recipe(side))
        )
        return read_state(folder / "ic.hdf5")

    def evolved(self, early: State) -> State:
        folder = self.folder("clustered state")
        return read_state(self.engine().run(folder, early, 1, LONGEST_STEP).snapshot)

    def forces(
        self, work: str, state: State, codes: Mapping[str, Code | Pkdgrav3]
    ) -> Iterator[Row]:
        """The particles start at rest, so their velocities give the forces of any code."""
        state = state.at_rest()
        exact = self.truth("forces", state.write(self.folder(work, "truth")), state.softening)
        table = np.loadtxt(exact.splitlines())
        sampled, truth = table[:, 0].astype(int) - 1, table[:, 1:]
        to_own_kernel = kernel_difference(state, sampled)
        for name, code in codes.items():
            row: Row = {"work": work, "code": name, "whole_step": False}
            folder = self.folder(work, name)
            if isinstance(code, Pkdgrav3):
                row["seconds"], found = code.forces(folder, state)
                gained = found[sampled] + to_own_kernel
            else:
                run = short_steps(code, folder, state)
                gained = by_id(run.snapshot, "Velocities")[sampled]
                row |= {"seconds": typical(run.forces or run.steps), "step": typical(run.steps)}
                if not run.forces:
                    row |= {"whole_step": True, "note": "whole steps of both codes"}
            # One factor is fitted, for each code's units and its last half step.
            gained /= np.median((gained * truth).sum(1) / (truth * truth).sum(1))
            errors = np.linalg.norm(gained - truth, axis=1) / np.linalg.norm(truth, axis=1)
            remove_particles(folder)
            yield row | dict(zip(("median", "99%"), np.percentile(errors, [50, 99])))

    def whole_run(self, side: int, codes: Mapping[str, Code]) -> list[Row]:
        work, state = "whole run", self.early_state("IC of the run", side)
        rows = []
        for name, code in codes.items():
            step = LONGEST_STEP if isinstance(code, Parallax) else PEERS_LONGEST_STEP
            run = code.run(self.folder(work, name), state, 1, step)
            rows.append({"work": work, "code": name, "seconds": run.cost.seconds})
        return rows

    def gas(self, side: int, codes: Mapping[str, Code]) -> list[Row]:
        work, state, step = "SPH step", jittered_gas(side), 1e-4
        runs = {n: c.run(self.folder(work, n), state, STEPS * step, step) for n, c in codes.items()}
        return [{"work": work, "code": n, "seconds": typical(r.steps)} for n, r in runs.items()]

    def tube(self, phantom: Path) -> list[Row]:
        """Parallax's resolution rises until it has Phantom's errors."""
        work = "tube 2a"
        physics = {"units.length": "code", "gravity.method": "none", "hydro.mhd": True}
        for n in TUBE_RESOLUTIONS:
            folder = self.folder(work, f"Parallax {n}")
            self.truth("tube", n, folder / "ic.hdf5")
            run = self.engine().run_ic(
                folder, {**physics, "time.end": 0.2, "time.max_step": 0.2 / 16}
            )
            errors = list(map(float, self.truth("tube-errors", n, run.snapshot).split()))
            if reached := all(own <= goal for own, goal in zip(errors, PHANTOM_ERRORS)):
                break
        with h5py.File(run.snapshot) as file:
            own = file["Header"].attrs["NumPart_Total"][0]
        note = f"n = {n}, {own} particles; L1 {errors[0]:.4f} and {errors[1]:.4f}"
        name = "Parallax" if reached else "Parallax, short of Phantom's errors"
        seconds, particles = run_phantom_tube(phantom, self.folder(work, "Phantom"))
        quoted = f"n = 128, {particles} particles; L1 as in the manual: {PHANTOM_ERRORS}"
        return [
            {"work": work, "code": name, "seconds": run.cost.seconds, "note": note},
            {"work": work, "code": "Phantom", "seconds": seconds, "note": quoted},
        ]

    def growth(self, clustered: State, copies: int) -> Row:
        """Measures how time and memory grow from a state to many copies of it."""
        times, peaks, counts = [], [], []
        for state in (clustered, clustered.tiled(copies)):
            folder = self.folder("full steps", f"{state.side} per side")
            run = short_steps(self.engine(FORCES_ALONE), folder, state)
            times.append(typical(run.steps) / state.count)
            remove_particles(folder)
        for state in (clustered, clustered.tiled(2)):
            folder = self.folder("memory", f"{state.side} per side")
            end = state.time_after(LONGEST_STEP)
            peaks.append(self.engine().run(folder, state, end, LONGEST_STEP).cost.peak_bytes)
            counts.append(state.count)
            remove_particles(folder)
        return {
            "sides": [clustered.side, clustered.side * copies],
            "seconds_per_particle": times,
            "bytes_per_added_particle": (peaks[1] - peaks[0]) / (counts[1] - counts[0]),
        }


def remove_particles(folder: Path) -> None:
    for pattern in ("*.hdf5", "ic.std", "*.np[yz]"):
        for file in folder.rglob(pattern):
            file.unlink()
