"""What each command may remove or replace, and how commands keep out of each other's way."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from snapshots import ENGINE, run, write_run
from studies import needs_mpi
from test_command_line import NO_PYTHON, PROGRAM, parallax

pytestmark = pytest.mark.usefixtures("one_thread")
CPU_ONLY = ("--gpu-program", ENGINE)


@pytest.fixture
def one_thread(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.fixture
def config(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.chdir(tmp_path)
    return write_run(tmp_path)


def command(*arguments: object) -> subprocess.CompletedProcess[str]:
    return parallax(*arguments, environment=NO_PYTHON)


def sets(*settings: str) -> list[str]:
    return [word for setting in settings for word in ("--set", setting)]


def engine(*arguments: object) -> subprocess.CompletedProcess[str]:
    return parallax(*arguments, program=ENGINE)


def contents(folder: Path) -> dict[Path, bytes]:
    """Without Parallax's bookkeeping."""
    files = (path for path in folder.rglob("*") if not path.name.startswith(".parallax-"))
    return {path: path.read_bytes() for path in files if path.is_file()}


def add_notes(folder: Path) -> dict[Path, bytes]:
    """A file of the user's in every folder, and one in a folder of the user's below each."""
    notes = {}
    for inner in [folder, *(path for path in folder.rglob("*") if path.is_dir())]:
        (inner / "mine").mkdir()
        notes |= {inner / "notes.csv": b"mine", inner / "mine/snapshot_000.hdf5": b"mine"}
    for path, text in notes.items():
        path.write_bytes(text)
    return notes


def forget_records(folder: Path) -> None:
    """Leaves what version 0.1.0 wrote, which is the same but for these."""
    for record in list(folder.rglob(".parallax-*")):
        record.unlink()


def refused(done: subprocess.CompletedProcess[str], cause: str) -> bool:
    return done.returncode == 2 and cause in done.stderr


@contextmanager
def at_work(words: list[object], begun: Callable[[], bool]) -> Iterator[None]:
    """Holds a command, and all that it has started, still; then kills them."""
    with subprocess.Popen(
        list(map(str, words)), stdout=subprocess.DEVNULL, start_new_session=True
    ) as process:
        try:
            while not begun():
                assert process.poll() is None
                time.sleep(0.002)
            os.killpg(process.pid, signal.SIGSTOP)
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)


ENDLESS = sets("time.end=1", "time.max_step=1e-6", "output.times=[]", "run.checkpoint_seconds=0")
COMMANDS: dict[str, tuple[object, ...]] = {
    "analyse": ("analyse", "ic.hdf5", "--only", "power,image"),
    "compare": ("compare", "ic.hdf5", "ic.hdf5"),
    "bisect": ("bisect", "run.toml", "--b-set", "gravity.softening=201"),
    "suite": ("suite", "hydro", "--case", "sound", "--size", "smoke", *CPU_ONLY),
    "scale": (
        *("scale", "--kind", "strong", "--state", "early", "--side", 24, "--steps", 1),
        *("--ranks", 1, "--threads", 1, "--build", "cpu", "--repeats", 2),
    ),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_overwriting_removes_all_results_and_nothing_else(config: Path, name: str) -> None:
    out = Path("out")
    status = command(*COMMANDS[name], "--out", out).returncode
    assert status in (0, 1)
    assert all(
        path.stat().st_mode & 0o777 == out.stat().st_mode & 0o777 for path in out.rglob("*/")
    )
    first = set(contents(out))
    if name == "bisect":
        for _ in range(2):
            assert subprocess.run(out / "case/reproduce.sh", check=False).returncode == 1
    notes = add_notes(out)
    if name != "suite":  # It takes the longest.
        assert command(*COMMANDS[name], "--out", out, "--overwrite").returncode == status
        assert set(contents(out)) == first | set(notes)

    assert command("bisect", "ic.hdf5", "ic.hdf5", "--out", out, "--overwrite").returncode == 0
    (out / "bisect.json").unlink()
    assert {
        path: text for path, text in contents(out).items() if "ensembles" not in path.parts
    } == notes


def test_an_engine_that_keeps_no_record_can_be_tested(config: Path) -> None:
    old = Path("old").resolve()
    old.write_text(
        f'#!/bin/sh\n{ENGINE} "$@"\nstatus=$?\n'
        "for word; do run=${word#output.dir=}; done\n"
        'rm -f "$run"/.parallax-run "$run"/*/.parallax-run\nexit $status\n'
    )
    old.chmod(0o755)
    late = (*sets("gravity.softening=2000"), "--b-set", "gravity.max_physical_softening=44")
    search = ("bisect", config, *late, "--tolerance", 1e-4, "--a-program", old, "--out", "out")
    assert "field short_acceleration" in command(*search).stdout
    assert command("bisect", "ic.hdf5", "ic.hdf5", "--out", "out", "--overwrite").returncode == 0
    assert list(contents(Path("out"))) == [Path("out/bisect.json")]


def test_a_users_file_in_the_way_is_refused_by_name(config: Path) -> None:
    analyse = ("analyse", "ic.hdf5", "--out", "out", "--overwrite", "--only")
    assert command(*analyse, "image").returncode == 0
    Path("out/tables/power_000.csv").write_text("mine")
    before = contents(Path("out"))
    assert refused(command(*analyse, "power"), "out/tables/power_000.csv is in the way")
    assert contents(Path("out")) == before

    Path("out/products").rename("elsewhere")
    Path("out/products").symlink_to("../elsewhere")
    assert refused(command(*analyse, "image"), "out/products is in the way")
    assert Path("elsewhere/analysis_000.hdf5").exists()


def test_a_report_replaces_only_a_report(config: Path) -> None:
    assert command("analyse", "ic.hdf5", "--out", "out", "--only", "power").returncode == 0
    Path("out/report.html").write_text("mine")
    assert refused(parallax("report", "out"), "report.html is in the way")
    Path("out/report.html").write_text("<title>Parallax: drawn on another machine")
    assert parallax("report", "out").returncode == 0
    assert Path("out/figures/power.png").exists()
    assert command("bisect", "ic.hdf5", "ic.hdf5", "--out", "out", "--overwrite").returncode == 0
    assert list(contents(Path("out"))) == [Path("out/bisect.json")]


@pytest.mark.parametrize("recorded", [True, False])
def test_a_run_replaces_only_its_own_files(config: Path, recorded: bool) -> None:
    out = run(config, "out", "analysis.products=power")
    if not recorded:
        forget_records(out)
    assert (
        engine("--analyse", "ic.hdf5", *sets("output.file=out/analysis_007.hdf5")).returncode == 0
    )
    for name in ("snapshot_003.hdf5", "snapshot_017.hdf5"):
        shutil.copy("ic.hdf5", out / name)
    before = contents(out)
    longer = sets("output.overwrite=true", "output.times=0.02,0.021,0.022")
    assert refused(engine(config, *longer), "snapshot_003.hdf5 is in the way")
    assert contents(out) == before

    run(config, "out", "output.overwrite=true", "output.times=[]", "run.checkpoints=false")
    assert {path.name for path in contents(out)} == {
        *("run.json", "energy.csv", "steps.csv", "snapshot_000.hdf5"),
        *("snapshot_003.hdf5", "snapshot_017.hdf5", "analysis_007.hdf5"),
    }


@pytest.mark.parametrize("large", [False, True])
def test_a_plain_copy_restarts_and_keeps_another_runs_snapshot(config: Path, large: bool) -> None:
    run(config, "first")
    other = run(config, "other", "gravity.softening=300") / "snapshot_000.hdf5"
    subprocess.run(["cp", "-r", "first", "out"], check=True)
    if large:  # Such files have no hash.
        for record in Path("out").rglob(".parallax-run"):
            record.write_text(re.sub(r",[0-9a-f]{32} ", ", ", record.read_text()))
    assert command("compare", "first", "out").returncode == 0
    assert engine(config, "--restart", *sets("time.end=0.031")).returncode == 0
    assert Path("out/energy.csv").read_text().startswith(Path("first/energy.csv").read_text())

    theirs = other.read_bytes()
    ours = Path("out/snapshot_000.hdf5")
    assert len(theirs) == ours.stat().st_size
    assert theirs != ours.read_bytes()
    other.replace(ours)
    assert engine(config, *sets("output.overwrite=true")).returncode == (0 if large else 2)
    assert theirs in contents(Path("out")).values()


def test_a_run_without_a_record_restarts(config: Path) -> None:
    out = run(config, "out")
    forget_records(out)
    shutil.copy("ic.hdf5", out / "snapshot_003.hdf5")
    for end in (0.031, 0.032):
        assert engine(config, "--restart", *sets(f"time.end={end}")).returncode == 0
    assert (out / "snapshot_003.hdf5.superseded").read_bytes() == Path("ic.hdf5").read_bytes()
    assert len(list(out.glob("checkpoint/*.hdf5"))) == 2


@pytest.mark.parametrize("recorded", [True, False])
def test_single_files_replace_only_their_own_kind(config: Path, recorded: bool) -> None:
    def make_ic(file: str) -> subprocess.CompletedProcess[str]:
        return command("ic", "recipe.toml", *sets(f"ic.file={file}", "ic.overwrite=true"))

    def analyse(file: str) -> subprocess.CompletedProcess[str]:
        settings = sets(f"output.file={file}", "output.overwrite=true", "analysis.products=power")
        return engine("--analyse", "ic.hdf5", *settings)

    assert analyse("found.hdf5").returncode == 0
    shutil.copy("ic.hdf5", "theirs.hdf5")
    if not recorded:
        forget_records(Path())
    assert (make_ic("ic.hdf5").returncode, analyse("found.hdf5").returncode) == (0, 0)
    before = contents(Path())
    for file in ("theirs.hdf5", "recipe.toml"):
        assert refused(make_ic(file), f"{file} is in the way")
        assert refused(analyse(file), f"{file} is in the way")
    assert contents(Path()) == before


@pytest.mark.parametrize("name", ["analyse", "compare", "scale"])
def test_results_of_the_first_version_are_replaced_as_far_as_they_tell(
    config: Path, name: str
) -> None:
    out = Path("out")
    arguments = (*COMMANDS[name], "--out", out)
    assert command(*arguments).returncode == 0
    forget_records(out)
    (out / ".parallax-output").write_text("".join(f"{path.name}\n" for path in out.iterdir()))
    note = next(path for path in sorted(out.iterdir()) if path.is_dir()) / "notes.txt"
    note.write_text("mine")
    if name == "scale":
        assert "running" not in command(*arguments).stdout
    if name != "analyse":
        assert refused(command(*arguments, "--overwrite"), f"{note} may be yours")
        note.unlink()
    assert command("bisect", "ic.hdf5", "ic.hdf5", "--out", out, "--overwrite").returncode == 0
    assert set(contents(out)) == {out / "bisect.json", *([note] if name == "analyse" else [])}


@pytest.mark.parametrize("ranks", [1, pytest.param(2, marks=needs_mpi)])
def test_a_busy_run_is_left_alone_and_a_killed_one_is_cleared(config: Path, ranks: int) -> None:
    launcher = [*os.environ["PARALLAX_MPIEXEC"].split(), ranks] if ranks > 1 else []

    def second(*arguments: str) -> subprocess.CompletedProcess[str]:
        program, *words = [*launcher, ENGINE, config, *arguments]
        return parallax(*words, program=Path(str(program)))

    def writes_a_later_checkpoint() -> bool:
        return any(Path("out/checkpoint").glob("*.hdf5")) and any(Path("out").rglob("*.partial"))

    with at_work([ENGINE, config, *ENDLESS], writes_a_later_checkpoint):
        before = contents(Path("out"))
        assert refused(second(*sets("output.overwrite=true")), "is at work in")
        assert refused(second("--restart", *ENDLESS), "is at work in")
        assert contents(Path("out")).keys() == before.keys()
    assert second(*sets("output.overwrite=true", "run.checkpoints=false")).returncode == 0
    assert not list(Path("out").glob("checkpoint/checkpoint*"))
    assert not Path("out/.parallax-lock").exists()


def test_a_busy_analysis_is_left_alone_and_a_killed_one_is_cleared(config: Path) -> None:
    analyse = ["analyse", "ic.hdf5", "--out", "out", "--overwrite", "--only", "power"]
    slow = [PROGRAM, *analyse, *sets("analysis.mesh=256")]
    with at_work(slow, lambda: any(Path("out").glob(".parallax-pending-*/0.log"))):
        for other in (analyse, ["report", "out"], [*COMMANDS["compare"], "--out", "out"]):
            assert refused(command(*other), "is at work in")
    # The engine has inherited the lock, and may take a moment to die.
    while refused(done := command(*analyse), "is at work in"):
        time.sleep(0.01)
    assert done.returncode == 0
    assert not list(Path("out").glob(".parallax-pending-*"))


def test_all_works_where_there_are_no_locks(config: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    Path("lockless.c").write_text("#include <errno.h>\nint flock(){errno=ENOSYS;return -1;}")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", "lockless.so", "lockless.c"], check=True)
    monkeypatch.setenv("LD_PRELOAD", str(Path("lockless.so").resolve()))
    for _ in range(2):
        out = run(config, "out", "output.overwrite=true", "time.end=0.025")
        assert command(*COMMANDS["analyse"], "--out", "found", "--overwrite").returncode == 0
    assert engine(config, "--restart").returncode == 0
    assert json.loads((out / "run.json").read_text())["restarts"] == 1
    assert not list(Path().rglob(".parallax-lock*"))


def test_lists_take_commas_and_only_near_names_are_suggested(config: Path) -> None:
    shutil.copy("ic.hdf5", "a,b.hdf5")
    for inputs, count in (("a,b.hdf5", 1), ("ic.hdf5,out/snapshot_000.hdf5", 2)):
        if count == 2:
            run(config, "out", "time.end=0.025")
        assert command("analyse", inputs, "--out", count, "--only", "power").returncode == 0
        assert len(list(Path(f"{count}/products").glob("*.hdf5"))) == count
    suite = ("suite", "--out", "none", *CPU_ONLY)
    assert refused(command(*suite, "hydro,dmo-bax"), "did you mean 'dmo-box'?")
    assert refused(command(*suite, "hydro", "--case", "sod,sedvo"), "did you mean 'sedov'?")
    assert "did you mean" not in command(*suite, "hydro,banana").stderr
    limits = (
        "scale",
        "--out",
        "none",
        "--dry-run",
        "--config",
        config,
        "--build",
        "cpu",
        "--limit",
    )
    assert command(*limits, "energy=0.1,force_p99=0.1").returncode == 0
    assert refused(command(*limits, "energy=0,1"), "expected NAME=NUMBER")
