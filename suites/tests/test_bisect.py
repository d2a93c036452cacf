"""`parallax bisect` as a user meets it. ci/plant-faults tries it on faulty kernels."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path
from typing import Any

import h5py
import pytest
from snapshots import edited, run, write_run
from studies import AWKWARD, needs_mpi, wrapped_engine
from test_command_line import parallax


@pytest.fixture
def config(tmp_path: Path) -> Path:
    return write_run(tmp_path)


def finding_of(config: Path, *arguments: object, out: str = "out") -> Any:
    done = parallax("bisect", config, "--out", config.with_name(out), *arguments)
    finding = json.loads((config.with_name(out) / "bisect.json").read_text())
    assert done.returncode == finding["differs"]
    return finding


def test_the_builds_have_the_same_bits(config: Path) -> None:
    assert not finding_of(config)["differs"]


@pytest.mark.parametrize("command", ["bisect", "scale", "compare"])
def test_a_mistyped_key_is_refused_before_any_work(config: Path, command: str) -> None:
    ic, out = config.with_name("ic.hdf5"), config.with_name("results")
    inputs = {"bisect": [config], "scale": ["--config", config], "compare": [ic, ic]}[command]
    done = parallax(command, *inputs, "--set", "gravity.softning=1", "--out", out)
    assert (done.returncode, "gravity.softening" in done.stderr) == (2, True)
    assert not out.exists()


@pytest.mark.parametrize("ranks", [1, pytest.param(2, marks=needs_mpi)])
def test_it_names_the_particle_and_leaves_a_case(config: Path, ranks: int) -> None:
    with edited(config.with_name("ic.hdf5"), config.with_name("other.hdf5")) as ic:
        ic["PartType1/Velocities"][5, 0] += 1
        particle = ic["PartType1/ParticleIDs"][5]
    finding = finding_of(config, "--b-set", "ic.file=other.hdf5", "--ranks", ranks, out=AWKWARD)
    assert (finding["step"], finding["stage"]) == (0, "plan")
    (field,) = finding["fields"]
    assert (field["name"], field["particles"], field["id"]) == ("velocity", 1, particle)
    assert field["a"][0] < field["b"][0]

    case = config.with_name(AWKWARD) / "case/reproduce.sh"
    again = subprocess.run(case, capture_output=True, text=True, check=False, cwd=config.parent)
    assert again.returncode == 1
    assert f"field velocity: 1 of 1024 particles; the worst is {particle}" in again.stdout
    assert not config.with_name("planted").exists()


@pytest.mark.parametrize("tolerance", [0, 1e-4])
def test_a_difference_that_begins_late_is_placed(config: Path, tolerance: float) -> None:
    """The cap shrinks the softening from a = 0.022 on, and acts through the tree alone."""
    settings = ("--set", "gravity.softening=2000", "--set", "output.times=[]")
    cap = ("--b-set", "gravity.max_physical_softening=44")
    finding = finding_of(config, *settings, *cap, "--tolerance", tolerance)
    assert finding["stage"] == "short_range"
    assert 0.022 < finding["time"] < 0.022 * 1.026
    assert [field["name"] for field in finding["fields"] if field["name"] != "work"] == [
        "short_acceleration"
    ]
    again = subprocess.run(
        config.with_name("out") / "case/reproduce.sh", capture_output=True, check=False
    )
    assert f"step {finding['step']}, stage short_range".encode() in again.stdout


def test_a_crash_is_a_finding(config: Path) -> None:
    dying = wrapped_engine(
        config.parent, "[[ $* != *--restart* ]] || { echo error: boom; exit 1; }"
    )
    finding = finding_of(config, "--b-program", dying)
    assert finding["step"] == 1
    assert "boom" in finding["cause"]
    assert (
        subprocess.run(config.with_name("out") / "case/reproduce.sh", check=False).returncode == 1
    )


def test_a_fault_in_the_output_alone_is_found(config: Path) -> None:
    extra = 'output.extra_fields=["Acceleration"]'
    finding = finding_of(config, "--b-set", extra)
    assert (finding["stage"], finding["cause"]) == (
        "output",
        "the particles agree, but snapshot_000.hdf5 does not",
    )


def test_it_does_not_overwrite_its_own_input(config: Path) -> None:
    finding_of(config, "--b-set", "gravity.softening=3000")
    ic = config.with_name("ic.hdf5").rename(config.with_name("out") / "runs/ic.hdf5")
    done = parallax(
        "bisect", config, "--set", f"ic.file={ic}", "--out", config.with_name("out"), "--overwrite"
    )
    assert (done.returncode, ic.exists()) == (2, True)


def test_bad_settings_are_bad_input(config: Path) -> None:
    done = parallax(
        "bisect", config, "--b-set", "gravity.sofetning=1", "--out", config.with_name("out")
    )
    assert done.returncode == 2
    assert "gravity.softening" in done.stderr


def test_series_of_snapshots(config: Path) -> None:
    a, b = run(config, "a"), run(config, "b")
    assert parallax("bisect", a, b).returncode == 0
    for number in (1, 2):
        with h5py.File(b / f"snapshot_00{number}.hdf5", "r+") as file:
            file["PartType0/Density"][number] *= 1.01
    done = parallax("bisect", a, b)
    assert done.returncode == 1
    assert "at the time 0.025" in done.stdout
    assert "PartType0/Density: 1 of 512" in done.stdout
    assert parallax("bisect", a, b, "--tolerance", 0.02).returncode == 0
    assert parallax("bisect", a, b, "--tolerance", "nan").returncode == 2
    for folder in (a, b):
        (folder / "run.json").unlink()
        for number, path in enumerate(sorted(folder.glob("snapshot*")), 998):
            path.rename(folder / f"snap_{number}.hdf5")
    assert "snap_999" in parallax("bisect", a, b).stdout
