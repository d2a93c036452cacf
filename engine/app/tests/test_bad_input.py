import numpy as np
import pytest


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("time.ned=1", "did you mean 'time.end'"),
        ("time.end=0.01", "before the start"),
        ("time.max_step=1e-12", "needs over"),
        ("output.times=[0.5]", "outside the run"),
        ("ic.file=absent.hdf5", "absent.hdf5: no such file"),
        ("ic.file=run.toml", "cannot open it as HDF5"),
        ("cosmology.omega_m=0.25", "gives omega_m = 0.3, but cosmology.omega_m is 0.25"),
        ("units.length=Mpc/h", "the IC says that its unit is 1 kpc/h"),
        ("box.size=6", "the particles span"),
        ("gravity.softening=[5, 0]", "above 0 for particle type 1"),
        ("gravity.softening=20000", "the limit is half"),
        ("gravity.softening=1e-9", "smaller than positions resolve"),
        ("output.dir=ic.hdf5/out", "output.dir: cannot write in"),
        ("gravity.mesh=25", "must be even"),
    ],
)
def test_a_bad_setting_is_refused_before_any_work(engine, setting, cause):
    assert cause in engine.refusal(setting)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("Coordinates", np.nan, "particle 6 has a non-finite value in Coordinates"),
        ("Velocities", np.inf, "particle 6 has a non-finite value in Velocities"),
        ("Masses", -1, "particle 6 has negative mass"),
        ("ParticleIDs", 9, "duplicate particle ID 9"),
    ],
)
def test_a_bad_particle_is_named(engine, field, value, cause):
    with engine.edit_ic() as ic:
        ic["PartType1"][field][5] = value
    assert cause in engine.refusal()


def test_a_damaged_file_is_refused(engine):
    whole = engine.ic.read_bytes()
    with engine.edit_ic() as ic:
        del ic["PartType1/Velocities"]
    assert "PartType1/Velocities is missing" in engine.refusal()
    with engine.edit_ic() as ic:
        ic["Header"].attrs["NumPart_ThisFile"] = [0, 10**12, 0, 0, 0, 0]
    assert "there are 1000000000000 such particles" in engine.refusal()
    engine.ic.write_bytes(whole[: len(whole) // 2])
    assert "truncated" in engine.refusal()


def test_gas_is_not_taken_for_dark_matter(engine):
    with engine.edit_ic() as ic:
        ic.move("PartType1", "PartType0")
        for name in ("NumPart_ThisFile", "NumPart_Total"):
            ic["Header"].attrs[name] = [12**3, 0, 0, 0, 0, 0]
    assert "has no InternalEnergy" in engine.refusal()


def test_a_unit_mistake_is_suggested(engine):
    with engine.edit_ic() as ic:
        del ic["Parameters"]
        for dataset in ic["PartType1"].values():
            dataset.attrs.clear()
    assert 'set units.length = "kpc/h"' in engine.refusal("units.length=Mpc/h")


def test_bad_usage_has_status_2(engine):
    for arguments in ([], ["absent.toml"], ["run.toml", "--fast"]):
        result = engine.call(arguments)
        assert result.returncode == 2
        assert result.stderr


def test_a_recipe_or_a_foreign_launcher_is_recognised(engine):
    assert "--make-ic" in engine.call(["recipe.toml"]).stderr
    result = engine.call(["run.toml"], env={"PMI_SIZE": "4"})
    assert result.returncode == 2
    assert "started on 4 ranks" in result.stderr


def test_continuing_with_a_softening_in_mpc_is_refused(engine):
    engine.run()
    settings = ["ic.file=out/snapshot_000.hdf5", "output.dir=on", "gravity.softening=0.02"]
    result = engine.call(["run.toml"], settings)
    assert result.returncode == 2
    assert "the run that wrote the IC had 20 kpc/h" in result.stderr
    assert "only 1/25000 of the" in engine.run("gravity.softening=0.02", "time.end=0.0625").stderr


def test_a_run_that_cannot_start_keeps_the_one_it_would_replace(engine):
    engine.run()
    before = engine.files()
    with engine.edit_ic() as ic:
        ic["PartType1/Velocities"][5] = 1e30
    assert engine.call(["run.toml"], ["output.overwrite=true"]).returncode == 1
    assert before == engine.files()


def test_earlier_output_is_replaced_only_on_request(engine):
    engine.run("output.times=[0.065]")
    out = engine.folder / "out"
    (out / "notes.txt").write_text("mine")
    before = engine.files()
    assert engine.call(["run.toml"]).returncode == 2
    assert engine.call(["run.toml"], ["output.overwrite=true", "time.end=0.01"]).returncode == 2
    own_input = ["output.overwrite=true", "ic.file=out/snapshot_000.hdf5"]
    assert "this run's input" in engine.call(["run.toml"], own_input).stderr
    assert engine.call(["--make-ic", "recipe.toml"]).returncode == 2
    assert before == engine.files()

    engine.run()
    assert set(engine.files()) == set(before) - {"snapshot_001.hdf5"}


def test_a_run_that_goes_non_finite_stops_and_says_where(engine):
    with engine.edit_ic() as ic:
        ic["PartType1/Velocities"][5] = 1e30
    result = engine.call(["run.toml"])
    assert result.returncode == 1
    assert "step 0, stage closing_kick: particle 6" in result.stderr
    assert engine.record()["status"] == "failed"


def test_a_failed_write_leaves_no_partial_snapshot(engine, limit_file_size):
    engine.make_ic("ic.particles_per_side=44")
    result = engine.call(["run.toml"], ["time.end=0.0625"], preexec_fn=limit_file_size)
    assert result.returncode == 1
    assert "snapshot_000.hdf5: cannot" in result.stderr
    assert not list((engine.folder / "out").glob("snapshot*"))
