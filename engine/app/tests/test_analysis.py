import h5py
import numpy as np
import pytest

EVOLVED = ("time.end=0.4", "output.times=[0.3, 0.4]")
PRODUCTS = (
    'analysis.products=["power", "image", "density", "subhalos"]',
    "analysis.min_members=20",
)


def analyse(engine, snapshot, *settings, status=0):
    result = engine.call(
        ["--analyse", snapshot], ["output.file=found.hdf5", "output.overwrite=true", *settings]
    )
    assert result.returncode == status, result.stderr
    return datasets(engine.folder / "found.hdf5") if status == 0 else result.stderr


def datasets(path):
    found = {}
    with h5py.File(path) as file:
        file.visititems(lambda name, item: found.update({name: item[:]} if "/" in name else {}))
    return found


def test_a_run_finds_what_its_snapshot_gives_and_keeps_its_bits(engine):
    engine.run(*EVOLVED)
    plain = engine.files()
    engine.run(*EVOLVED, *PRODUCTS)
    assert engine.files()["snapshot_001.hdf5"] == plain["snapshot_001.hdf5"]
    assert engine.record()["config"]["analysis"]["linking_length"] == pytest.approx(100)

    during = datasets(engine.folder / "out/analysis_001.hdf5")
    after = analyse(engine, "out/snapshot_001.hdf5", *PRODUCTS)
    assert during.keys() == after.keys()
    assert len(during["Subhalo/SubhaloLen"]) > 0
    for name, values in during.items():  # A snapshot rounds the velocities.
        np.testing.assert_allclose(after[name], values, rtol=1e-5, atol=1e-3, err_msg=name)

    engine.run(*EVOLVED)
    assert "analysis_000.hdf5" not in engine.files()


def test_units_do_not_matter_and_a_forgotten_one_is_named(engine):
    engine.run("time.end=0.4")
    snapshot = "out/snapshot_000.hdf5"
    in_kpc = analyse(engine, snapshot)
    with h5py.File(engine.folder / snapshot, "r+") as file:
        file["PartType1/Coordinates"][:] /= 1000
        file["Header"].attrs["BoxSize"] /= 1000
        del file["Parameters"]
        for dataset in file["PartType1"].values():
            dataset.attrs.clear()
    assert 'set units.length = "Mpc/h"' in analyse(engine, snapshot, status=2)
    in_mpc = analyse(engine, snapshot, "units.length=Mpc/h", "gravity.softening=0.02")
    assert len(in_kpc["Group/GroupLen"]) > 0
    for name in ("Group/GroupLen", "Group/Group_M_Crit200", "Subhalo/SubhaloVmax", "Power/Power"):
        np.testing.assert_allclose(in_mpc[name], in_kpc[name], rtol=1e-4, err_msg=name)


def test_only_subhalos_need_velocities(engine):
    with engine.edit_ic() as file:
        del file["PartType1/Velocities"]
    found = analyse(engine, "ic.hdf5")
    assert {name.split("/")[0] for name in found} == {"Power", "Image", "Group", "IDs", "Profile"}
    message = analyse(engine, "ic.hdf5", "analysis.products=subhalos", status=2)
    assert "PartType1/Velocities is missing" in message


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (["output.file=ic.hdf5"], "the snapshot itself"),
        (["output.file=run.toml", "output.overwrite=false"], "run.toml exists"),
        (["box.periodic=false", "analysis.products=power"], "needs a periodic box"),
        (["analysis.linking_length=2000"], "over a quarter of the box"),
        (["analysis.linking_types=[4]"], "no particles of these types"),
        (["analysis.products=halo"], "must be one of"),
        (["units.length=code", "box.periodic=false", "analysis.products=groups"], "mean density"),
    ],
)
def test_bad_requests_are_refused(engine, settings, cause):
    before = engine.ic.read_bytes()
    assert cause in analyse(engine, "ic.hdf5", *settings, status=2)
    assert engine.ic.read_bytes() == before
    assert not (engine.folder / "found.hdf5").exists()
