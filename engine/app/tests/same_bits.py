"""In exact mode, PARALLAX_ENGINE has the bits of PARALLAX_OTHER_ENGINES after every stage."""

import os

import pytest
from gas_boxes import write_blast
from test_galaxies import EVERYTHING, RANKS
from test_look_ahead import write_clouds
from test_outliers import write_cluster, write_far_clouds

OTHERS = os.environ["PARALLAX_OTHER_ENGINES"].split(":")


def dark_matter(engine):
    return ("time.end=0.15", "gravity.mesh=30")


def open_system(engine):
    return ("box.periodic=false",)


def flyby(engine):
    """One particle is distant throughout, and one returns, passes the rest and leaves again."""
    write_cluster(engine, ([1e6, 0, 0], [-1, 2, 0]), ([-2e4, 30, 0], [2e4, 0, 0]))
    return ("time.end=1.5", "time.max_step=0.5", "gravity.softening=0.02")


def stray_gas(engine):
    write_far_clouds(engine, 1e5, 1e8)
    return ("box.periodic=false", "time.end=0.02", "time.max_step=0.01")


def cold_clouds(engine):
    write_clouds(engine, 200)
    return ("time.end=4", "time.max_step=4")


def magnetic_blast(engine):
    write_blast(engine, 12, MagneticField=[0.1, 0.05, 0], Velocities=[0.3, 0, 0])
    return (
        "hydro.mhd=true",
        "conduction.conductivity=0.1",
        "hydro.kernel=wendland-c2",
        "time.end=2",
        "time.max_step=1",
    )


def galaxies(engine):
    engine.make_ic("gas.temperature=100", "ic.particles_per_side=10", "spectrum.sigma8=2.5")
    return (*EVERYTHING, "conduction.spitzer_fraction=0.3")


@pytest.mark.parametrize(
    ("problem", "ranks"),
    [
        (dark_matter, 1),
        (open_system, 1),
        (flyby, 1),
        (stray_gas, 1),
        (cold_clouds, RANKS[-1]),
        (magnetic_blast, RANKS[-1]),
        (galaxies, 1),
    ],
)
def test_every_stage_has_the_same_bits(engine, problem, ranks):
    settings = (*problem(engine), "trace.hashes=true", "run.exact=true")
    engine.ranks = ranks

    def outcome(*more):
        engine.run(*settings, *more)
        files = engine.files()
        return {name: files[name] for name in files if name.startswith(("snap", "energy", "trace"))}

    expected = outcome()
    assert len(set(expected["trace.csv"].split(b","))) > 20
    assert outcome("run.exact=false")["trace.csv"] != expected["trace.csv"]
    for engine.program in OTHERS:
        found = outcome()
        assert found["trace.csv"].splitlines() == expected["trace.csv"].splitlines()
        assert found == expected
