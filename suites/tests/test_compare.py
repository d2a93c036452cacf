"""`parallax compare` as a user meets it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from snapshots import edited, run, write_run
from studies import results_in
from test_command_line import parallax


@pytest.fixture(scope="module")
def reference(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return run(write_run(tmp_path_factory.mktemp("compare")), "a") / "snapshot_002.hdf5"


def test_order_and_the_edge_of_the_box_do_not_matter(reference: Path, tmp_path: Path) -> None:
    with edited(reference, tmp_path / "b.hdf5") as file:
        order = np.random.default_rng(1).permutation(512)
        for dataset in file["PartType0"].values():
            dataset[...] = dataset[...][order]
        file["PartType1/Coordinates"][3] += 50000
    assert parallax("compare", reference, tmp_path / "b.hdf5").returncode == 0


def test_swift_has_its_own_conventions(reference: Path, tmp_path: Path) -> None:
    a, h = 0.03, 0.7
    with h5py.File(reference) as ours, h5py.File(tmp_path / "b.hdf5", "w") as file:
        header = {"NumPart_ThisFile": [512, 512], "Time": 1e-4, "BoxSize": [50 / h] * 3}
        file.create_group("Header").attrs.update(header)
        file.create_group("HydroScheme").attrs["Adiabatic index"] = 5 / 3
        cosmology = {"Cosmological run": 1, "Scale-factor": a, "h": h, "Omega_m": 0.3}
        file.create_group("Cosmology").attrs.update(cosmology)
        units = file.create_group("Units").attrs
        units["Unit length in cgs (U_L)"], units["Unit mass in cgs (U_M)"] = 3.085678e24, 1.989e43
        units["Unit time in cgs (U_t)"] = 3.085678e19
        for name, theirs, factor in [
            ("ParticleIDs", "ParticleIDs", 1),
            ("Coordinates", "Coordinates", 1e-3 / h),
            ("Velocities", "Velocities", a**0.5),
            ("Masses", "Masses", 1 / h),
            ("InternalEnergy", "InternalEnergies", a**2),
            ("Density", "Densities", 1e9 * h**2),
            ("SmoothingLength", "SmoothingLengths", 1e-3 / h),
        ]:
            for kind in ("PartType0", "PartType1"):
                if name in ours[kind]:
                    file[f"{kind}/{theirs}"] = ours[kind][name][...] * factor
    done = parallax("compare", reference, tmp_path / "b.hdf5")
    assert done.returncode == 0, done.stderr


def test_the_worst_particle_is_named_and_names_stay_text(reference: Path, tmp_path: Path) -> None:
    name = "<b>x & [y](z)"
    for side, value in (("a", 1), (name, 1.001)):
        with edited(reference, tmp_path / f"{side}.hdf5") as file:
            file["PartType1"][name] = np.where(np.arange(512) == 7, value, 1.0)
            worst = file["PartType1/ParticleIDs"][7]
    out = tmp_path / "out"
    done = parallax("compare", tmp_path / "a.hdf5", tmp_path / f"{name}.hdf5", "--out", out)
    assert done.returncode == 1
    assert f"of particle {worst}\n  A: 1\n  B: 1.001" in done.stdout
    assert "--noise" in done.stdout
    failed = [check for check in results_in(out)["checks"] if check["status"] == "fail"]
    assert [check["name"] for check in failed] == [f"PartType1/{name}"]
    assert failed[0]["value"] == pytest.approx(1e-3, rel=0.01)
    assert "<b>" not in (out / "report.html").read_text("utf-8")
    assert "[y](z)" not in (out / "report.md").read_text("utf-8")
    assert f"PartType1/{name}" in {
        case.get("name") for case in ElementTree.parse(out / "junit.xml").iter()
    }
    assert {path.stem for path in out.glob("compare/figures/*")} == {"maps", "statistics"}


def set_first(path: str, value: float) -> Callable[[h5py.File], None]:
    return lambda file: file[path].__setitem__(0, value)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (set_first("PartType0/Density", np.nan), "not_finite"),
        (set_first("PartType1/Velocities", np.nan), "not_finite"),
        (set_first("PartType1/ParticleIDs", 99999), "missing_particles"),
        (lambda file: file.__delitem__("PartType0/InternalEnergy"), "missing_fields"),
        (lambda file: file["Header"].attrs.modify("Time", 0.0301), "epoch"),
        (lambda file: file["Header"].attrs.modify("BoxSize", 50001.0), "box"),
    ],
)
def test_damage_never_passes(
    reference: Path, tmp_path: Path, damage: Callable[[h5py.File], None], cause: str
) -> None:
    with edited(reference, tmp_path / "b.hdf5") as file:
        damage(file)
    done = parallax("compare", reference, tmp_path / "b.hdf5", "--tolerance", 0.9)
    assert done.returncode != 0
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("name", "a", "b"),
    [
        ("Abundance/Iron", 1.0, np.nan),
        ("ElementMassFractions", [0.76, 0.24, 5e-6], [0.76, 0.24, 0]),
        ("ParentID", 1000000, 1000001),
        ("Rate", 1e-46, 9e-46),
    ],
)
def test_no_difference_hides(
    reference: Path, tmp_path: Path, name: str, a: object, b: object
) -> None:
    for side, row in (("a", a), ("b", b)):
        with edited(reference, tmp_path / side) as file:
            file["PartType0"][name] = np.array([row] * 512)
    assert f"PartType0/{name}" in parallax("compare", tmp_path / "a", tmp_path / "b").stderr


def test_a_nan_does_not_agree_with_itself(reference: Path, tmp_path: Path) -> None:
    with edited(reference, tmp_path / "b.hdf5") as file:
        file["PartType0/Density"][0] = np.nan
    assert parallax("compare", tmp_path / "b.hdf5", tmp_path / "b.hdf5").returncode == 1


@pytest.mark.parametrize(
    "selection", [("--types", 4), ("--fields", "Desnity"), ("--types", 1, "--fields", "Density")]
)
def test_an_empty_selection_is_bad_input(reference: Path, selection: tuple[object, ...]) -> None:
    assert parallax("compare", reference, reference, *selection).returncode == 2


def test_a_run_that_stopped_early_fails(reference: Path) -> None:
    short = run(reference.parents[1] / "run.toml", "short", "time.end=0.025")
    done = parallax("compare", reference.parent, short)
    assert (done.returncode, done.stderr) == (1, "parallax: snapshots: 1 exceeds 0\n")


def test_noise_tells_scatter_from_bias(reference: Path, tmp_path: Path) -> None:
    random = np.random.default_rng(1)
    runs = [tmp_path / f"{number}.hdf5" for number in range(10)]
    for path in runs:
        with edited(reference, path) as file:
            for kind in ("PartType0", "PartType1"):
                file[kind]["Coordinates"][...] += random.normal(0, 10, (512, 3))
                file[kind]["Velocities"][...] *= random.normal(1, 1e-3, (512, 3))
                file[kind]["Velocities"][...] *= 1.01 if path == runs[9] else 1
    assert parallax("compare", reference, runs[8]).returncode == 1
    assert parallax("compare", reference, runs[8], "--noise", *runs[:8]).returncode == 0
    biased = parallax("compare", reference, runs[9], "--noise", *runs[:8])
    assert biased.returncode == 1
    assert "noise.PartType1/Velocities" in biased.stderr
    with h5py.File(runs[8], "r+") as file:
        file["PartType1/Velocities"][...] *= -1
    reversed_run = parallax("compare", reference, runs[8], "--noise", *runs[:8])
    assert reversed_run.stderr.split()[1] == "noise.PartType1/Velocities:"
    for noise in (runs[:4], runs[:9], [runs[0]] * 5):
        assert parallax("compare", reference, runs[8], "--noise", *noise).returncode == 2


def test_noise_judges_every_snapshot_that_it_has(reference: Path, tmp_path: Path) -> None:
    random = np.random.default_rng(2)
    runs = [tmp_path / str(number) for number in range(9)]
    for folder in runs:
        folder.mkdir()
        for scatter, source in zip((0.1, 1, 10), sorted(reference.parent.glob("snapshot_*"))):
            with edited(source, folder / source.name) as file:
                file["PartType1/Coordinates"][...] += random.normal(0, scatter, (512, 3))
    arguments = ("compare", reference.parent, runs[8], "--fields", "Coordinates", "--types", 1)
    assert parallax(*arguments, "--noise", *runs[:8]).returncode == 0
    with h5py.File(runs[8] / "snapshot_000.hdf5", "r+") as file:
        file["PartType1/Coordinates"][...] += 1  # Far less than the noise at the end.
    early = parallax(*arguments, "--noise", *runs[:8])
    assert (early.returncode, early.stderr.split()[1]) == (1, "0.noise.PartType1/Coordinates:")
    last_only = parallax(*arguments, "--noise", *(folder / reference.name for folder in runs[:8]))
    assert last_only.returncode == 0
    assert "earlier_values" in last_only.stdout
