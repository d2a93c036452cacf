"""Each feature gives a particle about the same work at any size, through a user's commands."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import h5py
import numpy as np
from measures import FORCES_ALONE, Bench, box_recipe, short_steps, typical
from pkdgrav3 import Pkdgrav3
from runs import COSMOLOGY, Cost, Run, RunError, Settings, Swift, execute, physics_of, write_toml
from states import SOFTENING, State, jittered_gas, read_state, sphere
from systems import write_galaxy

WIDER_KERNELS = ("quintic", "wendland-c2", "wendland-c4", "wendland-c6")
PRODUCTS = ("power", "image", "density", "groups", "halos", "subhalos")
SIZES = ("least", "small", "large")
LEAST_PARTICLES = 16**3  # A smaller box of gas cannot hold the widest kernel.
COARSE_STEPS = {"time.max_step": 0.1, "time.accuracy": 0.25}


@dataclass(frozen=True)
class Peers:
    pkdgrav3: Path | None = None
    swift: Path | None = None
    hfof: Path | None = None


@dataclass(frozen=True)
class Result:
    particles: int
    cost: Cost
    peers: dict[str, float] = field(default_factory=dict)  # Each one's time over ours.
    updates: int = 0  # Given with individual steps, which are shorter at a larger size.


@dataclass(frozen=True)
class Size:
    """One of SIZES, with the inputs that its features share. The least shows the start-up."""

    bench: Bench
    scale: float  # Multiplies the particles of the small and the large size.
    name: str
    seed: int
    peers: Peers

    def count(self, small: int) -> int:
        small = max(round(small * self.scale), 2 * LEAST_PARTICLES)
        return (LEAST_PARTICLES, small, 10 * small)[SIZES.index(self.name)]

    def side(self, small: int) -> int:
        return 2 * round(float(np.cbrt(self.count(small**3))) / 2)

    def parallax(self, folder: Path, *arguments: object) -> Cost:
        return execute(folder, self.bench.bin / "parallax", *arguments)

    def make_ic(self, folder: Path, side: int, settings: Settings) -> Result:
        recipe = write_toml(folder / "ic.toml", {**box_recipe(side, self.seed), **settings})
        cost = self.parallax(folder, "ic", recipe)
        return Result(json.loads((folder / "ic.hdf5.evidence.json").read_text())["particles"], cost)

    @cached_property
    def evolution(self) -> Run:
        folder = self.bench.folder("clustered box", self.name)
        self.make_ic(folder, self.side(50), {"ic.redshift": 15})
        settings = {**COSMOLOGY, **COARSE_STEPS, "gravity.softening": SOFTENING, "time.end": 1}
        return self.bench.engine().run_ic(folder, settings)

    @cached_property
    def clustered(self) -> State:
        return read_state(self.evolution.snapshot)


Feature = Callable[[Size, Path], Result]


def subfolder(folder: Path, name: str) -> Path:
    (folder / name).mkdir()
    return folder / name


def full_steps(size: Size, folder: Path, state: State, settings: Settings) -> Result:
    """A few steps of all particles. Without `settings`, the peers take them too."""
    run = short_steps(size.bench.engine({**FORCES_ALONE, **settings}), folder, state)
    peers = {}
    if size.peers.pkdgrav3 and not settings and not state.is_gas:
        seconds, _ = Pkdgrav3(size.peers.pkdgrav3).forces(subfolder(folder, "pkdgrav3"), state)
        peers["pkdgrav3"] = seconds / typical(run.forces)
    if size.peers.swift and not settings and state.box:
        theirs = short_steps(Swift(size.peers.swift, 8), subfolder(folder, "swift"), state)
        peers["SWIFT"] = typical(theirs.steps) / typical(run.steps)
    return Result(state.count, run.cost, peers)


def box_ic(settings: Settings, side: int, size: Size, folder: Path) -> Result:
    return size.make_ic(folder, size.side(side), settings)


def zoom_ic(gas: bool, size: Size, folder: Path) -> Result:
    """Each size has one more level, around the same halo of the same parent."""
    levels = max(1, 1 + round(np.log2(size.scale) / 3)) + SIZES.index(size.name)
    zoom = {"zoom.levels": levels, "zoom.radius": 1, "zoom.redshift": 2, "zoom.outer_per_side": 12}
    baryons = {"gas.temperature": 100} if gas else {}
    return size.make_ic(folder, 24, {"ic.redshift": 15, **zoom, **baryons})


def box_run(size: Size, _folder: Path) -> Result:
    return Result(size.clustered.count, size.evolution.cost, updates=size.evolution.updates)


def box_steps(settings: Settings, size: Size, folder: Path) -> Result:
    return full_steps(size, folder, size.clustered, settings)


def zoom_run(gas: bool, size: Size, folder: Path) -> Result:
    """A real zoom from its start. All sizes have the same softenings."""
    count = zoom_ic(gas, size, folder).particles
    settings = {
        **COSMOLOGY,
        **COARSE_STEPS,
        **({"conduction.spitzer_fraction": 1 / 3, "hydro.kernel": "cubic"} if gas else {}),
        "gravity.softening": [SOFTENING * factor for factor in (0.25, 0.25, 1, 2)],
        "time.end": 0.125 if gas else 1 / 3,
    }
    run = size.bench.engine().run_ic(folder, settings)
    return Result(count, run.cost, updates=run.updates)


def open_sphere(profile: str, size: Size, folder: Path) -> Result:
    return full_steps(size, folder, sphere(profile, size.count(60000), size.seed), {})


def coincident(size: Size, folder: Path) -> Result:
    """All particles lie within one softening length."""
    state = sphere("Plummer", size.count(20000), size.seed)
    return full_steps(size, folder, state, {"gravity.softening": 100})


def galaxy(gas: bool, size: Size, folder: Path) -> Result:
    count = write_galaxy(folder, size.count(20000 if gas else 40000), size.seed, gas)
    settings: dict[str, object] = {
        "gravity.method": "tree",
        "gravity.softening": [0.05, 0.3, 0.05],
        "time.end": 2e-4,
        "time.max_step": 5e-5,
    }
    if gas:
        models = ("cooling", "star_formation", "winds", "stellar_evolution", "black_holes")
        settings |= {f"{model}.enabled": True for model in models}
        settings |= {"black_holes.seeding": False, "hydro.kernel": "cubic"}
    run = size.bench.engine().run_ic(folder, settings)
    return Result(count, run.cost, updates=run.updates)


def gas_steps(settings: Settings, size: Size, folder: Path) -> Result:
    return full_steps(size, folder, jittered_gas(size.side(38), size.seed), settings)


def conduction(size: Size, folder: Path) -> Result:
    """At every size, heat crosses about one spacing in a step."""
    state = jittered_gas(size.side(38), size.seed)
    uneven = replace(
        state, energies=np.random.default_rng(size.seed).lognormal(0, 0.02, state.count)
    )
    return full_steps(size, folder, uneven, {"conduction.conductivity": 5e5 / state.side**2})


def still_box(size: Size, folder: Path, settings: Settings) -> Path:
    """The configuration of the clustered box without gravity, which leaves input and output."""
    files = {"ic.file": str(size.evolution.snapshot), "gravity.method": "none"}
    return size.bench.engine().configure(folder, {**COSMOLOGY, **files, **settings})


def snapshots(size: Size, folder: Path) -> Result:
    config = still_box(size, folder, {"time.end": 1.004, "output.times": [1.001, 1.002, 1.003]})
    return Result(size.clustered.count, execute(folder, size.bench.engine().program, config))


def checkpoints(size: Size, folder: Path) -> Result:
    """A restart from a checkpoint, which writes another after every step."""
    settings = {"time.end": 1.1, "run.checkpoints": True, "run.checkpoint_seconds": 0}
    command = [size.bench.engine().program, still_box(size, folder, settings)]
    execute(folder, *command, "--set", "run.last_step=1", status=1)
    return Result(size.clustered.count, execute(folder, *command, "--restart"))


def hfof_over_ours(size: Size, folder: Path, hfof: Path) -> float:
    with h5py.File(folder / "found.hdf5") as file:
        ours, count = dict(file["Group"].attrs), len(file["Group/GroupLen"])
    np.save(folder / "positions.npy", size.clustered.positions)
    script = Path(__file__).with_name("hfof_groups.py")
    linking = (size.clustered.box, ours["LinkingLength"], ours["MinMembers"])
    execute(folder, "env", f"PYTHONPATH={hfof}", sys.executable, script, "positions.npy", *linking)
    seconds, theirs = np.load(folder / "groups.npy")
    if abs(theirs - count) > 1:  # Rounding may decide a link.
        raise RunError(f"hfof finds {theirs:.0f} groups, and Parallax {count}")
    return float(seconds / ours["Seconds"])


def analysis(product: str, size: Size, folder: Path) -> Result:
    settings = ["--set", "output.file=found.hdf5", "--set", f'analysis.products=["{product}"]']
    engine = size.bench.engine().program
    cost = execute(folder, engine, "--analyse", size.evolution.snapshot, *settings)
    hfof = size.peers.hfof if product == "groups" else None
    peers = {"hfof": hfof_over_ours(size, folder, hfof)} if hfof else {}
    return Result(size.clustered.count, cost, peers)


def report(size: Size, folder: Path) -> Result:
    size.parallax(folder, "analyse", size.evolution.snapshot, "--out", "analysis")
    return Result(size.clustered.count, size.parallax(folder, "report", "analysis"))


def perturb(size: Size, folder: Path) -> Result:
    cost = size.parallax(folder, "perturb", size.evolution.snapshot, "--out", "out", "--members", 2)
    return Result(size.clustered.count, cost)


def compare(size: Size, folder: Path) -> Result:
    """A snapshot against a copy that differs in its last bits."""
    perturb(size, folder)
    copy = next(folder.glob("out/members/1/*.hdf5"))
    cost = size.parallax(folder, "compare", size.evolution.snapshot, copy)
    return Result(size.clustered.count, cost)


def check(size: Size, folder: Path) -> Result:
    """Without its report, whose Python would hide the cost of the smaller sizes."""
    count = size.make_ic(folder, size.side(26), {"ic.redshift": 15}).particles
    physics = physics_of(read_state(folder / "ic.hdf5"))
    config = size.bench.engine().configure(folder, {**physics, "time.end": 0.125})
    command = ["env", "PARALLAX_PYTHON=/bin/false", size.bench.bin / "parallax", "check", config]
    return Result(count, execute(folder, *command, "--out", "check"))


FEATURES: dict[str, Feature] = {
    "ic-box": partial(box_ic, {}, 74),
    "ic-gas": partial(box_ic, {"gas.temperature": 100}, 50),
    "ic-zoom": partial(zoom_ic, True),
    "box-run": box_run,
    "box-treepm": partial(box_steps, {}),
    "box-pm": partial(box_steps, {"gravity.method": "pm"}),
    "box-exact": partial(box_steps, {"run.exact": True}),
    "box-groups": partial(box_steps, {"analysis.products": ["groups"]}),
    "zoom-dark": partial(zoom_run, False),
    "zoom-gas": partial(zoom_run, True),
    "open-plummer": partial(open_sphere, "Plummer"),
    "open-hernquist": partial(open_sphere, "Hernquist"),
    "open-coincident": coincident,
    "open-disc": partial(galaxy, False),
    "gas-cubic": partial(gas_steps, {}),
    **{f"gas-{name}": partial(gas_steps, {"hydro.kernel": name}) for name in WIDER_KERNELS},
    "gas-mhd": partial(gas_steps, {"hydro.mhd": True, "hydro.initial_field": [0.5, 0, 0]}),
    "gas-conduction": conduction,
    "full-physics": partial(galaxy, True),
    "snapshots": snapshots,
    "checkpoints": checkpoints,
    **{f"analysis-{product}": partial(analysis, product) for product in PRODUCTS},
    "perturb": perturb,
    "compare": compare,
    "check": check,
    "report": report,
}
