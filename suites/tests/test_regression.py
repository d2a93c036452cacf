"""Baselines, histories, interrupted suites and demands for a GPU."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path
from typing import Any

import pytest
from studies import results_in, wrapped_engine
from test_command_line import NO_PYTHON, parallax

ACCRETION = ("suite", "cluster-full", "--case", "accretion")
WAVE = ("suite", "hydro", "--case", "heat-long-steps")


def check_named(out: Path, name: str) -> Any:
    return next(check for check in results_in(out)["checks"] if check["name"] == name)


def test_a_baseline_catches_what_moves_both_builds_alike(tmp_path: Path) -> None:
    out, baselines = tmp_path / "out", tmp_path / "baselines.json"
    change = 'set -- "$@" --set black_holes.radiative_efficiency=0.1001'
    suite = (*ACCRETION, "--out", out, "--overwrite")
    for build in ("cpu", "gpu"):
        suite += (f"--{build}-program", wrapped_engine(tmp_path, change, build))
    done = parallax(*suite, environment=NO_PYTHON)
    assert done.returncode == 1
    assert {c["name"] for c in results_in(out)["checks"] if c["status"] == "fail"} == {
        "baseline.cpu",
        "baseline.gpu",
    }

    accept = ("baseline", out, "--baselines", baselines, "--reason")
    assert parallax(*accept, " ").returncode == 2
    assert not baselines.exists()
    assert parallax(*accept, "A new efficiency").returncode == 0
    assert parallax(*suite, "--baselines", baselines, environment=NO_PYTHON).returncode == 0
    assert "A new efficiency" in check_named(out, "baseline.cpu")["description"]


def test_wrong_results_are_no_baseline(tmp_path: Path) -> None:
    wrong = wrapped_engine(tmp_path, 'set -- "$@" --set black_holes.radiative_efficiency=0.2')
    parallax(*ACCRETION, "--out", tmp_path / "out", "--cpu-program", wrong, environment=NO_PYTHON)
    done = parallax(
        "baseline", tmp_path / "out", "--baselines", tmp_path / "b.json", "--reason", "x"
    )
    assert done.returncode == 2
    assert "cpu.accretion.growth failed" in done.stderr


def test_a_history_flags_a_slowdown_and_draws_it(tmp_path: Path) -> None:
    """The earlier times are made up, a thousand times shorter and longer than any real one."""
    out, history = tmp_path / "out", tmp_path / "history.jsonl"
    suite = (*WAVE, "--out", out, "--overwrite", "--history", history)
    assert parallax(*suite, environment=NO_PYTHON).returncode == 0
    assert check_named(out, "cpu.slowdown")["status"] == "skipped"
    cpu, gpu = map(json.loads, history.read_text().splitlines())
    made_up = [
        entry | {"seconds": scale * (1 + k / 100)}
        for k in range(5)
        for entry, scale in ((cpu, 1e-4), (gpu, 1e4))
    ]
    history.write_text("".join(json.dumps(entry) + "\r\n" for entry in made_up))
    assert parallax(*suite).returncode == 1
    assert [check_named(out, f"{b}.slowdown")["status"] for b in ("cpu", "gpu")] == ["fail", "pass"]
    assert (out / "hydro/figures/history.png").exists()
    assert len(history.read_text().splitlines()) == 12

    history.write_text("a user's notes\n")
    assert parallax(*suite).returncode == 2
    assert history.read_text() == "a user's notes\n"


def test_an_interrupted_suite_goes_on(tmp_path: Path) -> None:
    out, mark = tmp_path / "out", tmp_path / "killed"
    killer = wrapped_engine(
        tmp_path,
        f"[[ $1 != *cpu-exact* || -e {mark} ]] || {{ touch {mark}; "
        "mkdir ${1%.toml}; touch ${1%.toml}/run.json; kill -KILL $PPID; exit; }",
    )
    suite = (*WAVE, "--out", out, "--cpu-program", killer)
    assert parallax(*suite).returncode == -9
    finished = {path: path.stat().st_mtime_ns for path in out.glob("hydro/runs/heat*/run.json")}
    assert finished
    assert "other options" in parallax(*suite, "--seed", 2).stderr

    done = parallax(*suite, environment=NO_PYTHON)
    assert done.returncode == 0, done.stderr
    assert check_named(out, "gpu_vs_cpu.exact")["status"] == "pass"
    assert finished == {path: path.stat().st_mtime_ns for path in finished}
    assert "--overwrite" in parallax(*suite).stderr


@pytest.mark.parametrize("command", [("doctor",), (*ACCRETION, "--out", "OUT")])
def test_a_demand_for_a_gpu_fails_without_one(tmp_path: Path, command: tuple[str, ...]) -> None:
    words = [tmp_path / "out" if word == "OUT" else word for word in command]
    done = parallax(
        *words,
        "--gpu-program",
        wrapped_engine(tmp_path, ""),
        environment={"PARALLAX_REQUIRE_GPU": "1"},
    )
    assert done.returncode == 1
    assert "the GPU build runs on" in done.stdout + done.stderr
    assert not (tmp_path / "out/results.json").exists()


def test_the_doctor_says_how_to_mend_a_missing_runtime(tmp_path: Path) -> None:
    assert parallax("doctor").returncode == 0
    broken = wrapped_engine(
        tmp_path, "echo 'error while loading shared libraries: libomptarget.so'; exit 127"
    )
    done = parallax("doctor", "--gpu-program", broken)
    assert done.returncode == 1
    assert "FAIL  GPU build" in done.stdout
    assert "LD_LIBRARY_PATH" in done.stdout


def test_ctest_shows_a_suite_only_its_own_gpu() -> None:
    wrapper = Path(__file__).parents[2] / "cmake/with-ctest-gpu"
    allotted = {"CTEST_RESOURCE_GROUP_0_GPUS": "id:1,slots:1", "PATH": "/usr/bin:/bin"}
    for visible, expected in (({}, b"1\n"), ({"CUDA_VISIBLE_DEVICES": "4,6"}, b"6\n")):
        command = [str(wrapper), "printenv", "CUDA_VISIBLE_DEVICES"]
        assert subprocess.check_output(command, env=allotted | visible) == expected
