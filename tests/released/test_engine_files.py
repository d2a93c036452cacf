"""The engine opens the checkpoints, run folders, ICs and snapshots of version 0.1.0."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from released_files import (
    AFTER_STEPS,
    ENGINE,
    MPIEXEC,
    NEW_SCHEME,
    ROUNDING,
    assert_agree,
    assert_contains,
    call,
    read_datasets,
    read_dump,
    read_json,
    read_snapshot,
    read_table,
    sets,
)

# What a run takes from a snapshot. It computes the other datasets anew.
READ_FROM_SNAPSHOTS = {
    *("ParticleIDs", "Coordinates", "Velocities", "Masses", "InternalEnergy", "MagneticField"),
    *("Metallicity", "ElementMassFractions", "DelayTime", "StellarFormationTime", "InitialMass"),
    "BH_Mass",
}


def assert_logs_agree(expected):
    steps = read_table(expected / "steps.csv")
    plan = ("step", "time", "active", "wrote_output")
    assert_agree(read_table("out/steps.csv"), {name: steps[name] for name in plan}, 1e-12)

    found, energy = read_table("out/energy.csv"), read_table(expected / "energy.csv")
    # These are small differences of large sums, and round as those do.
    scales = {f"momentum_{axis}": energy["momentum_scale"] for axis in "xyz"}
    scales["imbalance"] = energy["time"] * energy["kinetic"]
    for name, scale in scales.items():
        assert found[name] == pytest.approx(energy.pop(name), abs=ROUNDING * scale.max())
    assert_agree(found, energy, ROUNDING)


def assert_record_goes_on(expected):
    found, record = read_json("out/run.json"), read_json(expected / "run.json")
    del record["config"]["output"]["dir"]
    record["config"].get("conduction", {}).pop("max_iterations", None)  # A restart may change it.
    kept = ["status", "config", "restarts", "snapshots"]
    if not (expected / "subgrid.csv").exists():  # Today's physics forms other stars.
        kept.append("particles")
    assert_contains(found, {key: record[key] for key in kept})
    hashes = [{"sha256": file["sha256"]} for file in record["provenance"]["inputs"]]
    assert_contains(found["provenance"]["inputs"], hashes)
    # Only the steps since the checkpoint may count otherwise than they did then.
    own, then = (read_table(f"{run}/steps.csv") for run in ("out", expected))
    assert (
        found["counters"]["steps"] - own["step"][-1]
        == record["counters"]["steps"] - then["step"][-1]
    )
    for counter, column in (("particle_updates", "active"), ("interactions", "interactions")):
        before = record["counters"][counter] - then[column].sum()
        assert found["counters"][counter] - own[column].sum() == before


def restart_and_compare(command, expected):
    logs = {path.name: path.read_text() for path in Path("out").glob("*.csv")}
    outputs = {path: path.read_bytes() for path in Path("out").glob("*.hdf5")}
    call(*command, "--restart")
    assert {path: path.read_bytes() for path in outputs} == outputs
    (snapshot,) = expected.glob("snapshot_*.hdf5")
    found, fields = read_snapshot(f"out/{snapshot.name}"), read_snapshot(snapshot)
    if "PartType0/Density" in fields:
        assert found.keys() == fields.keys()
        many = named(fields, "PartType[01]/(?!MagneticDivergence).*")
        assert_agree(found, many, NEW_SCHEME, np.median)
    else:
        assert_agree(found, fields, AFTER_STEPS)
        assert_logs_agree(expected)
    for name, text in logs.items():
        assert (Path("out") / name).read_text().startswith(text)
    assert_record_goes_on(expected)


def dump_after(stage, folder):
    (path,) = Path(folder).glob(f"trace_*_{stage}.0.hdf5")
    return read_dump(path)


def named(arrays, pattern):
    return {name: values for name, values in arrays.items() if re.fullmatch(pattern, name)}


@pytest.mark.parametrize(("name", "types"), [("mhd", [0, 1]), ("galaxies", [0, 1, 4, 5])])
def test_a_checkpoint_keeps_every_field_of_every_particle(unpack, name, types):
    """Under 1% of the particles are active in the next step, so its dump shows what was loaded."""
    unpack(name)
    expected = dump_after("opening_kick", "next_step")
    assert np.unique(expected["fields/type"]).tolist() == types
    assert len(np.unique(expected["fields/bin"])) >= 5
    assert [field for field, values in expected.items() if not values.any()] == []

    step = int(read_table("next_step/steps.csv")["step"][-1])
    settings = sets(f"run.last_step={step}", "trace.dumps=stages")
    assert "--restart" in call(ENGINE, f"{name}.toml", "--restart", *settings, status=[1]).stderr
    found = dump_after("opening_kick", "out")
    stored = named(expected, "id|fields/.*")
    # Today's scheme gives the active gas other forces, and may wake other neighbours.
    forces = "fields/gas.acceleration"
    updated = (found[forces] != expected[forces]).any(axis=1)
    assert updated.sum() <= read_table("next_step/steps.csv")["active"][-1]
    assert_agree(
        {name: found[name][~updated] for name in stored},
        {name: values[~updated] for name, values in stored.items()},
        AFTER_STEPS,
    )
    if name == "galaxies":  # These times are doubles, and must stay so.
        assert_agree(found, named(expected, r".*\.(updated|birth|returned_age)"), 1e-12)
    # That step refits the stored tree, so each particle has the nodes that it had then.
    nodes = named(dump_after("build", "next_step"), r"structure/tree\..*")
    assert_agree(dump_after("build", "out"), nodes, AFTER_STEPS)


@pytest.mark.parametrize("name", ["mhd", "galaxies"])
def test_an_interrupted_run_goes_on_with_the_defaults_that_it_had(unpack, name):
    unpack(name)
    restart_and_compare([ENGINE, f"{name}.toml"], Path("end"))


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_checkpoint_of_two_ranks_goes_on(unpack, ranks):
    if ranks > 1 and not MPIEXEC:
        pytest.skip("built without MPI")
    unpack("two_ranks")
    launcher = [*MPIEXEC, ranks] if ranks > 1 else []
    restart_and_compare([*launcher, ENGINE, "galaxies.toml"], Path(f"end_on_{ranks}"))


def test_a_finished_run_is_extended(unpack):
    unpack("dark")
    restart_and_compare([ENGINE, "dark.toml", *sets("time.end=0.255")], Path("end"))


@pytest.mark.parametrize("method", ["pm", "none", "tree"])
def test_so_is_one_that_stored_keys_which_its_gravity_does_not_use(unpack, method):
    unpack("methods")
    Path(method).rename("out")
    call(ENGINE, "methods.toml", "--restart", *sets(f"gravity.method={method}", "time.end=0.0805"))
    found, expected = (
        read_snapshot(f"{run}/snapshot_001.hdf5") for run in ("out", f"end_{method}")
    )
    assert_agree(found, expected, AFTER_STEPS)


def test_a_checkpoint_with_an_aged_tree_goes_on(tmp_path):
    stored = Path(__file__).parent / "0.1.0/aged_tree"
    shutil.copytree(stored / "checkpoint", tmp_path / "out/checkpoint")
    call(ENGINE, shutil.copy(stored / "run.toml", tmp_path), "--restart")
    found = read_snapshot(tmp_path / "out/snapshot_000.hdf5")
    expected = read_snapshot(stored / "expected.hdf5")
    assert_agree(found, expected, AFTER_STEPS)
    # Five kicks round differently, each by a few 1e-7 of the greatest speed. Today's criterion also
    # opens other nodes for a few particles: 2 of the 512 differ by up to 1.7e-5.
    velocities = expected["PartType1/Velocities"]
    error = np.percentile(np.abs(found["PartType1/Velocities"] - velocities).max(axis=1), 99)
    assert error < 1e-5 * np.abs(velocities).max()


def test_a_released_checkpoint_is_saved_again_whole(unpack):
    """A run that stops once more, in today's format, ends on the bits of one that does not."""
    unpack("galaxies")
    shutil.copytree("out", "unbroken")
    call(ENGINE, "galaxies.toml", "--restart", *sets("output.dir=unbroken"))
    step = int(read_table("next_step/steps.csv")["step"][-1])
    call(ENGINE, "galaxies.toml", "--restart", *sets(f"run.last_step={step}"), status=[1])
    Path("out/checkpoint/checkpoint_000000001.hdf5").unlink()
    call(ENGINE, "galaxies.toml", "--restart")
    found, expected = (read_snapshot(f"{run}/snapshot_000.hdf5") for run in ("out", "unbroken"))
    assert_agree(found, expected, 0)


def test_a_restart_knows_the_physics_and_the_steps_under_way(unpack):
    unpack("galaxies")
    changed = sets("black_holes.seed_mass=2e9")
    refusal = call(ENGINE, "galaxies.toml", "--restart", *changed, status=[2]).stderr
    assert "cannot change black_holes.seed_mass" in refusal
    soon = sets(f"time.end={read_table('next_step/steps.csv')['time'][-1]}")
    refusal = call(ENGINE, "galaxies.toml", "--restart", *soon, status=[2]).stderr
    assert "steps under way" in refusal


def assert_starts_from(config, path, time, *settings):
    at_once = (f"ic.file={path}", f"time.end={time}", "output.times=[]", "output.dir=again")
    call(ENGINE, config, *sets(*at_once, *settings))
    stored = read_snapshot(path)
    read = {name: stored[name] for name in stored if name.split("/")[1] in READ_FROM_SNAPSHOTS}
    assert_agree(read_snapshot("again/snapshot_000.hdf5"), read, ROUNDING)


@pytest.mark.parametrize("name", ["dark", "mhd"])
def test_an_ic_starts_a_run_and_has_the_hashes_of_its_evidence(unpack, name):
    unpack(name)
    evidence = read_json("ic.hdf5.evidence.json")
    pins = [f'ic.expected_{key}="{evidence[key]}"' for key in ("sha256", "state")]
    start = 1 / (1 + evidence["recipe"]["ic"]["redshift"])
    assert_starts_from(f"{name}.toml", "ic.hdf5", start, *pins)


@pytest.mark.parametrize("name", ["dark", "mhd", "galaxies"])
def test_a_snapshot_starts_a_run(unpack, name):
    unpack(name)
    config = Path(f"{name}.toml")
    lines = config.read_text().splitlines(keepends=True)
    config.write_text("".join(line for line in lines if not line.startswith("initial_field")))
    last = read_json("end/run.json")["snapshots"][-1]
    # Pinning would give the black holes other velocities at once.
    settings = ["black_holes.pinning=false"] if name == "galaxies" else []
    assert_starts_from(config, f"end/{last['file']}", last["time"], *settings)


def test_a_recipe_makes_its_ic_again_in_the_same_place(unpack):
    unpack("mhd")
    expected = read_snapshot("ic.hdf5")
    before = Path("ic.hdf5").stat().st_ino
    call(ENGINE, "--make-ic", "recipe.toml", *sets("gas.temperature=100", "ic.overwrite=true"))
    assert Path("ic.hdf5").stat().st_ino != before
    assert_agree(read_snapshot("ic.hdf5"), expected, ROUNDING)


def test_a_run_folder_is_overwritten_but_for_other_files(unpack):
    unpack("dark")
    Path("out/notes.txt").write_text("mine")
    call(ENGINE, "dark.toml", *sets("output.overwrite=true", "output.times=[]", "time.end=0.07"))
    assert sorted(path.name for path in Path("out").glob("*.hdf5")) == [
        "analysis_000.hdf5",
        "snapshot_000.hdf5",
    ]
    assert [snapshot["time"] for snapshot in read_json("out/run.json")["snapshots"]] == [0.07]
    assert Path("out/notes.txt").read_text() == "mine"


def test_a_snapshot_gives_the_analysis_that_its_run_wrote(unpack):
    unpack("dark")
    analysis = read_json("out/run.json")["config"]["analysis"]
    keys = ("products", "pixels", "linking_length", "min_members")
    settings = [f"analysis.{key}={analysis[key]}" for key in keys]
    call(ENGINE, "--analyse", "out/snapshot_001.hdf5", *sets("output.file=again.hdf5", *settings))
    assert_agree(read_datasets("again.hdf5"), read_datasets("out/analysis_001.hdf5"), ROUNDING)
