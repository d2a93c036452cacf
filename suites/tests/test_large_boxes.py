"""Boxes that do not fit into memory, and sizes that are too large to try."""

from __future__ import annotations

import re
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from test_command_line import parallax

COUNT = 30_000
SITE = """
launch = {{launcher = "slurm"}}
node = {{cores = 64, memory_gb = {}}}
"""


def write_in_three_files(base: Path, fields: dict[str, np.ndarray], seed: int) -> Path:
    order = np.random.default_rng(seed).permutation(len(fields["ParticleIDs"]))
    for number, rows in enumerate(np.split(order, [5000, 19000])):
        with h5py.File(f"{base}.{number}.hdf5", "w") as file:
            counts = {"NumPart_ThisFile": [0, len(rows)], "NumPart_Total": [0, len(order)]}
            header = {"Time": 1.0, "BoxSize": 1.0, "NumFilesPerSnapshot": 3}
            file.create_group("Header").attrs.update(counts | header)
            for name, values in fields.items():
                file[f"PartType1/{name}"] = values[rows]
    return base


def test_compare_finds_the_same_with_little_memory(tmp_path: Path) -> None:
    random = np.random.default_rng(1)
    fields = {
        "ParticleIDs": np.arange(1, COUNT + 1),
        "Coordinates": random.random((COUNT, 3)),
        "Velocities": random.normal(size=(COUNT, 3)),
        "Masses": np.ones(COUNT),
    }
    a = write_in_three_files(tmp_path / "a", fields, 2)
    fields["Velocities"][23455] *= 1.01
    b = write_in_three_files(tmp_path / "b", {k: v[1:] for k, v in fields.items()}, 3)
    usual = parallax("compare", a, b)
    assert usual.returncode == 1
    assert "Velocities of particle 23456" in usual.stdout
    assert "scratch files" not in usual.stdout

    small = {"PARALLAX_MEMORY_MB": "1"}
    *same, last = parallax("compare", a, b, environment=small).stdout.splitlines()
    assert same == usual.stdout.splitlines()
    assert "in scratch files" in last

    lost = parallax("compare", a, b, environment={"PARALLAX_SPILL_DIR": str(a / "no")})
    assert lost.returncode == 2
    assert f"in {a / 'no'}: No such file" in lost.stderr


@pytest.mark.parametrize("budget", ["0", "2GB", "nan"])
def test_a_bad_budget_is_bad_input(budget: str) -> None:
    done = parallax("compare", "a", "b", environment={"PARALLAX_MEMORY_MB": budget})
    assert done.returncode == 2
    assert "PARALLAX_MEMORY_MB" in done.stderr


def estimate(tmp_path: Path, memory_gb: int, *arguments: object) -> str:
    (tmp_path / "site.toml").write_text(SITE.format(memory_gb))
    options = ("--site", tmp_path / "site.toml", "--out", tmp_path / "out", "--dry-run")
    done = parallax("suite", *arguments, *options)
    assert done.returncode == 0, done.stderr
    assert not (tmp_path / "out").exists()
    return done.stdout


@pytest.mark.parametrize("size", ["large", "paper"])
def test_every_suite_has_an_estimate(tmp_path: Path, size: str) -> None:
    text = estimate(tmp_path, 256, "--size", size)
    assert text.count("estimates, not measurements") == text.count("CPU build: ") == 6
    assert "needs no estimate" not in text


def test_the_estimate_follows_the_site_and_the_ranks(tmp_path: Path) -> None:
    def nodes_and_hours(text: str) -> tuple[int, float]:
        found = re.search(r"CPU build: (\S+) hours.*Nodes: (\d+)", text)
        assert found
        return int(found[2]), float(found[1])

    box = ("dmo-box", "--size", "paper")
    few, long = nodes_and_hours(estimate(tmp_path, 64, *box))
    many, short = nodes_and_hours(estimate(tmp_path, 16, *box))
    assert many == pytest.approx(4 * few, abs=3)
    assert many * short == pytest.approx(few * long, rel=0.1)
    crowded = estimate(tmp_path, 64, *box, "--ranks", 2, "--threads", 64)
    assert nodes_and_hours(crowded)[0] == 2
    assert "does not fit" in crowded


def test_a_disk_that_is_far_too_small_is_refused_at_once(tmp_path: Path) -> None:
    if shutil.disk_usage(tmp_path).free > 1e12:
        pytest.skip("it might fit")
    (tmp_path / "site.toml").write_text(SITE.format(256))
    box = ("suite", "dmo-box", "--size", "paper", "--ranks", 64, "--site", tmp_path / "site.toml")
    for named, words in (("", "--out"), (str(tmp_path), "PARALLAX_SPILL_DIR")):
        done = parallax(*box, "--out", tmp_path / "out", environment={"PARALLAX_SPILL_DIR": named})
        assert done.returncode == 2
        assert re.search(rf"{words} \S+ needs about .* TiB of disk", done.stderr)
        assert not (tmp_path / "out").exists()
