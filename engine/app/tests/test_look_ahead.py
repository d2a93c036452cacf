"""No step carries gas through gas, or a particle past a mass, whatever the longest step."""

import numpy as np
import pytest
from gas_boxes import lattice, read_gas, read_log, write_gas
from open_systems import ON_RANKS, write_stars

COLD = 1e-4


def ball(side):
    sites = lattice(side, side, side) - side / 2
    return sites[(sites**2).sum(axis=1) < side**2 / 4]


def write_clouds(engine, box, sides=(6, 6), aim=(1, 0, 0), miss=0.3, bulk=0):
    """The first hits the second, which is at rest, at t = 4. Returns which gas is the first's."""
    first, second = ball(sides[0]) - 80 * np.array(aim), ball(sides[1]) + np.array([0, 0, miss])
    moves = np.arange(len(first) + len(second)) < len(first)
    velocities = np.outer(moves, aim) * 20 + bulk
    write_gas(engine, box, np.r_[first, second] + 10, Velocities=velocities, InternalEnergy=COLD)
    return moves


# The periodic clouds meet across the box's edge, and would go round it many times in a step.
@pytest.mark.parametrize(
    ("box", "sides", "aim", "ranks"),
    [
        (0, (6, 6), (0.6, 0.8, 0), 1),
        (200, (6, 6), (1, 0, 0), 1),
        (0, (5, 9), (0, 1, 0), 1),
        pytest.param(0, (6, 6), (0.6, 0.8, 0), 2, marks=ON_RANKS),
        pytest.param(200, (5, 7), (1, 0, 0), 3, marks=ON_RANKS),
    ],
)
def test_cold_clouds_collide_as_they_do_with_short_steps(engine, box, sides, aim, ranks):
    moves = write_clouds(engine, box, sides, aim)
    settings = (f"box.periodic={str(box > 0).lower()}", "time.end=6")
    speeds = []
    for engine.ranks, step in ((1, 0.03), (ranks, 6)):
        engine.run(*settings, f"time.max_step={step}")
        speeds.append(read_gas(engine)["Velocities"][moves].mean(axis=0) @ aim)
    assert speeds[0] < 10, "they must have collided"
    # Passing through leaves it 20. A tenth of the change allows for so few particles.
    assert speeds[1] == pytest.approx(speeds[0], abs=0.1 * (20 - speeds[0]))


def test_gas_that_goes_round_the_box_in_one_step_is_stopped(engine):
    moves = write_clouds(engine, 200)
    engine.run("time.end=40", "time.max_step=40")
    assert read_gas(engine)["Velocities"][moves, 0].mean() < 15


def test_a_bulk_flow_and_a_miss_take_no_steps(engine):
    counts = []
    for bulk in (0, 64):
        write_clouds(engine, 0, aim=(0.6, 0.8, 0), miss=30, bulk=bulk)
        engine.run("box.periodic=false", "time.end=8", "time.max_step=4")
        counts.append(len(read_log(engine, "steps")))
    assert counts == [3, 3]


def test_a_restart_between_two_looks_has_the_same_bits(engine):
    write_clouds(engine, 0, (5, 7))
    settings = ("box.periodic=false", "time.end=4.5", "time.max_step=4.5")
    engine.run(*settings)
    whole = engine.files()["snapshot_000.hdf5"]
    engine.call(["run.toml"], [*settings, "output.overwrite=true", "run.last_step=7"])
    assert engine.call(["run.toml", "--restart"], settings).returncode == 0
    assert engine.files()["snapshot_000.hdf5"] == whole


@pytest.mark.parametrize("ranks", [1, pytest.param(2, marks=ON_RANKS)])
def test_a_fast_particle_gets_the_impulse_of_a_mass_that_it_passes(engine, ranks):
    rng = np.random.default_rng(1)
    count, speed = 12, 200
    angles, misses = rng.uniform(0, 2 * np.pi, count), rng.uniform(1, 4, count)
    starts = np.c_[-rng.uniform(500, 1500, count), misses * np.cos(angles), misses * np.sin(angles)]
    velocities = np.r_[[[0, 0, 0]], np.tile([speed, 0, 0], (count, 1))]
    write_stars(engine, np.r_[[[0, 0, 0]], starts], velocities, [1] + count * [1e-12])
    engine.ranks = ranks
    engine.run("time.end=2000", "gravity.softening=0.05")
    inwards = -starts[:, 1:] / misses[:, None]
    impulses = (engine.particles("Velocities")[1:, 1:] * inwards).sum(axis=1)
    # The trapezoid rule errs by (step / r)^2 on r^-3, under 9% for 0.3 r, and only the
    # wings have that form, which give a third of the impulse.
    assert impulses == pytest.approx(2 / (misses * speed), rel=0.03)
