"""Runs the engine named by PARALLAX_ENGINE as a user would."""

import json
import os
import resource
import signal
import subprocess

import h5py
import numpy as np
import pytest

COSMOLOGY = "[cosmology]\nomega_m = 0.3\nomega_b = 0.05\nh = 0.7\n"
RECIPE = f"""{COSMOLOGY}
[ic]
file = "ic.hdf5"
particles_per_side = 12
redshift = 15
[box]
size = 6000.0
[spectrum]
sigma8 = 1.5
n_s = 1.0
"""
CONFIG = f"""{COSMOLOGY}
[ic]
file = "ic.hdf5"
[gravity]
softening = 20.0
[time]
end = 0.07
"""


class Engine:
    def __init__(self, folder):
        self.folder = folder
        self.program = os.environ["PARALLAX_ENGINE"]
        self.ranks = 1
        self.ic = folder / "ic.hdf5"
        (folder / "recipe.toml").write_text(RECIPE)
        (folder / "run.toml").write_text(CONFIG)
        self.make_ic()

    def command(self, arguments, settings):
        sets = [word for setting in settings for word in ("--set", setting)]
        launcher = (
            [*os.environ["PARALLAX_MPIEXEC"].split(), str(self.ranks)] if self.ranks > 1 else []
        )
        return [*launcher, self.program, *arguments, *sets]

    def call(self, arguments, settings=(), env=None, **options):
        threads = {"OMP_NUM_THREADS": "1"} if self.ranks > 1 else {}
        return subprocess.run(
            self.command(arguments, settings),
            cwd=self.folder,
            env=os.environ | threads | (env or {}),
            capture_output=True,
            text=True,
            check=False,
            timeout=300,
            **options,
        )

    def make_ic(self, *settings, env=None):
        result = self.call(["--make-ic", "recipe.toml"], ["ic.overwrite=true", *settings], env)
        assert result.returncode == 0, result.stderr

    def write_recipe(self, tables):
        lines = [
            f"{table}.{key} = {json.dumps(value)}\n"
            for table, keys in tables.items()
            for key, value in keys.items()
        ]
        (self.folder / "recipe.toml").write_text("".join(lines))

    def run(self, *settings, env=None):
        result = self.call(["run.toml"], ["output.overwrite=true", *settings], env)
        assert result.returncode == 0, result.stderr
        return result

    def refusal(self, *settings):
        result = self.call(["run.toml"], settings)
        assert result.returncode == 2, result.stderr
        assert not (self.folder / "out").exists()
        return result.stderr

    def edit_ic(self):
        return h5py.File(self.ic, "r+")

    def files(self):
        paths = (self.folder / "out").rglob("*")
        return {path.name: path.read_bytes() for path in paths if path.is_file()}

    def record(self):
        return json.loads((self.folder / "out/run.json").read_text())

    def particles(self, field, kind="PartType1", number=0):
        with h5py.File(self.folder / f"out/snapshot_{number:03}.hdf5") as snapshot:
            group = snapshot[kind]
            return group[field][:][np.argsort(group["ParticleIDs"][:])]


@pytest.fixture
def limit_file_size():
    """For `preexec_fn`: a disk that is full after 3 MiB of any file."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3 << 20, 3 << 20))

    return limit


@pytest.fixture(scope="session")
def make_engine():
    return Engine


@pytest.fixture
def engine(tmp_path):
    return Engine(tmp_path)
