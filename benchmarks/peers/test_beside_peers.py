import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from summary import ratios


def benchmark(out, *arguments):
    script = Path(__file__).with_name("beside_peers.py")
    command = [sys.executable, "-B", script, "--bin", os.environ["PARALLAX_BIN"], "--out", out]
    return subprocess.run([*command, *arguments], capture_output=True, text=True)


def test_errors_fall_along_the_curve_and_a_failing_peer_loses_nothing(tmp_path):
    out = tmp_path / "out"
    done = benchmark(out, "--side", "16", "--gadget4-run", "/bin/false")
    assert done.returncode == 1
    assert "/bin/false ended with status 1" in done.stderr
    rows = json.loads((out / "benchmark.json").read_text())["rows"]
    errors = [row["median"] for row in rows if "cut" in row and row["work"] == "force at z = 0"]
    assert len(errors) == 6
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < 1e-4
    assert (out / "error-against-cost.png").stat().st_size > 0
    assert "exists" in benchmark(out).stderr


def test_a_loosened_setting_counts_only_if_both_errors_are_within_the_peers():
    def row(code, seconds, median, worst):
        return {"work": "force", "code": code, "seconds": seconds, "median": median, "99%": worst}

    own = [row("Parallax", 4, 1, 1), row("Parallax, a", 2, 3, 3), row("Parallax, b", 1, 3, 9)]
    sloppy, careful = ratios([*own, row("sloppy", 40, 5, 5), row("careful", 80, 0.5, 5)])
    assert (sloppy["ratio"], sloppy["ratio_at_its_accuracy"]) == pytest.approx((10, 20))
    assert "ratio_at_its_accuracy" not in careful
