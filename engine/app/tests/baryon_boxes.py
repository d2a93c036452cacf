"""Boxes of gas with stars or black holes, in kpc, 1e10 Msun and km/s, for the `engine` fixture."""

import h5py
import numpy as np
from gas_boxes import lattice

MYR = 1 / 977.79
HYDROGEN = 308.0  # Atoms per cm^3, at unit density.
ELEMENTS = ("H", "He", "C", "N", "O", "Ne", "Mg", "Si", "Fe", "other")
CONFIG = """
[ic]
file = "ic.hdf5"
[gravity]
method = "none"
[hydro]
kernel = "cubic"
[time]
end = 0.1
max_step = 0.1
"""


def write_baryons(engine, side=6, spacing=1e5, hydrogen=1e-3, gas=None, **others):
    """The spacing is so vast by default that the gas stays still. `others` are PartTypeN tables."""
    sites = spacing * lattice(side, side, side)
    mass = hydrogen / HYDROGEN * spacing**3
    groups = {"PartType0": {"Coordinates": sites, "InternalEnergy": 200.0} | (gas or {})} | others
    counts = [len(groups.get(f"PartType{kind}", {}).get("Coordinates", [])) for kind in range(6)]
    with h5py.File(engine.ic, "w") as ic:
        ic.create_group("Header").attrs.update(NumPart_ThisFile=counts, BoxSize=side * spacing)
        for group, given in groups.items():
            count = len(given["Coordinates"])
            for name, values in ({"Velocities": [[0.0, 0, 0]], "Masses": mass} | given).items():
                ic[f"{group}/{name}"] = np.broadcast_to(values, (count, *np.shape(values)[1:]))
    (engine.folder / "run.toml").write_text(CONFIG)
    return mass


def read_type(engine, kind, number=-1):
    with h5py.File(sorted(engine.folder.glob("out/snapshot_*.hdf5"))[number]) as snapshot:
        group = snapshot[f"PartType{kind}"]
        order = np.argsort(group["ParticleIDs"][:])
        return {name: values[:][order] for name, values in group.items()}


def total(parts, *fields):
    """The sum of the masses, times any fields."""
    sums = []
    for part in parts:
        values = np.float64(part["Masses"])
        for field in fields:
            values = (values.T * part[field].T).T
        sums.append(values.sum(axis=0))
    return sum(sums)
