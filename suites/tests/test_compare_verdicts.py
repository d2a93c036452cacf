"""`parallax compare` and `bisect` neither pass nor fail by accident."""

from __future__ import annotations

import json

import h5py
import numpy as np
import pytest
from snapshots import run, write_run
from test_command_line import parallax

COUNT = 600
CLOUD = np.random.default_rng(1).normal(size=(COUNT, 3))
FIRST = np.arange(COUNT)[:, None]


def write(path, kind=1, header=None, groups=None, **fields):
    """A cloud at rest. A field that is None is left out."""
    usual = {
        "Coordinates": CLOUD,
        "Velocities": 0 * CLOUD,
        "Masses": np.ones(COUNT),
        "ParticleIDs": np.arange(COUNT),
    }
    fields = {name: values for name, values in (usual | fields).items() if values is not None}
    counts = [0] * kind + [len(next(iter(fields.values())))]
    path.parent.mkdir(exist_ok=True)
    with h5py.File(path, "w") as file:
        file.create_group("Header").attrs.update({"NumPart_ThisFile": counts} | (header or {}))
        for group, attributes in (groups or {}).items():
            file.create_group(group).attrs.update(attributes)
        file.create_group(f"PartType{kind}").update(fields)
    return path


@pytest.fixture
def verdict(tmp_path):
    def judge(a, b, *options, **both):
        files = write(tmp_path / "a", **both | a), write(tmp_path / "b", **both | b)
        return parallax("compare", *files, *options)

    return judge


def noise(seed, size, shape=(COUNT, 3)):
    return np.random.default_rng(seed).normal(size=shape) * size


@pytest.mark.parametrize(
    ("name", "a", "b"),
    [
        ("Coordinates", np.where(FIRST < 3, 1e9, CLOUD), np.where(FIRST < 3, 1e9, 1.001 * CLOUD)),
        ("Coordinates", CLOUD + 1e7, 1.001 * CLOUD + 1e7),
        ("Velocities", np.where(FIRST < 2, 1e9, CLOUD), np.where(FIRST < 2, 1e9, CLOUD[::-1])),
        (
            "Velocities",
            np.where(FIRST < 400, 1e9, 1) * CLOUD,
            np.where(FIRST < 400, 1e9, 1.01) * CLOUD,
        ),
        (
            "Velocities",
            np.where(FIRST < 400, 1e9, 1) * CLOUD,
            np.where(FIRST < 400, 1e9, -1) * CLOUD,
        ),
        ("Velocities", CLOUD * 1e-9, CLOUD * 2e-9),
        (
            "MagneticField",
            np.where(FIRST < 99, CLOUD, [1e-8, 0, 0]),
            np.where(FIRST < 99, CLOUD, 0),
        ),
        ("InternalEnergy", np.where(FIRST > 0, 1e20, 1), np.where(FIRST > 0, 1e20, 1.001)),
        ("Heat", np.where(FIRST < 400, 1e9, 1.0), np.where(FIRST < 400, 1e9, 1.001)),
    ],
)
def test_large_values_hide_no_small_ones(verdict, name, a, b):
    done = verdict({name: np.array(a, "f8")}, {name: np.array(b, "f8")})
    assert (done.returncode, done.stderr.split()[1]) == (1, f"PartType1/{name}:")


@pytest.mark.parametrize(("moving", "size"), [(0, 1e-16), (0, 1e-8), (50, 1e-16), (50, 1e-7)])
@pytest.mark.parametrize("kind", [0, 1])
def test_round_off_at_rest_is_no_difference(verdict, kind, moving, size):
    a, b = ({"Velocities": noise(seed, size) + (moving > FIRST)} for seed in (1, 2))
    assert verdict(a, b, kind=kind, InternalEnergy=np.ones(COUNT)).returncode == 0


def test_a_faint_wave_in_hot_gas_counts(verdict):
    wave = 1e-7 * np.sin(CLOUD)
    done = verdict(
        {"Velocities": wave}, {"Velocities": -wave}, kind=0, InternalEnergy=np.ones(COUNT)
    )
    assert done.stderr.split()[1] == "PartType0/Velocities:"


def test_a_wide_box_hides_no_small_system(verdict):
    a, b = ({"Coordinates": np.float32(CLOUD * size)} for size in (1, 1.001))
    assert verdict(a, b, header={"BoxSize": 1e6}).returncode == 1


def test_gamma_may_be_an_expression(verdict):
    a, b, c = ({"groups": {"Config": {"GAMMA": gamma}}} for gamma in ("(7.0/5)", 1.4, "(5.0/3)"))
    assert (verdict(a, b).returncode, verdict(a, c).returncode) == (0, 1)


def test_tolerances_by_field(verdict):
    a, b = (
        {"Spin": noise(seed, 1e-12), "Masses": np.full(COUNT, 1 + seed * 1e-4)} for seed in (1, 2)
    )
    loose = ("--tolerance", "1e-6,Masses=2e-4")
    assert verdict(a, b, *loose, "--absolute", "PartType1/Spin=1e-10").returncode == 0
    assert verdict(a, b, *loose, "--absolute", "Spin=1e-13").stderr.split()[1] == "PartType1/Spin:"
    assert verdict(a, b, "--absolute", "Spin=1e-10").stderr.split()[1] == "PartType1/Masses:"
    for option in (
        "--tolerance=1",
        "--tolerance=Spun=0.1",
        "--absolute=1e-3",
        "--absolute=Coordinates=9",
        "--absolute=Masses=2",
        "--fields=ParticleIDs",
        "--tolerance=nan",
    ):
        assert verdict(a, b, option).returncode == 2


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (np.full(COUNT, 2**63, "u8"), np.full(COUNT, 2**63 + 1, "u8")),
        (np.full(COUNT, -1), np.full(COUNT, -2)),
        (np.zeros(COUNT), -np.zeros(COUNT)),
        (np.ones(COUNT, np.longdouble), np.nextafter(np.ones(COUNT, np.longdouble), 2)),
        (np.full(COUNT, b"gas"), np.full(COUNT, b"gap")),
        (np.ones(3), np.array([1, 1, 1 + 1e-15])),
    ],
)
def test_no_tolerance_means_the_same_bits(verdict, a, b):
    assert verdict({"X": a}, {"X": a}, "--tolerance", 0).returncode == 0
    assert verdict({"X": a}, {"X": b}, "--tolerance", 0).returncode == 1


def test_only_a_periodic_box_wraps(verdict):
    moved = {"Coordinates": CLOUD + 50 * (FIRST == 7)}
    box = {"header": {"BoxSize": 50.0}}
    assert verdict({}, moved, **box).returncode == 0
    assert verdict({}, moved, "--set", "box.periodic=false", **box).returncode == 1
    assert (
        verdict({}, moved, groups={"Parameters": {"PeriodicBoundariesOn": 0}}, **box).returncode
        == 1
    )


def test_headers_are_judged_and_settings_listed(verdict):
    a, b = (
        {"header": {"Wind": speed}, "groups": {"Parameters": {"MaxMemSize": speed}}}
        for speed in (1.0, 2.0)
    )
    done = verdict(a, b)
    assert (done.returncode, done.stderr.split()[1]) == (1, "header:")
    done = verdict(a, b, "--ignore", "Header/Wind,Masses")
    assert done.returncode == 0
    left_out = [line for line in done.stdout.splitlines() if line.startswith("Left out")]
    for name in ("Header/Wind", "Parameters/MaxMemSize", "PartType1/Masses"):
        assert name in "".join(left_out)


@pytest.mark.parametrize("children", [True, False])
def test_ids_may_repeat(verdict, children):
    order = np.random.default_rng(3).permutation(COUNT)
    a = {
        "Coordinates": CLOUD,
        "ParticleIDs": np.maximum(np.arange(COUNT) // 3, 100),
        "Masses": 1.0 + FIRST,
    }
    if children:
        a |= {"ParticleChildIDsNumber": np.arange(COUNT), "Coordinates": 0 * CLOUD}
    b = {name: values[order] for name, values in a.items()}
    b["Coordinates"] *= 1 + 1e-8
    assert verdict(a, b).returncode == 0
    b["Masses"][0] *= 2
    assert verdict(a, b).returncode == 1


def test_types_beyond_five_and_without_positions_are_judged(verdict):
    tracers = dict.fromkeys(["Coordinates", "Velocities", "Masses", "ParticleIDs"])
    a = {"TracerID": np.arange(9), "ParentID": np.arange(9) + 5}
    b = {name: values[::-1] for name, values in a.items()}
    assert verdict(a, b, kind=7, **tracers).returncode == 0
    assert verdict(a, b | {"ParentID": a["ParentID"]}, kind=7, **tracers).returncode == 1


def make_virtual(file):
    layout = h5py.VirtualLayout((COUNT,), "f8")
    layout[:] = h5py.VirtualSource("source", "X", (COUNT,))
    file.create_virtual_dataset("PartType1/X", layout)


def make_half_written(file):
    file.create_dataset("PartType1/X", (COUNT,), "f8", chunks=(100,))[:300] = 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (make_virtual, "source is missing"),
        (make_half_written, "not all of its values were written"),
        (lambda file: file.create_dataset("PartType1/X", (COUNT,), "f8"), "not all of its values"),
        (
            lambda file: file.__setitem__("PartType1/X", h5py.ExternalLink("gone", "X")),
            "cannot open X",
        ),
    ],
)
def test_what_cannot_be_read_is_never_zeros(tmp_path, damage, cause):
    with h5py.File(write(tmp_path / "a"), "r+") as file:
        damage(file)
    done = parallax("compare", tmp_path / "a", tmp_path / "a")
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert parallax("compare", tmp_path / "a", tmp_path / "a", "--ignore", "X").returncode == 0


def test_a_virtual_dataset_is_read_from_its_source(tmp_path):
    with (
        h5py.File(write(tmp_path / "a"), "r+") as file,
        h5py.File(tmp_path / "source", "w") as source,
    ):
        make_virtual(file)
        source["X"] = CLOUD[:, 0]
    assert parallax("compare", tmp_path / "a", write(tmp_path / "b", X=CLOUD[:, 0])).returncode == 0


@pytest.mark.parametrize(
    "file",
    [
        {"header": {"MassTable": [0, 2.0]}},
        {"header": {"NumPart_Total": [COUNT, 0]}},
        {"header": {"NumPart_ThisFile": [0, COUNT, 5]}},
        {"header": {"Time": 0.5, "Redshift": 3.0}},
        {"header": {"BoxSize": 5.0}, "groups": {"Parameters": {"BoxSize": 6.0}}},
        {"Velocities": CLOUD[1:]},
    ],
    ids=lambda file: str(file)[:50],
)
def test_a_file_that_contradicts_itself_is_bad_input(verdict, file):
    assert verdict(file, file).returncode == 2


def test_unfinished_runs_do_not_agree(tmp_path):
    folder = run(write_run(tmp_path), "a")
    record = json.loads((folder / "run.json").read_text())
    (folder / "run.json").write_text(json.dumps(record | {"status": "interrupted"}))
    early = {"header": {"Time": 1.0}, "groups": {"Config": {}, "Parameters": {"TimeMax": 2.0}}}
    other = write(tmp_path / "other/snapshot_000.hdf5", **early).parent
    for command in ("compare", "bisect"):
        for series in (folder, other):
            assert parallax(command, series, series).returncode == 1
        done = parallax(command, folder, folder, "--ignore", "finished")
        assert (done.returncode, "energy.csv" in done.stdout) == (0, True)


def noisy_runs(folder, scatters, field="Velocities"):
    runs = []
    for seed, scatter in enumerate(scatters):
        fields = {
            "Coordinates": CLOUD + noise(seed + 50, 1e-3),
            "Velocities": CLOUD[::-1] + noise(seed + 70, 1e-3),
        }
        fields[field] = fields[field] + noise(seed + 90, scatter)
        runs.append(write(folder / f"run{seed}", **fields))
    return parallax("compare", *runs[:2], "--types", 1, "--noise", *runs[2:])


@pytest.mark.parametrize("strays", [1, 2])
def test_a_stray_run_of_the_noise_is_named(tmp_path, strays):
    done = noisy_runs(tmp_path, [0] * (10 - strays) + [0.02] * strays)
    assert (done.returncode, f"run{10 - strays} is" in done.stderr) == (2, True)


def test_noise_that_would_catch_nothing_is_no_pass(tmp_path):
    done = noisy_runs(tmp_path, [5] * 10, "Coordinates")
    assert (done.returncode, done.stderr.split()[1]) == (1, "power:")
