"""Runs the cases of cuda_cases.cu through ci/simulate, as a user would."""

import json
import math
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = ROOT / "build/simulator/tests/cuda_cases"
STOPPED = 70


def simulate(*arguments, **environment):
    return subprocess.run(
        [ROOT / "ci/simulate", *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )


def output(case, *options, **environment):
    result = simulate(*options, PROGRAM, case, **environment)
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def calls(tally):
    return [tally[key] for key in ("launches", "copies", "memsets", "waits")]


def test_counts_follow_steps_and_stages(tmp_path):
    output("steps", "--counts", tmp_path / "counts.json")
    counts = json.loads((tmp_path / "counts.json").read_text())
    assert counts["format"] == 1
    assert calls(counts) == [4, 2, 2, 3]
    assert [calls(step) for step in counts["steps"]] == [[1, 1, 1, 1], [2, 1, 1, 1]]
    stages = counts["steps"][1]["stages"]
    assert [(name, calls(stage)) for name, stage in stages.items()] == [
        ("kick", [2, 0, 1, 0]),
        ("drift", [0, 1, 0, 1]),
    ]
    fill = stages["kick"]["kernels"]["fill(int*, int, int)"]
    assert (fill["warps"], fill["global_sectors"]) == (16, 64)
    assert fill["thread_instructions"] == 32 * fill["warp_instructions"]
    assert fill["warp_instructions"] == 16 * fill["longest_warp"]
    assert fill["phases"]["filling"]["global_sectors"] == 64


def test_child_processes_add_their_counts(tmp_path):
    path = tmp_path / "counts.json"
    output("steps", "--counts", path)
    one = json.loads(path.read_text())
    simulate("--counts", path, "bash", "-c", '"$0" steps & "$0" steps; wait', PROGRAM)
    two = json.loads(path.read_text())
    assert two["steps"] == 2 * one["steps"]
    assert two["warp_instructions"] == 2 * one["warp_instructions"]
    assert (two["format"], two["longest_warp"]) == (1, one["longest_warp"])


def test_the_seed_shows_a_race():
    first, again, second = (int(output("race", "--seed", seed)[0]) for seed in "112")
    assert first == again != second
    assert max(first, second) < 1000


def test_a_download_and_its_events_are_not_done_before_a_wait():
    assert output("early-read") == ["0", "600", "1", "0"]


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("early-write", "the host changed pinned memory"),
        ("unwritten-download", "unwritten memory reaches the host: from byte 80"),
        ("reuse", "unwritten memory reaches the host: from byte 32"),
        ("read-past-the-end", "out of bounds: 4 bytes at offset 128 of an allocation of 128"),
        ("use-after-free", "is in no memory of the device"),
    ],
)
def test_planted_faults_stop_the_program(case, message):
    result = simulate(PROGRAM, case)
    assert result.returncode == STOPPED
    assert message in result.stderr


@pytest.mark.parametrize("seed", "12")
def test_cub_scans(seed):
    assert output("scan", "--seed", seed) == ["200000"]


def test_cudas_own_functions_give_their_values():
    x = 1.75
    found = [float(word) for word in output("mathematics")]
    common = [math.exp(x), math.log(x), math.sin(1e6 * x)]
    assert found[:5] == pytest.approx([*common, x**2.5, x**-0.5], rel=1e-15, abs=0)
    assert found[5:] == pytest.approx([*common, x ** (1 / 3), math.erfc(x)], rel=5e-7)


def test_transforms_follow_the_layout():
    index = np.arange(30).reshape(3, 5, 2)
    expected = index**2 % 7 + 1j * (index % 3)
    expected[:, :4] = np.fft.fft2(expected[:, :4], axes=(0, 1))
    found = np.array(output("transform"), dtype=float).view(complex).reshape(index.shape)
    assert np.allclose(found, expected, rtol=0, atol=1e-5)


def test_only_visible_devices_are_found_and_only_the_chosen_has_a_context(tmp_path):
    path = tmp_path / "counts.json"
    found = output("last-device", "--devices", "4", "--counts", path, CUDA_VISIBLE_DEVICES="3,1")
    assert found[:4] == ["0", "2", "PTX", "interpreter"]
    assert json.loads(path.read_text())["contexts"] == [1]
    assert output("last-device", CUDA_VISIBLE_DEVICES="") == ["100", "0"]


def test_bad_launches_fail_as_in_cuda():
    assert output("bad-launches") == ["9", "1", "0"]


@pytest.mark.parametrize("arguments", [[], ["--seed", "x", "true"], ["--sed", "1", "true"]])
def test_a_wrong_command_line_gets_the_usage(arguments):
    result = simulate(*arguments)
    assert result.returncode == 2
    assert result.stderr.startswith("Usage")
