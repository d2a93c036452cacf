"""Boxes of gas in code units, for the `engine` fixture."""

import h5py
import numpy as np

CONFIG = """
[ic]
file = "ic.hdf5"
[units]
length = "code"
[gravity]
method = "none"
[hydro]
kernel = "cubic"
[time]
end = 0.0
"""


def lattice(*counts):
    """With unit spacing."""
    return np.indices(counts).reshape(3, -1).T + 0.5


def write_gas(engine, box, positions, **fields):
    count = len(positions)
    fields = {"Velocities": [0, 0, 0], "Masses": 1, "InternalEnergy": 1} | fields
    with h5py.File(engine.ic, "w") as ic:
        ic.create_group("Header").attrs.update(NumPart_ThisFile=[count], BoxSize=box)
        ic["PartType0/Coordinates"] = positions
        for name, values in fields.items():
            shape = (count, 3) if name in ("Velocities", "MagneticField") else count
            if values is not None:
                ic[f"PartType0/{name}"] = np.broadcast_to(np.float32(values), shape)
    (engine.folder / "run.toml").write_text(CONFIG)


def write_blast(engine, side, **fields):
    """Unit energy in the eight particles around the box's corner."""
    positions = lattice(side, side, side)
    hot = np.all(np.abs(positions - side / 2) > side / 2 - 1, axis=1)
    write_gas(engine, side, positions, InternalEnergy=hot / 8, **fields)


def read_gas(engine, number=0):
    with h5py.File(engine.folder / f"out/snapshot_{number:03}.hdf5") as snapshot:
        order = np.argsort(snapshot["PartType0/ParticleIDs"][:])
        return {name: values[:][order] for name, values in snapshot["PartType0"].items()}


def read_log(engine, name):
    return np.genfromtxt(
        engine.folder / f"out/{name}.csv", delimiter=",", skip_header=1, names=True
    )


def energy_error(engine):
    log = read_log(engine, "energy")
    total = log["kinetic"] + log["thermal"] + log["magnetic"]
    assert np.allclose(log["imbalance"], total - total[0], atol=1e-12 * total[0])
    return np.abs(log["imbalance"]).max() / total[0]
