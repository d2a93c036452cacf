"""An open run goes on, and stays accurate, however far a few of its particles are."""

import h5py
import numpy as np
import pytest
from gas_boxes import lattice, read_gas, read_log, write_gas
from open_systems import ON_RANKS, write_stars

FORCES = 'output.extra_fields=["Acceleration"]'
SOME_RANKS = [1, pytest.param(3, marks=ON_RANKS)]


def directions(rng, count):
    vectors = rng.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1)[:, None]


def direct_forces(targets, sources, mass, softening):
    """With the cubic spline."""
    apart = sources - targets[:, None]
    support = 2.8 * softening
    u = np.maximum(np.linalg.norm(apart, axis=2) / support, 1e-9)
    inner = 32 / 3 + u**2 * (32 * u - 38.4)
    outer = 64 / 3 - 48 * u + 38.4 * u**2 - 32 / 3 * u**3 - 1 / (15 * u**3)
    strength = np.select([u < 0.5, u < 1], [inner, outer], u**-3) / support**3
    return mass * (apart * strength[:, :, None]).sum(axis=1)


def force_errors(engine, chosen, softening):
    places = engine.particles("Coordinates")
    exact = direct_forces(places[chosen], places, 1 / len(places), softening)
    error = engine.particles("Acceleration")[chosen] - exact
    return np.linalg.norm(error, axis=1) / np.linalg.norm(exact, axis=1)


def write_cluster(engine, *strays):
    """Each stray is a position and a velocity, and they come first."""
    rng = np.random.default_rng(1)
    positions, velocities = rng.normal(size=(300, 3)), 0.3 * rng.normal(size=(300, 3))
    positions[-1] = positions[-2] + 1e-3
    for i, (position, velocity) in enumerate(strays):
        positions[i], velocities[i] = position, velocity
    write_stars(engine, positions, velocities, 1 / 300)


@pytest.mark.parametrize("ranks", SOME_RANKS)
@pytest.mark.parametrize("softening", [1e-2, 1e-3])
def test_an_untruncated_hernquist_sphere_has_accurate_forces(engine, softening, ranks):
    rng = np.random.default_rng(1)
    root = np.sqrt(rng.uniform(size=5000))
    radii = np.sort(root / (1 - root))
    radii[-3:] = 1e6, 1e7, 1e8  # As among 1e8 particles.
    positions = directions(rng, 5000) * radii[:, None]
    write_stars(engine, positions, 0, 1 / 5000)
    engine.ranks = ranks
    result = engine.run("time.end=0", f"gravity.softening={softening}", FORCES)
    assert engine.particles("Coordinates") == pytest.approx(positions, abs=1e-6)
    assert "too distant for the tree" in result.stderr
    # The tree's tolerance is 0.1%, and the positions may add 0.2% to a pair.
    assert np.sqrt(np.mean(force_errors(engine, slice(200), softening) ** 2)) < 3e-3
    # The outermost lack the pull of the distant ones, whose share of the mass is under 1%.
    assert force_errors(engine, slice(-3, None), softening).max() < 0.01


@pytest.mark.parametrize(
    ("speed", "ranks"), [(3e4, 1), (1e11, 1), pytest.param(3e4, 2, marks=ON_RANKS)]
)
def test_an_escaping_particle_leaves_the_rest_accurate(engine, speed, ranks):
    write_cluster(engine, ([0, 0, 0], [speed, 0, 0]))
    engine.ranks = ranks
    engine.run("time.end=2", "time.max_step=0.25", "gravity.softening=0.003", FORCES)
    assert engine.particles("Coordinates")[0, 0] == pytest.approx(2 * speed, rel=1e-6)
    assert np.sqrt(np.mean(force_errors(engine, slice(1, None), 0.003) ** 2)) < 3e-3
    kinetic = read_log(engine, "energy")["kinetic"]
    assert kinetic[-1] == pytest.approx(kinetic[0], rel=1e-6)


def test_a_system_may_fly_any_distance(engine):
    speed = 1e4
    write_stars(engine, [[0, 0, 0.5], [0, 0, -0.5]], [[speed, 0.5, 0], [speed, -0.5, 0]], 0.5)
    result = engine.run("time.end=200", "time.max_step=0.05", "gravity.softening=0.01")
    first, second = engine.particles("Coordinates")
    assert first[0] == pytest.approx(200 * speed)
    assert np.linalg.norm(first - second) == pytest.approx(1, abs=0.01)
    assert not result.stderr


@pytest.mark.parametrize("ranks", SOME_RANKS)
def test_a_distant_particle_returns_and_is_deflected(engine, ranks):
    speed, miss = 1e4, 40
    write_cluster(engine, ([-1e5, miss, 0], [speed, 0, 0]))
    engine.ranks = ranks
    result = engine.run(
        "time.end=12", "time.max_step=12", "gravity.softening=0.02", "time.accuracy=1"
    )
    assert "too distant for the tree" in result.stderr
    # As for the flyby of test_look_ahead.py.
    assert engine.particles("Velocities")[0, 1] == pytest.approx(-2 / (miss * speed), rel=0.03)


def test_a_heavy_distant_particle_and_the_rest_attract_each_other(engine):
    write_stars(engine, [[1e7, 0, 0], [0, 0, 0], [0, 1e-3, 0]], 0, [0.5, 1, 0])
    result = engine.run("time.end=10", "time.max_step=5", "gravity.softening=1")
    assert "too distant for the tree" in result.stderr
    speeds = engine.particles("Velocities")[:2, 0] / (10 / 1e7**2)
    assert speeds == pytest.approx([-1, 0.5], rel=1e-5)


def test_groups_are_found_beside_a_far_outlier(engine):
    clumps = np.r_[lattice(4, 4, 4), lattice(4, 4, 4) + np.array([4.2, 0, 0])]
    write_stars(engine, np.r_[clumps, [[1e9, 0, 0]]], 0, 1)
    settings = ["analysis.linking_length=1.1", 'analysis.products=["groups"]', "units.length=code"]
    result = engine.call(["--analyse", "ic.hdf5"], ["output.file=found.hdf5", *settings])
    assert result.returncode == 0, result.stderr
    with h5py.File(engine.folder / "found.hdf5") as found:
        assert list(found["Group/GroupLen"]) == [64, 64]


def test_a_restart_keeps_the_distant_particles(engine):
    write_cluster(engine, ([1e6, 0, 0], [-1, 2, 0]), ([-2e4, 30, 0], [2e4, 0, 0]))
    settings = ("time.end=1.5", "time.max_step=0.5", "gravity.softening=0.02")
    engine.run(*settings)
    whole = engine.files()
    engine.call(["run.toml"], [*settings, "output.overwrite=true", "run.last_step=3"])
    assert engine.call(["run.toml", "--restart"], settings).returncode == 0
    for name in ("snapshot_000.hdf5", "energy.csv"):
        assert engine.files()[name] == whole[name]


@ON_RANKS
@pytest.mark.parametrize("ranks", [(1, 2), (2, 1)])
def test_they_survive_a_restart_on_other_ranks(engine, ranks):
    write_cluster(engine, ([1e6, 0, 0], [-1, 2, 0]), ([-2e4, 30, 0], [2e4, 0, 0]))
    settings = ("time.end=1.5", "time.max_step=0.5", "gravity.softening=0.02")
    engine.ranks = ranks[0]
    engine.call(["run.toml"], [*settings, "run.last_step=3"])
    engine.ranks = ranks[1]
    assert engine.call(["run.toml", "--restart"], settings).returncode == 0
    assert (engine.particles("ParticleIDs") == np.arange(1, 301)).all()
    expected = np.array([[1e6 - 1.5, 3, 0], [1e4, 30, 0]])
    assert engine.particles("Coordinates")[:2] == pytest.approx(expected, abs=1e-3)


def test_two_systems_too_far_apart_end_the_run(engine):
    cluster = np.random.default_rng(1).normal(size=(300, 3))
    cluster[:100, 0] += 1e7
    write_stars(engine, cluster, 0, 1 / 300)
    result = engine.call(["run.toml"], ["time.end=0", "gravity.softening=0.01"])
    assert result.returncode == 1
    assert "closer than positions resolve" in result.stderr


def test_a_far_outlier_does_not_change_the_density_of_gas(engine):
    densities = []
    for outliers in (np.zeros((0, 3)), [[1e9, 0, 0]]):
        write_gas(engine, 0, np.r_[lattice(6, 6, 6), outliers])
        engine.run("box.periodic=false", "time.end=0.5", "time.max_step=0.25")
        densities.append(read_gas(engine)["Density"])
    assert densities[1][:-1] == pytest.approx(densities[0], rel=1e-3)  # The supports' tolerance.
    assert densities[1][-1] > 0
