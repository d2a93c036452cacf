"""A galaxy of several particle types, in kpc/h, 1e10 Msun/h and km/s."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from states import Array, sphere, write_ic

GRAVITY = 43009.1
Types = dict[int, dict[str, ArrayLike]]


def write_galaxy(folder: Path, count: int, seed: int, gas: bool) -> int:
    """An exponential disc in a Hernquist halo, each with half of the particles. Returns the count.

    The disc is of stars, or else of gas around a black hole.
    """
    random, half = np.random.default_rng(seed), count // 2
    halo_mass, halo_scale, disc_mass, disc_scale = 100, 30, 2, 3

    def circular_speed(radii: Array) -> Array:
        return np.asarray(np.sqrt(GRAVITY * halo_mass * radii) / (radii + halo_scale))

    halo = sphere("Hernquist", half, seed).positions * halo_scale
    dispersion = circular_speed(np.linalg.norm(halo, axis=1)) / np.sqrt(3)
    radii, angles = random.gamma(2, disc_scale, half), random.uniform(0, 2 * np.pi, half)
    x, y, z = np.cos(angles), np.sin(angles), random.logistic(0, disc_scale / 20, half)
    types: Types = {
        1: {
            "Coordinates": halo,
            "Velocities": random.normal(size=halo.shape) * dispersion[:, None],
            "Masses": halo_mass / half,
        },
        0 if gas else 2: {
            "Coordinates": np.transpose([radii * x, radii * y, z]),
            "Velocities": np.transpose(np.multiply([-y, x, 0 * z], circular_speed(radii))),
            "Masses": disc_mass / half,
        },
    }
    if gas:
        types[0]["InternalEnergy"] = 200  # About 1e4 K.
        centre = np.zeros((1, 3))
        types[5] = {"Coordinates": centre, "Velocities": centre, "Masses": 1e-3, "BH_Mass": 1e-4}
    write_ic(folder, 0, 0, types, expands=False)
    return 2 * half + gas
