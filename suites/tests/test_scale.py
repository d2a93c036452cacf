"""`parallax scale` without a scheduler. Threads stand in for ranks, which are slow to start."""

from __future__ import annotations

import csv
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from studies import (
    TINY,
    finished_runs,
    points_in,
    results_in,
    site_file,
    statuses_in,
    wrapped_engine,
)
from test_command_line import NO_PYTHON, RECIPE, parallax


def scale(out: Path, *arguments: object) -> int:
    return parallax("scale", "--out", out, *arguments, environment=NO_PYTHON).returncode


def failed_checks(out: Path) -> set[str]:
    checks = results_in(out)["checks"]
    return {check["name"].split(".", 1)[1] for check in checks if check["status"] == "fail"}


def edit(out: Path, pattern: str, change: Callable[[Any], object]) -> None:
    paths = list(out.glob(f"scaling/runs/{pattern}"))
    assert paths
    for path in paths:
        record = json.loads(path.read_text())
        change(record)
        path.write_text(json.dumps(record))


def make_up_times(out: Path, runs: str, seconds: float) -> None:
    """Gives all the time to the short-range force, but for a snapshot that must not count."""

    def change(record: Any) -> None:
        for stage in record["ranks"][0]["stages"]:
            stage["seconds"] = {"short_range": seconds, "output": 1000}.get(stage["name"], 0)
            stage["wait_seconds"] = 0

    edit(out, f"{runs}/run.json", change)


@pytest.fixture(scope="module")
def first_study(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("study")
    site = site_file(folder, node={"cores": 2, "gpus": 1, "gpu_memory_gb": 0.1})
    assert scale(folder / "out", *TINY, "--site", site, "--ranks", 1, "--threads", "1,2,3") == 0
    return folder / "out"


@pytest.fixture
def study(first_study: Path, tmp_path: Path) -> Path:
    """A finished strong study of both builds, moved to another place."""
    return Path(shutil.copytree(first_study, tmp_path / "out"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--ranks", "0"], "--ranks"),
        (["--side", "16"], "24 to 2048"),
        (["--collect"], "no study to collect"),
        (["--collect", "--ranks", "2"], "excludes"),
        (["--set", "time.end=1"], "--config"),
        (["--config", "nowhere.toml"], "nowhere.toml"),
        (["--config", "run.toml", "--kind", "weak"], "a problem that can grow"),
        (["--config", "run.toml", "--limit", "speed=1"], "not 'speed'"),
        (["--gpus", "1", "--build", "cpu"], "--gpus needs the GPU build"),
        (["--kind", "weak", "--side", "2000", "--ranks", "1,8"], "would grow to 4000^3"),
        (["--launcher", "local", "--ranks", "2"], "no point can run"),
    ],
)
def test_bad_usage_stops_before_any_work(tmp_path: Path, arguments: list[str], cause: str) -> None:
    done = parallax("scale", "--out", tmp_path / "out", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert not (tmp_path / "out").exists()


def test_oversubscribed_points_have_counts_and_the_virtual_device_no_speedup(study: Path) -> None:
    points = points_in(study)
    crowded = points["cpu.1x3"]["measured"]
    assert (crowded["oversubscribed"], crowded["particles"], crowded["steps"]) == (True, 24**3, 2)
    assert [crowded["total"][key] for key in ("seconds", "efficiency", "rate")] == [None] * 3
    assert points["cpu.1x2"]["measured"]["total"]["efficiency"]
    device = points["gpu.1x1"]["measured"]
    virtual = device["device_kind"] == "virtual"
    assert (device["total"]["speedup"] is None) == virtual
    estimate = results_in(study)["suites"][0]["scaling"]["estimates"][1]
    assert (estimate["estimated_node_hours"] is None) == virtual


def test_figures_follow_from_made_up_times_of_a_gpu(study: Path) -> None:
    gpu = {"kind": "gpu", "name": "Some GPU"}
    edit(study, "*-gpu-*/run-*/run.json", lambda run: run["provenance"].update(device=gpu))
    make_up_times(study, "*-cpu-1x1-*/run-*", 8)
    make_up_times(study, "*-cpu-1x2-*/run-*", 5)
    make_up_times(study, "*-gpu-*/run-1", 1.9)
    make_up_times(study, "*-gpu-1x[12]-*/run-2", 4 / 1.9)
    assert parallax("scale", "--collect", "--out", study).returncode == 0

    points = points_in(study)
    host, device = (points[name]["measured"] for name in ("cpu.1x2", "gpu.1x1"))
    assert host["total"]["efficiency"]["value"] == pytest.approx(8 / (2 * 5))
    assert host["total"]["rate"]["value"] == pytest.approx(host["updates"] / (2 * 5))
    speedup = device["total"]["speedup"]
    assert speedup["value"] == pytest.approx(8 / 2)
    # Student's t for 95% and one degree of freedom is 12.706.
    assert speedup["high"] == pytest.approx(4 * (2 / 1.9) ** 12.706, rel=1e-3)
    assert [s["speedup"] for s in device["stages"] if s["name"] == "short_range"] == [speedup]

    def table(name: str) -> list[dict[str, str]]:
        lines = (study / f"scaling/{name}.csv").read_text().splitlines()
        return list(csv.DictReader(lines[1:]))

    assert [row["efficiency"] for row in table("points")[:3]] == ["1", "0.8", ""]
    assert len(table("stages")) == len(points) * len(host["stages"])
    on_cpus, on_gpus = table("estimates")
    node_hours = 1512**3 * 300 / (host["updates"] / 5) / 3600
    assert float(on_cpus["estimated_node_hours"]) == pytest.approx(node_hours)
    assert "does not fit a GPU of 0.1 GB" in on_gpus["basis"]

    for page in ("report.html", "report.md"):
        text = (study / page).read_text("utf-8")
        assert all(words in text for words in ("Some GPU", "4 (2.08 to 7.68)", "not measurements"))
    for kind in ("png", "pdf", "svg"):
        assert len(list(study.glob(f"scaling/figures/*.{kind}"))) == 3


def test_memory_is_scaled_from_a_point_with_boundary_data(study: Path) -> None:
    """The point of three threads poses as one of three ranks."""
    plan = json.loads((study / "scaling/plan.json").read_text())
    plan["studies"][0]["points"][2]["layout"].update(ranks=3, threads=1)
    plan["target"].update(side=240, ranks=30)
    (study / "scaling/plan.json").write_text(json.dumps(plan))

    def change(record: Any) -> None:
        record["provenance"].update(ranks=3, threads=1)
        record["counters"].update(peak_device_bytes=1e6, peak_memory_bytes=6e6)

    edit(study, "*-cpu-1x3-*/run-*/run.json", change)
    assert scale(study, "--collect") == 0
    estimate = results_in(study)["suites"][0]["scaling"]["estimates"][0]
    assert estimate["estimated_memory_bytes"] == pytest.approx(100 * 1e6 + 5e6)


def test_an_interrupted_study_is_pending_and_says_how_to_go_on(study: Path) -> None:
    next(study.glob("scaling/runs/*-cpu-1x2-*/done")).unlink()
    done = parallax("scale", "--collect", "--out", study, environment=NO_PYTHON)
    assert (results_in(study)["status"], statuses_in(study)["cpu.1x2"]) == ("pending", "pending")
    assert "The command that began the study" in done.stdout


def test_a_weak_study_grows_its_box_and_counts_its_work(tmp_path: Path) -> None:
    out, site = tmp_path / "out", site_file(tmp_path, node={"cores": 2})
    layouts = ("--site", site, "--build", "cpu", "--ranks", 1, "--threads", "1,2")
    assert scale(out, *TINY, "--kind", "weak", *layouts) == 0
    make_up_times(out, "*-cpu-*/run-*", 3)
    assert scale(out, "--collect") == 0
    larger = points_in(out)["cpu.1x2"]["measured"]
    assert larger["particles"] == 30**3
    assert larger["total"]["efficiency"]["value"] == pytest.approx(30**3 / (2 * 24**3))


def test_a_side_that_the_default_mesh_does_not_divide_meets_the_force_limits(
    tmp_path: Path,
) -> None:
    box = ("--side", 28, "--steps", 2, "--repeats", 2)
    assert scale(tmp_path / "out", *box, "--build", "cpu", "--ranks", 1) == 0


@pytest.mark.parametrize(
    ("file", "change", "check"),
    [
        ("run-2/digest.json", lambda run: run["last"].update(ids=1), "cpu.1x2.particles"),
        ("run-2/digest.json", lambda run: run["last"].update(state=1), "cpu.1x2.repeats"),
        ("run-2/digest.json", lambda run: run.pop("last"), "cpu.1x2"),
        ("run-1/run.json", lambda run: run["provenance"].update(threads=1), "cpu.1x2"),
    ],
)
def test_damaged_output_costs_one_point_its_time(
    study: Path, file: str, change: Callable[[Any], object], check: str
) -> None:
    edit(study, f"*-cpu-1x2-*/{file}", change)
    assert scale(study, "--collect") == 1
    assert failed_checks(study) == {check}
    assert [name for name, point in points_in(study).items() if not point["measured"]] == [
        "cpu.1x2"
    ]


@pytest.mark.parametrize(
    ("fault", "checks"),
    [
        ("gravity.softening=400", {"force_median", "force_p99", "trajectories"}),
        ("gravity.method=none", {"force_median", "force_p99", "trajectories"}),
    ],
)
def test_a_wrong_run_gets_no_time(tmp_path: Path, fault: str, checks: set[str]) -> None:
    engine = wrapped_engine(tmp_path, f'((OMP_NUM_THREADS == 2)) && set -- "$@" --set {fault}')
    out = tmp_path / "out"
    layouts = ("--build", "cpu", "--ranks", 1, "--threads", "1,2")
    assert scale(out, *TINY, *layouts, "--cpu-program", engine) == 1
    assert failed_checks(out) == {f"cpu.1x2.{check}" for check in checks}
    assert points_in(out)["cpu.1x2"]["measured"] is None


def test_a_failed_point_is_kept_and_finished_ones_never_run_again(tmp_path: Path) -> None:
    broken, out = tmp_path / "broken", tmp_path / "out"
    broken.touch()
    prelude = f'[[ $OMP_NUM_THREADS == 2 && -e "{broken}" ]] && echo "error: planted" && exit 1'
    engine = wrapped_engine(tmp_path, prelude)
    arguments = (*TINY, "--build", "cpu", "--ranks", 1, "--cpu-program", engine)
    assert scale(out, *arguments, "--threads", "1,2") == 1
    assert statuses_in(out) == {"cpu.1x1": "pass", "cpu.1x2": "fail"}
    failed = points_in(out)["cpu.1x2"]
    assert "error: planted" in failed["reason"]
    assert "error: planted" in (out / failed["log"]).read_text()

    broken.unlink()
    before = finished_runs(out)
    assert scale(out, *arguments, "--threads", "1,2") == 1
    assert finished_runs(out) == before
    assert scale(out, *arguments, "--threads", "1,2,3", "--retry-failed") == 0
    assert finished_runs(out).items() > before.items()

    # Another engine makes other points.
    engine.write_text(engine.read_text() + "# changed\n")
    plan = parallax("scale", "--out", out, *arguments, "--threads", "1", "--dry-run").stdout
    assert "3 of 3 jobs would start" in plan


def test_a_configuration_of_the_users_is_judged_by_the_limits_stated(tmp_path: Path) -> None:
    (tmp_path / "recipe.toml").write_text(RECIPE)
    assert (
        parallax("ic", tmp_path / "recipe.toml", "--set", "ic.particles_per_side=16").returncode
        == 0
    )
    config = tmp_path / "run.toml"
    config.write_text(
        'ic.file = "ic.hdf5"\ngravity.softening = 100.0\ntime.end = 1.0\noutput.times = [0.5]\n'
        "cosmology = {omega_m = 0.3, omega_b = 0.05, h = 0.7}\n"
    )
    out = tmp_path / "study"
    arguments: tuple[object, ...] = ("--config", config, "--set", "time.end=0.017")
    arguments += ("--set", "output.times=[]", "--build", "cpu", "--ranks", 1, "--repeats", 2)
    limits = ("--limit", "force_median=0.01", "--limit", "force_p99=0.1")
    assert scale(out, *arguments, *limits) == 0
    assert results_in(out)["suites"][0]["stated_limits"] == {"force_median": 0.01, "force_p99": 0.1}
    before = finished_runs(out)
    assert scale(out, *arguments, *limits, "--limit", "energy=1e-12") == 1
    assert (failed_checks(out), finished_runs(out)) == ({"cpu.1x1.energy"}, before)
    assert not (tmp_path / "out").exists()
