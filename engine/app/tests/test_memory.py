"""What cannot fit is refused before any output, with an amount that it truly needs."""

import os
import re
import resource
import subprocess
import sys

import pytest
from open_systems import ON_RANKS
from test_restarts import RESTART

UNITS = {"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30, "TiB": 1 << 40}
ONE_THREAD = {"OMP_NUM_THREADS": "1"}  # Their stacks count as data.
NEAR = (
    0.8  # The least share of the peak that docs/reference/configuration.md gives for the estimate.
)
NO_STEP = "time.end=0.0625"
GAS = ("gas.temperature=100", "ic.particles_per_side=56")
MAKE_IC = ["--make-ic", "recipe.toml"]
FOUND = ("output.file=found.hdf5", "output.overwrite=true")
ANALYSE = ["--analyse", "ic.hdf5"]


def refusal(engine, arguments, settings, kind=resource.RLIMIT_DATA, limit=48 << 20):
    """The message, and the bytes that it asks for."""
    before = set(engine.folder.rglob("*"))
    result = engine.call(
        arguments, settings, ONE_THREAD, preexec_fn=lambda: resource.setrlimit(kind, (limit, limit))
    )
    assert result.returncode == 2, result.stderr
    assert set(engine.folder.rglob("*")) == before
    amount, unit = re.search(r"needs at least ([\d.]+) (\w+) of memory", result.stderr).groups()
    return result.stderr, float(amount) * UNITS[unit]


def resident_peak(engine, arguments, settings):
    """By way of a small launcher, since a process starts with the peak of its parent."""
    launcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", launcher, *engine.command(arguments, settings)]
    output = subprocess.check_output(command, cwd=engine.folder, env=os.environ | ONE_THREAD)
    return int(output.split()[-1]) << 10


@pytest.mark.parametrize(
    ("recipe", "settings"),
    [
        (["ic.particles_per_side=72"], ["gravity.method=pm", "gravity.mesh=192"]),
        (["ic.particles_per_side=80"], []),
        ([], ["analysis.mesh=192", 'analysis.products=["power"]']),
        (["ic.particles_per_side=80"], ['analysis.products=["groups"]']),
        (GAS, ["hydro.kernel=cubic"]),
        (GAS, ["hydro.kernel=cubic", "hydro.mhd=true", "hydro.initial_field=[1e-12, 0, 0]"]),
    ],
)
def test_a_run_needs_what_it_says(engine, recipe, settings):
    engine.make_ic(*recipe)
    _, needed = refusal(engine, ["run.toml"], [NO_STEP, *settings])
    engine.run(NO_STEP, *settings)
    peak = engine.record()["counters"]["peak_device_bytes"]
    assert NEAR * peak < needed < peak


def test_a_dark_matter_particle_costs_at_most_120_bytes(engine):
    """The mesh and the tree must share their memory for that."""
    engine.make_ic("ic.particles_per_side=64")
    for arguments, last in ((["run.toml"], 1), (RESTART, 4)):
        result = engine.call(arguments, [f"run.last_step={last}"], ONE_THREAD)
        assert "with a checkpoint" in result.stderr
        assert engine.record()["counters"]["peak_device_bytes"] <= 120 * 64**3


def test_so_does_one_whose_groups_are_found(engine):
    groups = [*FOUND, 'analysis.products=["groups"]']
    peaks = []
    for side in (64, 100):
        engine.make_ic(f"ic.particles_per_side={side}", "ic.order=1", "ic.overwrite=true")
        peaks.append(resident_peak(engine, ANALYSE, groups))
    assert peaks[1] - peaks[0] <= 120 * (100**3 - 64**3)


@pytest.mark.parametrize(
    ("arguments", "small", "large"),
    [
        (MAKE_IC, ["ic.overwrite=true"], ["ic.particles_per_side=100"]),
        (MAKE_IC, ["ic.overwrite=true", "ic.order=1"], ["ic.particles_per_side=101"]),
        (MAKE_IC, ["ic.overwrite=true"], ["ic.mesh=192"]),
        (ANALYSE, [*FOUND, 'analysis.products=["power"]'], ["analysis.mesh=192"]),
        (ANALYSE, [*FOUND, 'analysis.products=["density"]'], ["analysis.mesh=240"]),
        (ANALYSE, [*FOUND, 'analysis.products=["image"]'], ["analysis.pixels=2000"]),
    ],
)
def test_an_ic_or_an_analysis_needs_what_it_says(engine, arguments, small, large):
    _, needed = refusal(engine, arguments, small + large)
    peak = resident_peak(engine, arguments, small + large)
    assert NEAR * (peak - resident_peak(engine, arguments, small)) < needed < peak


@pytest.mark.parametrize(
    ("arguments", "settings", "subject"),
    [
        (["run.toml"], ["gravity.mesh=4096"], "this run"),
        (MAKE_IC, ["ic.file=new/ic.hdf5", "ic.particles_per_side=1200"], "a lattice of 1200"),
        (MAKE_IC, ["ic.file=new/ic.hdf5", "zoom.levels=7"], "a lattice of 1536"),
    ],
)
def test_a_limit_on_the_address_space_is_named(engine, arguments, settings, subject):
    message, _ = refusal(engine, arguments, settings, resource.RLIMIT_AS, 4 << 30)
    assert subject in message
    assert "(ulimit -v) is 4 GiB" in message


@ON_RANKS
def test_the_ranks_of_a_host_share_its_memory(engine):
    """The two meshes have 512 GiB."""
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") > 256 << 30:
        pytest.skip("they might fit")
    engine.ranks = 2
    message = engine.refusal("analysis.mesh=4096", 'analysis.products=["power"]')
    assert "for 2 ranks on one host" in message
    assert float(re.search(r"needs at least (\d+) GiB", message)[1]) > 512
