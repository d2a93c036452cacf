"""Small runs and snapshots, for the tests of compare and bisect."""

from __future__ import annotations

import shutil
from pathlib import Path

import h5py
from test_command_line import PROGRAM, RECIPE, parallax

ENGINE = PROGRAM.with_name("parallax-cpu")
CONFIG = """
ic = {file = "ic.hdf5"}
cosmology = {omega_m = 0.3, omega_b = 0.05, h = 0.7}
gravity = {softening = 200.0}
hydro = {kernel = "cubic"}
time = {end = 0.03}
output = {times = [0.02, 0.025]}
"""


def write_run(folder: Path) -> Path:
    """The configuration of a box with gas, and its initial conditions."""
    (folder / "recipe.toml").write_text(RECIPE + "gas = {temperature = 100}")
    assert parallax("ic", folder / "recipe.toml").returncode == 0
    (folder / "run.toml").write_text(CONFIG)
    return folder / "run.toml"


def run(config: Path, name: str, *settings: str) -> Path:
    sets = [word for setting in (f"output.dir={name}", *settings) for word in ("--set", setting)]
    assert parallax(config, *sets, program=ENGINE).returncode == 0
    return config.with_name(name)


def edited(source: Path, copy: Path) -> h5py.File:
    shutil.copy(source, copy)
    return h5py.File(copy, "r+")
