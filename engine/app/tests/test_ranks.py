"""Runs on several ranks, if PARALLAX_MPIEXEC gives the command that starts them."""

import json
import os
import shutil

import h5py
import numpy as np
import pytest
from test_analysis import PRODUCTS, analyse
from test_restarts import CLUSTERED, RESTART, results, stop_after_one_step

pytestmark = pytest.mark.skipif("PARALLAX_MPIEXEC" not in os.environ, reason="built without MPI")

FORCES = ("time.start=0.4", "time.end=0.4", 'output.extra_fields=["Acceleration"]')


@pytest.fixture(scope="module")
def evolved_box(tmp_path_factory, make_engine):
    engine = make_engine(tmp_path_factory.mktemp("evolved"))
    engine.make_ic("ic.particles_per_side=16")
    engine.run("time.end=0.4")
    return engine.folder / "out/snapshot_000.hdf5"


@pytest.fixture
def clustered(engine, evolved_box):
    shutil.copy(evolved_box, engine.ic)
    return engine


def errors(engine, truth):
    misses = np.linalg.norm(engine.particles("Acceleration") - truth, axis=1)
    return np.percentile(misses / np.linalg.norm(truth, axis=1), [50, 99, 100])


def potential(engine):
    return np.loadtxt(engine.folder / "out/energy.csv", delimiter=",", skiprows=2, ndmin=2)[-1, 2]


def errors_printed(result):
    return [line for line in result.stderr.splitlines() if line.startswith("error:")]


def keep_particles(engine, count):
    with engine.edit_ic() as file:
        for name, dataset in list(file["PartType1"].items()):
            values = dataset[:count]
            del file["PartType1"][name]
            file["PartType1"][name] = values
        for name in ("NumPart_ThisFile", "NumPart_Total"):
            file["Header"].attrs[name] = [0, count, 0, 0, 0, 0]
        del file["Header"].attrs["Omega0"], file["Parameters"].attrs["Omega0"]
    (engine.folder / "run.toml").write_text('[ic]\nfile = "ic.hdf5"\n[gravity]\nsoftening = 20.0\n')


@pytest.mark.parametrize("ranks", [2, 3, 7])
def test_the_same_ic_and_the_same_halos(clustered, ranks):
    engine = clustered
    alone = analyse(engine, "ic.hdf5", *PRODUCTS)
    engine.ranks = ranks
    shared = analyse(engine, "ic.hdf5", *PRODUCTS)
    assert len(alone["Group/GroupLen"]) > 3
    for name, values in alone.items():
        if name.startswith(("Group/GroupLen", "Group/GroupCM", "IDs", "Subhalo", "Density")):
            np.testing.assert_array_equal(shared[name], values, err_msg=name)
        else:  # Sums over ranks, of floats.
            np.testing.assert_allclose(shared[name], values, rtol=1e-5, atol=1e-6, err_msg=name)

    # Five planes of the lattice leave some of seven ranks without any.
    for settings in (["gas.temperature=100"], ["ic.particles_per_side=5"]):
        engine.ranks = 1
        engine.make_ic(*settings)
        whole = engine.ic.read_bytes()
        state = json.loads((engine.folder / "ic.hdf5.evidence.json").read_text())["state"]
        engine.ranks = ranks
        engine.make_ic(*settings)
        assert engine.ic.read_bytes() == whole
        assert state in (engine.folder / "ic.hdf5.evidence.json").read_text()


def test_other_types_join_the_same_groups(clustered):
    with clustered.edit_ic() as file:
        for name, dataset in list(file["PartType1"].items()):
            values = dataset[:]
            del file["PartType1"][name]
            file[f"PartType1/{name}"], file[f"PartType4/{name}"] = values[::2], values[1::2]
        for name in ("NumPart_ThisFile", "NumPart_Total"):
            file["Header"].attrs[name] = [0, 2048, 0, 0, 2048, 0]
    settings = ("analysis.products=groups", "analysis.min_members=3")
    alone = analyse(clustered, "ic.hdf5", *settings)
    clustered.ranks = 5
    shared = analyse(clustered, "ic.hdf5", *settings)
    assert alone["Group/GroupLenType"][:, 4].sum() > 100
    for name in ("Group/GroupLenType", "IDs/ID"):
        np.testing.assert_array_equal(shared[name], alone[name])


@pytest.mark.parametrize("method", ["treepm", "tree"])
def test_forces_are_as_accurate_as_on_one_rank(clustered, method):
    engine, settings = clustered, (*FORCES, f"gravity.method={method}")
    engine.run(*settings, "gravity.tolerance=0")
    truth, energy = engine.particles("Acceleration"), potential(engine)
    engine.run(*settings)
    alone = errors(engine, truth)
    # The answers of one neighbour, of six and of nine are joined by none, one and two blocks.
    for engine.ranks in (2, 7, 10):
        engine.run(*settings)
        # Other groups meet other nodes, whose errors are of the same kind.
        assert np.all(errors(engine, truth)[:2] < 1.25 * alone[:2])
    engine.run(*settings, "gravity.tolerance=0")
    assert errors(engine, truth)[1] < 1e-5  # Rounding of floats.
    assert potential(engine) == pytest.approx(energy, rel=1e-5)


def test_slabs_give_the_bits_of_one_rank(clustered):
    """Two ranks of a CPU hold the whole mesh, and eleven outnumber its planes."""
    engine, settings = clustered, (*FORCES, "gravity.method=pm", "gravity.mesh=8")
    engine.run(*settings)
    alone = engine.particles("Acceleration")
    for engine.ranks in (2, 11):
        engine.run(*settings)
        np.testing.assert_array_equal(engine.particles("Acceleration"), alone)


def test_ranks_that_outnumber_the_planes_all_share_the_transform(clustered):
    """Twelve ranks cut a mesh of 10 into pencils, whose transform rounds in another order."""
    engine = clustered
    settings = (*FORCES, "gravity.method=pm", "gravity.mesh=10")
    power = ('analysis.products=["power"]', "analysis.mesh=10")

    def spectrum():
        with h5py.File(engine.folder / "out/analysis_000.hdf5") as found:
            return found["Power/Power"][:]

    engine.run(*settings, *power)
    forces, expected = engine.particles("Acceleration"), spectrum()
    engine.ranks = 12
    engine.run(*settings, *power)
    np.testing.assert_allclose(engine.particles("Acceleration"), forces, atol=1e-5 * forces.std())
    np.testing.assert_allclose(spectrum(), expected, rtol=1e-5)


@pytest.mark.parametrize("method", ["treepm", "tree"])
def test_ranks_may_outnumber_the_particles(engine, method):
    keep_particles(engine, 3)
    settings = (f"gravity.method={method}", "time.start=0", "time.end=3", "time.max_step=1")
    engine.run(*settings)
    alone = engine.particles("Velocities")
    engine.ranks = 5
    engine.run(*settings)
    assert [rank["particles"] for rank in engine.record()["ranks"]].count(0) >= 2
    np.testing.assert_allclose(engine.particles("Velocities"), alone, rtol=1e-3)


def test_small_steps_follow_the_same_orbits(clustered):
    """With every node opened, only rounding differs, and in so short a time it grows little."""
    engine, settings = clustered, ("time.end=0.41", "gravity.tolerance=0", "gravity.softening=10")
    engine.run(*settings)
    alone, steps = engine.particles("Velocities"), engine.record()["counters"]["steps"]
    assert steps >= 8
    engine.ranks = 3
    engine.run(*settings)
    change = np.linalg.norm(engine.particles("Velocities") - alone, axis=1)
    assert np.percentile(change, 99) < 1e-4 * np.std(alone)


def test_the_same_bits_through_restarts_and_either_way_to_mpi(engine):
    engine.ranks = 2
    engine.run(*CLUSTERED)
    unbroken = results(engine)
    assert engine.record()["counters"]["bytes_between_ranks"] > 0
    shutil.rmtree(engine.folder / "out")
    stop_after_one_step(engine, ["run.toml"], CLUSTERED)
    for _ in range(5):
        engine.call(RESTART, [*CLUSTERED, "run.wall_seconds=0.1"])
    part = sorted((engine.folder / "out/checkpoint").glob("*.1.hdf5"))[-1]
    part.write_bytes(part.read_bytes()[:-1])
    direct = {
        "PARALLAX_GPU_AWARE_MPI": str(int(engine.record()["provenance"]["device"]["kind"] != "gpu"))
    }
    result = engine.call(RESTART, CLUSTERED, env=direct)
    assert result.returncode == 0, result.stderr
    assert f"{part.name} is damaged" in result.stderr
    assert results(engine) == unbroken


def test_a_checkpoint_restarts_on_another_number_of_ranks(clustered):
    engine, settings = clustered, ("time.end=0.41", "gravity.tolerance=0", "gravity.softening=10")
    engine.run(*settings)
    alone = engine.particles("Velocities")
    shutil.rmtree(engine.folder / "out")
    stop_after_one_step(engine, ["run.toml"], settings)
    engine.ic.unlink()
    for engine.ranks in (3, 2, 7, 1):
        stop_after_one_step(engine, RESTART, settings)
    engine.ranks = 2
    assert engine.call(RESTART, settings).returncode == 0
    change = np.linalg.norm(engine.particles("Velocities") - alone, axis=1)
    assert np.percentile(change, 99) < 1e-4 * np.std(alone)


def test_a_set_of_files_is_read_by_fewer_or_more_ranks(engine):
    with engine.edit_ic() as file:
        del file["PartType1/ParticleIDs"]
    engine.run("time.end=0.0625")
    alone = engine.particles("Coordinates")
    for index, rows in enumerate((slice(0, 1000), slice(0, 0), slice(1000, None))):
        with (
            h5py.File(engine.ic) as whole,
            h5py.File(engine.folder / f"set.{index}.hdf5", "w") as part,
        ):
            whole.copy("Header", part)
            for name, dataset in whole["PartType1"].items():
                part[f"PartType1/{name}"] = dataset[rows]
            part["Header"].attrs["NumPart_ThisFile"] = [
                0,
                len(part["PartType1/Masses"]),
                0,
                0,
                0,
                0,
            ]
            part["Header"].attrs["NumFilesPerSnapshot"] = 3
    for engine.ranks in (2, 7):
        engine.run("time.end=0.0625", "ic.file=set")
        np.testing.assert_array_equal(engine.particles("Coordinates"), alone)


@pytest.mark.parametrize(
    ("field", "value", "status", "cause"),
    [
        ("Velocities", np.nan, 2, "ic.hdf5: particle 1728 has a non-finite value"),
        ("ParticleIDs", 1, 2, "duplicate particle ID 1"),
        ("Velocities", 3e37, 1, "particle 1728 has a non-finite or runaway velocity"),
    ],
)
def test_an_error_on_one_rank_stops_all_with_one_message(engine, field, value, status, cause):
    with engine.edit_ic() as file:
        file["PartType1"][field][-1] = value
    engine.ranks = 3
    result = engine.call(["run.toml"])
    assert result.returncode == status
    (message,) = errors_printed(result)
    assert cause in message


def test_a_rank_that_cannot_write_fails_the_run(engine):
    (engine.folder / "out/checkpoint/checkpoint_000000001.2.hdf5.partial/full").mkdir(parents=True)
    engine.ranks = 3
    result = engine.call(["run.toml"])
    assert result.returncode == 1
    (message,) = errors_printed(result)
    assert "on rank 2" in message
    assert engine.record()["status"] == "failed"
    assert engine.call(RESTART).returncode == 2


def test_ranks_share_out_the_devices_and_print_once(engine):
    engine.ranks = 3
    assert engine.run().stdout.count("finished in") == 1
    record = engine.record()
    assert record["provenance"]["ranks"] == 3
    assert sum(rank["particles"] for rank in record["ranks"]) == 12**3
    if record["provenance"]["device"]["kind"] == "virtual":
        assert [rank["device"] for rank in record["ranks"]] == [0, 1, 2]
    assert len(errors_printed(engine.call(["run.toml"], ["time.ned=1"]))) == 1
