"""pkdgrav3's forces, in the terms of the other codes."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from runs import execute
from states import Array, State

SUPPORT = 2.8  # Of the cubic spline, in Plummer-equivalent softenings.
REPEATS = 3


def write_tipsy(path: Path, state: State, length: float) -> None:
    """The box is centred on the origin, and a kernel's support is twice the stored softening."""
    table = np.zeros((state.count, 9), ">f4")
    table[:, 0] = state.mass
    table[:, 1:4] = (state.positions - state.box / 2) / length
    table[:, 7] = SUPPORT * state.softening / 2 / length
    counts = np.array([state.count, 3, 0, state.count, 0, 0], ">i4")
    path.write_bytes(np.array(1, ">f8").tobytes() + counts.tobytes() + table.tobytes())


def kernel_difference(state: State, sampled: NDArray[np.int_]) -> Array:
    """The acceleration under the cubic spline less that under K1 (Dehnen 2001), with G = 1."""
    support = SUPPORT * state.softening
    by_x = state.positions[np.argsort(state.positions[:, 0])]
    along_x = by_x[:, 0].copy()
    images = (-state.box, 0, state.box) if state.box else (0,)
    difference = np.zeros((len(sampled), 3))

    def nearest(apart: Array) -> Array:
        return apart - state.box * np.round(apart / state.box) if state.box else apart

    for row, target in enumerate(state.positions[sampled]):
        slabs = np.searchsorted(along_x, np.add.outer(images, [-support, support]) + target[0])
        apart = nearest(np.concatenate([by_x[first:end] for first, end in slabs]) - target)
        u = np.linalg.norm(apart, axis=1) / support
        inside = (u > 0) & (u < 1)
        apart, u = apart[inside], u[inside]
        core = 32 / 3 + u**2 * (32 * u - 38.4)
        rim = 64 / 3 - 48 * u + 38.4 * u**2 - 32 / 3 * u**3 - 1 / (15 * u**3)
        k1 = (175 - 294 * u**2 + 135 * u**4) / 16
        difference[row] = (np.where(u < 0.5, core, rim) - k1) @ apart
    return difference * (state.mass / support**3)


@dataclass(frozen=True)
class Pkdgrav3:
    program: Path
    theta: float = 0.7

    def forces(self, folder: Path, state: State) -> tuple[float, Array]:
        """The seconds for its tree and gravity, and the accelerations with G = 1."""
        length = state.box or 1
        write_tipsy(folder / "ic.std", state, length)
        request = {"periodic": state.box > 0, "theta": self.theta, "repeats": REPEATS}
        (folder / "request.json").write_text(json.dumps(request))
        execute(folder, self.program, "-sz", 1, Path(__file__).with_name("pkdgrav3_forces.py"))
        with np.load(folder / "forces.npz") as found:
            return float(np.median(found["seconds"])), found["forces"] / np.float64(length**2)
