import hashlib

import h5py
import numpy as np
import pytest

FORCES_ONLY = ("time.end=0.0625", "output.extra_fields=Acceleration")


def replace(group, name, values, new_name=None):
    del group[name]
    group[new_name or name] = values


def as_gadget4_in_mpc(ic):
    group = ic["PartType1"]
    replace(group, "Coordinates", (group["Coordinates"][:] / 1000).astype(">f8"))
    replace(group, "ParticleIDs", group["ParticleIDs"][:].astype("u4") + 2**31)
    ic["Header"].attrs["MassTable"] = [0, group["Masses"][0]]
    del group["Masses"]
    for name in ("NumPart_ThisFile", "NumPart_Total"):
        ic["Header"].attrs[name] = ic["Header"].attrs[name][:2]
    ic["Header"].attrs["BoxSize"] = ic["Parameters"].attrs["BoxSize"] = 6.0
    ic["Parameters"].attrs["UnitLength_in_cm"] = 3.08567758e24
    return ["gravity.softening=0.02"]


def with_a_bare_header(ic):
    del ic["Parameters"]
    for name in set(ic["Header"].attrs) - {"NumPart_ThisFile"}:
        del ic["Header"].attrs[name]
    del ic["PartType1/ParticleIDs"]
    return ["box.size=6000", "time.start=0.0625"]


def with_seven_types_and_outside_the_box(ic):
    header, group = ic["Header"].attrs, ic["PartType1"]
    header["NumPart_ThisFile"] = [*header["NumPart_ThisFile"], 0]
    header["NumPart_Total_HighWord"] = np.zeros(7, "u4")
    header["BoxSize"] = [6000.0] * 3
    header["Time"] = [header["Time"]]
    replace(group, "Coordinates", (group["Coordinates"][:] + 100) % 6000 - 100)
    replace(group, "ParticleIDs", group["ParticleIDs"][:] - 1)
    return []


@pytest.mark.parametrize(
    "rewrite", [as_gadget4_in_mpc, with_a_bare_header, with_seven_types_and_outside_the_box]
)
def test_other_codes_conventions_give_the_same_forces(engine, rewrite):
    engine.run(*FORCES_ONLY)
    expected = engine.particles("Acceleration")
    with engine.edit_ic() as ic:
        settings = rewrite(ic)
    engine.run(*FORCES_ONLY, *settings)
    # Rounding of the converted positions, through float sums.
    assert np.abs(engine.particles("Acceleration") - expected).max() < 1e-5 * np.abs(expected).max()


def test_without_expansion_times_are_in_the_unit_of_the_ic(engine):
    config = '[ic]\nfile = "ic.hdf5"\n[gravity]\nsoftening = 20.0\n[time]\nmax_step = 0.25\n'
    (engine.folder / "run.toml").write_text(config)
    engine.run("time.start=0", "time.end=1")
    expected = engine.particles("Velocities")
    with engine.edit_ic() as ic:
        settings = as_gadget4_in_mpc(ic)
        ic["Header"].attrs["Time"] = 0.001
        ic["Parameters"].attrs["ComovingIntegrationOn"] = 0
    engine.run("time.end=0.002", "time.max_step=0.00025", *settings)
    assert np.abs(engine.particles("Velocities") - expected).max() < 1e-5 * np.abs(expected).max()


def test_a_set_of_files_is_read_whole_or_not_at_all(engine):
    engine.run()
    expected = engine.particles("Coordinates")
    for index, rows in enumerate((slice(0, 1000), slice(0, 0), slice(1000, None))):
        part = engine.folder / f"set.{index}.hdf5"
        part.write_bytes(engine.ic.read_bytes())
        with h5py.File(part, "r+") as ic:
            group = ic["PartType1"]
            for name in list(group):
                replace(group, name, group[name][rows])
            ic["Header"].attrs["NumPart_ThisFile"] = [0, len(group["Masses"]), 0, 0, 0, 0]
            ic["Header"].attrs["NumFilesPerSnapshot"] = 3
    for name in ("set", "set.hdf5", "set.2.hdf5"):
        engine.run(f"ic.file={name}")
        assert np.array_equal(engine.particles("Coordinates"), expected)
    (engine.folder / "set.1.hdf5").unlink()
    assert "set.1.hdf5: missing" in engine.call(["run.toml"], ["ic.file=set"]).stderr


def test_the_configurations_h_wins_and_the_log_says_so(engine):
    assert "the configuration's 0.68 is used" in engine.run("cosmology.h=0.68").stderr
    with h5py.File(engine.folder / "out/snapshot_000.hdf5") as snapshot:
        assert snapshot["Header"].attrs["HubbleParam"] == 0.68


def test_a_snapshot_has_what_readers_look_for(engine):
    engine.run("output.extra_fields=Acceleration")
    with h5py.File(engine.folder / "out/snapshot_000.hdf5") as snapshot:
        assert set(snapshot) == {"Header", "Parameters", "PartType1"}
        header = snapshot["Header"].attrs
        assert header["Time"] == 0.07
        assert header["Redshift"] == pytest.approx(1 / 0.07 - 1)
        assert header["NumPart_Total"].dtype == np.uint64
        assert list(header["NumPart_Total"]) == [0, 12**3, 0, 0, 0, 0]
        for group in ("Header", "Parameters"):
            keys = ("Omega0", "OmegaLambda", "HubbleParam", "BoxSize")
            assert [snapshot[group].attrs[key] for key in keys] == [0.3, 0.7, 0.7, 6000]
        for dataset in snapshot["PartType1"].values():
            assert {"a_scaling", "h_scaling", "length_scaling", "to_cgs"} <= set(dataset.attrs)


def test_a_snapshot_at_the_start_repeats_the_ic(engine):
    engine.run(*FORCES_ONLY)
    with engine.edit_ic() as ic:
        for field, rounding in (("Coordinates", 1e-12), ("Velocities", 2e-7), ("Masses", 0)):
            np.testing.assert_allclose(engine.particles(field), ic["PartType1"][field], rounding)


def test_the_record_says_what_was_run(engine):
    engine.run("output.times=[0.065]")
    record = engine.record()
    assert (record["format_version"], record["status"]) == (1, "completed")
    assert record["config"]["gravity"]["mesh"] == 24
    assert [snapshot["time"] for snapshot in record["snapshots"]] == [0.065, 0.07]
    digest = hashlib.sha256(engine.ic.read_bytes()).hexdigest()
    assert {"path": str(engine.ic), "sha256": digest} in record["provenance"]["inputs"]
    steps = np.genfromtxt(engine.folder / "out/steps.csv", delimiter=",", names=True, skip_header=1)
    counters = record["counters"]
    assert counters["steps"] == steps["step"][-1]
    assert counters["particle_updates"] == steps["active"].sum()
    assert counters["interactions"] == steps["interactions"].sum() > 0
