"""Open systems of collisionless particles in code units, for the `engine` fixture."""

import os

import h5py
import numpy as np
import pytest

ON_RANKS = pytest.mark.skipif("PARALLAX_MPIEXEC" not in os.environ, reason="built without MPI")

CONFIG = """
[ic]
file = "ic.hdf5"
[units]
length = "code"
[box]
periodic = false
"""


def write_stars(engine, positions, velocities, masses):
    count = len(positions)
    with h5py.File(engine.ic, "w") as ic:
        ic.create_group("Header").attrs.update(NumPart_ThisFile=[0, count], BoxSize=0)
        ic["PartType1/Coordinates"] = np.float64(positions)
        ic["PartType1/Velocities"] = np.broadcast_to(np.float32(velocities), (count, 3))
        ic["PartType1/Masses"] = np.broadcast_to(np.float32(masses), count)
        ic["PartType1/ParticleIDs"] = np.arange(1, count + 1)
    (engine.folder / "run.toml").write_text(CONFIG)
