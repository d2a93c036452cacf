"""The particles that all codes start from, in kpc/h, 1e10 Msun/h and km/s."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

OMEGA_M, OMEGA_B, HUBBLE = 0.308, 0.0482, 0.678
SOFTENING = 30.0
SPACING = 50000 / 64
KPC_IN_CM = 3.085678e21


@dataclass(frozen=True)
class State:
    """Particles of one mass, whose IDs count from 1."""

    time: float
    box: float
    mass: float
    positions: Array
    velocities: Array
    is_gas: bool = False

    @property
    def count(self) -> int:
        return len(self.positions)

    @property
    def side(self) -> int:
        return round(float(np.cbrt(self.count)))

    def at_rest(self) -> State:
        return replace(self, velocities=np.zeros_like(self.velocities))

    def tiled(self, copies: int) -> State:
        """Repeats the box `copies` times along each axis."""
        corners = itertools.product(range(copies), repeat=3)
        return replace(
            self,
            box=self.box * copies,
            positions=np.concatenate([self.positions + self.box * np.array(c) for c in corners]),
            velocities=np.tile(self.velocities, (copies**3, 1)),
        )

    def write(self, folder: Path) -> Path:
        """Writes an IC that Parallax, GADGET-4 and SWIFT all read."""
        path, kind = folder / "ic.hdf5", 0 if self.is_gas else 1
        only = np.arange(6) == kind
        with h5py.File(path, "w") as file:
            file.create_group("Header").attrs.update(
                NumPart_ThisFile=(only * self.count).astype("u4"),
                NumPart_Total=(only * self.count).astype("u4"),
                NumPart_Total_HighWord=np.zeros(6, "u4"),
                MassTable=only * self.mass,
                BoxSize=self.box,
                Time=self.time,
                Redshift=0 if self.is_gas else 1 / self.time - 1,
                NumFilesPerSnapshot=1,
                Flag_Entropy_ICs=0,
            )
            group = file.create_group(f"PartType{kind}")
            group["Coordinates"] = self.positions
            group["Velocities"] = self.velocities.astype("f4")
            group["ParticleIDs"] = np.arange(1, self.count + 1, dtype="u4")
            group["Masses"] = np.full(self.count, self.mass, "f4")
            if self.is_gas:
                group["InternalEnergy"] = np.ones(self.count, "f4")
                group["SmoothingLength"] = np.full(self.count, 1.23 * self.box / self.side, "f4")
        return path


def by_id(snapshot: Path, field: str) -> Array:
    with h5py.File(snapshot) as file:
        matter = file["PartType1"]
        return np.asarray(matter[field], np.float64)[np.argsort(matter["ParticleIDs"])]


def read_state(snapshot: Path) -> State:
    """Reads a dark-matter snapshot of GADGET-4 or Parallax, and converts its lengths to kpc/h."""
    with h5py.File(snapshot) as file:
        header = dict(file["Header"].attrs)
        to_kpc = round(file["Parameters"].attrs["UnitLength_in_cm"] / KPC_IN_CM)
        mass = header["MassTable"][1] or file["PartType1/Masses"][0]
    positions = by_id(snapshot, "Coordinates") * to_kpc
    box = float(header["BoxSize"]) * to_kpc
    return State(float(header["Time"]), box, float(mass), positions, by_id(snapshot, "Velocities"))


def jittered_gas(side: int) -> State:
    cells = np.indices((side,) * 3).reshape(3, -1).T
    positions = (cells + np.random.default_rng(1).uniform(0.4, 0.6, cells.shape)) / side
    return State(0, 1, side**-3.0, positions, np.zeros_like(positions), is_gas=True)
