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


def write_far_clouds(engine, distance, stray):
    """Two cold clouds of 27 particles, which come first, collide far from a bigger one."""
    small = lattice(3, 3, 3) / 3
    clouds = np.r_[small - [4, 0, 0], small + np.array([4, 0.05, 0.05])]
    positions = np.r_[clouds + np.array([0, distance, 0]), lattice(8, 8, 8) / 4, [[0, 0, stray]]]
    velocities = np.zeros_like(positions)
    velocities[:27, 0], velocities[27:54, 0] = 10, -10
    write_gas(engine, 0, positions, Velocities=velocities, InternalEnergy=1e-4)


@pytest.mark.parametrize(
    ("distance", "ranks"), [(3e3, 1), (1e5, 1), pytest.param(1e5, 2, marks=ON_RANKS)]
)
def test_far_clouds_collide_beside_a_stray(engine, distance, ranks):
    write_far_clouds(engine, distance, 1e8)
    engine.ranks = ranks
    result = engine.run("box.periodic=false", "time.end=1")
    assert "at first 1," in result.stderr
    assert read_gas(engine)["Velocities"][:27, 0].mean() < 5  # Unhindered, it stays 10.


def test_clouds_that_collide_too_far_out_end_the_run(engine):
    write_far_clouds(engine, 2e6, 1e8)
    result = engine.call(["run.toml"], ["box.periodic=false", "time.end=1"])
    assert result.returncode == 1
    assert "closer than positions resolve" in result.stderr


def write_far_binary(engine, distance, stray):
    """It comes first, and its period is 2 pi."""
    cluster = np.random.default_rng(1).normal(size=(100, 3))
    cluster[-1] = cluster[-2] + 1e-3
    positions = np.r_[[[distance, 0, 0.5], [distance, 0, -0.5], [0, stray, 0]], cluster]
    velocities = np.zeros_like(positions)
    velocities[:2, 1] = 0.5, -0.5
    write_stars(engine, positions, velocities, np.r_[0.5, 0.5, np.full(101, 0.02)])


def test_a_far_binary_stays_bound_beside_a_stray(engine):
    write_far_binary(engine, 2e4, 1e8)
    result = engine.run("time.end=3", "time.max_step=0.1", "gravity.softening=0.05")
    assert "at first 1," in result.stderr
    first, second = engine.particles("Coordinates")[:2]
    assert np.linalg.norm(first - second) == pytest.approx(1, abs=0.01)  # (0.1 radians)^2.


@pytest.mark.parametrize("ranks", [1, pytest.param(2, marks=ON_RANKS)])
def test_distant_particles_that_come_to_interact_return(engine, ranks):
    """The first run is too short for the binary to matter, and its restart is not."""
    write_far_binary(engine, 2e4, 1e8)
    engine.ranks = ranks
    settings = ("time.max_step=0.005", "gravity.softening=0.05")
    assert "at first 3," in engine.run("time.end=0.005", *settings).stderr
    result = engine.call(["run.toml", "--restart"], ["time.end=0.5", *settings])
    assert result.returncode == 0, result.stderr
    with h5py.File(max((engine.folder / "out").glob("snapshot*.hdf5"))) as last:
        first = last["PartType1/Velocities"][:][last["PartType1/ParticleIDs"][:] == 1][0]
    assert first[2] == pytest.approx(-0.5 * np.sin(0.5), abs=0.01)  # The pull of two steps.


def test_a_far_clump_is_not_left_out_of_a_run_for_forces(engine):
    cluster = np.random.default_rng(1).normal(size=(300, 3))
    cluster[:20, 0] += 1e7
    write_stars(engine, cluster, 0, 1 / 300)
    result = engine.call(["run.toml"], ["time.end=0", "gravity.softening=0.01"])
    assert result.returncode == 1
    assert "closer than positions resolve" in result.stderr


def test_blurred_gas_ends_the_run(engine):
    write_gas(engine, 0, np.r_[lattice(6, 6, 6), lattice(6, 6, 6) + 1e7])  # 120 quanta a support.
    result = engine.call(["run.toml"], ["box.periodic=false"])
    assert result.returncode == 1
    assert "gas particle" in result.stderr
    assert "closer than positions resolve" in result.stderr


def test_an_escaping_particle_may_outweigh_the_rest(engine):
    write_cluster(engine, ([0, 0, 0], [3e4, 0, 0]))
    with engine.edit_ic() as ic:
        ic["PartType1/Masses"][0] = 1.5
    engine.run("time.end=2", "time.max_step=0.25", "gravity.softening=0.003", FORCES)
    assert engine.particles("Coordinates")[0, 0] == pytest.approx(6e4, rel=1e-6)
    assert np.sqrt(np.mean(force_errors(engine, slice(1, None), 0.003) ** 2)) < 3e-3


def test_a_particle_whose_tide_matters_is_not_set_aside(engine):
    write_cluster(engine, ([1e6, 0, 0], [0, 0, 0]))
    with engine.edit_ic() as ic:
        ic["PartType1/Masses"][0] = 1e17
    result = engine.call(["run.toml"], ["time.end=1", "gravity.softening=0.01"])
    assert result.returncode == 1
    assert "closer than positions resolve" in result.stderr


@pytest.mark.parametrize("ranks", SOME_RANKS)
def test_gas_that_is_distant_from_the_start_has_its_density_and_field(engine, ranks):
    rng = np.random.default_rng(1)
    root = np.sqrt(rng.uniform(size=1000))
    radii = np.sort(root / (1 - root))
    radii[-3:] = 1e6, 1e7, 1e8
    positions = directions(rng, 1000) * radii[:, None]
    field = np.array([1e-20, 0, 0])
    write_gas(engine, 0, positions, InternalEnergy=0.1 / (1 + radii), MagneticField=field)
    engine.ranks = ranks
    result = engine.run("box.periodic=false", "hydro.mhd=true", "time.end=0")
    assert "too distant for the tree" in result.stderr
    gas = read_gas(engine)
    support = gas["SmoothingLength"].astype(float)
    q = np.linalg.norm(positions - positions[:, None], axis=2) / support[:, None]
    kernel = 2 * np.maximum(1 - q, 0) ** 3 - 8 * np.maximum(0.5 - q, 0) ** 3
    density = 8 / np.pi * kernel.sum(axis=1) / support**3
    assert gas["Density"] == pytest.approx(density, rel=3e-3, abs=0)  # The supports' tolerance.
    assert gas["MagneticField"][:, 0] == pytest.approx(field[0], rel=1e-5, abs=0)


def test_distant_gas_that_can_find_no_density_is_refused(engine):
    write_gas(engine, 0, np.r_[lattice(30, 30, 30), [[5e8, 0, 0]]])
    result = engine.call(["run.toml"], ["box.periodic=false"])
    assert result.returncode == 2
    assert "distant from the start" in result.stderr


def test_a_far_group_is_not_left_out_of_an_analysis(engine):
    write_stars(engine, np.r_[lattice(8, 8, 8), lattice(4, 4, 4) + 1e9], 0, 1)
    settings = ["analysis.linking_length=1.1", 'analysis.products=["groups"]', "units.length=code"]
    result = engine.call(["--analyse", "ic.hdf5"], ["output.file=found.hdf5", *settings])
    assert result.returncode == 2
    assert "shorter than positions resolve" in result.stderr
