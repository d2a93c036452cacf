import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from features import Result
from runs import Cost, execute
from wide import growth


def benchmark(out, *arguments):
    script = Path(__file__).with_name("wide.py")
    command = [sys.executable, "-B", script, "--bin", os.environ["PARALLAX_BIN"], "--out", out]
    return subprocess.run([*command, *arguments], capture_output=True, text=True)


def test_a_subset_runs_at_two_sizes_and_a_failing_peer_loses_nothing(tmp_path):
    out, chosen = tmp_path / "out", ["ic-box", "open-plummer", "gas-mhd", "checkpoints"]
    done = benchmark(out, "--scale", "0.001", "--pkdgrav3", "/bin/false", "--only", *chosen)
    assert done.returncode == 1
    rows = {row["feature"]: row for row in json.loads((out / "wide.json").read_text())["rows"]}
    assert list(rows) == chosen
    assert "/bin/false ended with status 1" in rows.pop("open-plummer")["error"]
    for row in rows.values():
        assert row["particles"][2] / row["particles"][1] == pytest.approx(10, rel=0.1)
    assert not list(out.rglob("*.hdf5"))
    assert "no feature starts with x" in benchmark(tmp_path / "new", "--only", "x").stderr


def test_ratios_are_those_at_exactly_ten_times_the_particles_without_start_up():
    def result(count, **peers):
        return Result(count, Cost(1, 5000 + count**1.5, 10**6 + 100 * count), peers)

    row = growth(result(100), result(700), result(9000, slow=5, fast=2))
    assert (row["time_ratio"], row["of_memory_limit"]) == pytest.approx((10**1.5, 10 / 12))
    assert row["bytes_per_added_particle"] == 100
    assert "memory_ratio" not in growth(result(1), result(10), result(100))
    assert (row["fastest_peer"], row["its_time_over_ours"]) == ("fast", 2)


def test_the_peak_is_the_commands_own(tmp_path):
    ballast = b"x" * (200 << 20)
    cost = execute(tmp_path, sys.executable, "-c", "b'x' * (50 << 20)")
    assert 50 << 20 < cost.peak_bytes < len(ballast) / 2
