import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

# A small, clustered box with several time bins, whose tree ages between rebuilds.
CLUSTERED = ("gravity.softening=5", "time.end=0.2", "output.times=[0.1, 0.15]")
RESTART = ["run.toml", "--restart"]
KILLS = int(os.environ.get("PARALLAX_TEST_KILLS", "20"))


def results(engine):
    files = engine.files()
    kept = {name: files[name] for name in files if name.startswith(("snapshot", "energy"))}
    columns = [line.split(b",") for line in files["steps.csv"].splitlines()]
    counters = engine.record()["counters"]
    return kept, [row[:3] + row[7:9] for row in columns], counters["interactions"]


def checkpoints(engine):
    return sorted((engine.folder / "out/checkpoint").glob("*.hdf5"))


def steps_done(engine):
    log = engine.folder / "out/steps.csv"
    return log.read_bytes().count(b"\n") - 2 if log.exists() else 0


def start(engine, arguments, settings):
    command = engine.command(arguments, settings)
    return subprocess.Popen(command, cwd=engine.folder, stdout=subprocess.DEVNULL)


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None
        time.sleep(0.0005)


def restart(engine, *settings):
    result = engine.call(RESTART, settings)
    assert result.returncode == 0, result.stderr
    return result


def stop_after_one_step(engine, arguments, settings):
    result = engine.call(arguments, [*settings, "run.wall_seconds=1e-6"])
    assert result.returncode == 1
    assert "go on with --restart" in result.stderr
    assert engine.record()["status"] == "interrupted"


@pytest.fixture
def unbroken(engine):
    engine.run(*CLUSTERED)
    expected = results(engine)
    shutil.rmtree(engine.folder / "out")
    return expected


def test_killed_at_random_a_run_ends_on_the_same_bits(engine, unbroken):
    stop_after_one_step(engine, ["run.toml"], CLUSTERED)
    engine.ic.unlink()
    chance = random.Random(1)
    total = len(unbroken[1]) - 2
    for step in sorted(chance.choices(range(2, total - 40), k=KILLS)):
        process = start(engine, RESTART, [*CLUSTERED, "run.checkpoint_seconds=0"])
        before = checkpoints(engine)[-1]
        # With a checkpoint after each step, most kills land in the middle of a write.
        while process.poll() is None and (
            checkpoints(engine)[-1] == before or steps_done(engine) < step
        ):
            time.sleep(0.0005)
        time.sleep(chance.uniform(0, 0.005))
        process.kill()
        assert process.wait() in (0, -signal.SIGKILL)
    restart(engine, *CLUSTERED)
    assert results(engine) == unbroken
    assert engine.record()["restarts"] > KILLS / 2
    assert len(checkpoints(engine)) == 2


@pytest.mark.parametrize("method", ["pm", "tree", "none"])
def test_every_method_restarts(engine, method):
    settings = [f"gravity.method={method}", "time.end=0.08"]
    engine.run(*settings)
    expected = results(engine)
    stop_after_one_step(engine, ["run.toml"], [*settings, "output.overwrite=true"])
    for _ in range(3):
        stop_after_one_step(engine, RESTART, settings)
    restart(engine, *settings)
    assert results(engine) == expected


def test_a_killed_run_has_recorded_its_snapshots(engine):
    endless = ["time.end=1", "time.max_step=1e-5", "output.times=[0.062502, 0.062504]"]
    process = start(engine, ["run.toml"], endless)
    try:
        wait_for(lambda: steps_done(engine) > 12, process)
    finally:
        process.kill()
        process.wait()
    assert [snapshot["time"] for snapshot in engine.record()["snapshots"]] == [0.062502, 0.062504]


def test_sigusr1_saves_and_sigterm_saves_and_stops(engine):
    endless = ["time.end=1", "time.max_step=1e-6"]
    process = start(engine, ["run.toml"], endless)
    try:
        wait_for(lambda: steps_done(engine) > 2, process)
        assert not checkpoints(engine)
        process.send_signal(signal.SIGUSR1)
        wait_for(lambda: checkpoints(engine), process)
        process.terminate()
        assert process.wait() == 1
    finally:
        process.kill()
    assert len(checkpoints(engine)) == 2
    assert engine.record()["status"] == "interrupted"


def test_a_slurm_job_stops_before_its_end(engine):
    job = {"SLURM_JOB_END_TIME": str(int(time.time()) + 5)}
    result = engine.call(["run.toml"], ["time.end=1", "time.max_step=1e-6"], job)
    assert "go on with --restart" in result.stderr


def test_an_extended_run_is_the_longer_run(engine, unbroken):
    engine.run("gravity.softening=5", "time.end=0.1")
    restart(engine, *CLUSTERED)
    assert results(engine) == unbroken
    finished = engine.files()
    restart(engine, *CLUSTERED)
    assert engine.files() == finished


def test_a_restart_does_not_mix_two_histories(engine):
    stop_after_one_step(engine, ["run.toml"], [])
    restart(engine, "run.checkpoints=false", "output.times=[0.066, 0.068]")
    other = engine.files()["snapshot_001.hdf5"]
    restart(engine, "output.times=[0.066]", "ic.file=ignored.hdf5")
    snapshots = {name for name in engine.files() if name.startswith("snapshot")}
    assert {name for name in snapshots if name.endswith(".hdf5")} == {
        "snapshot_000.hdf5",
        "snapshot_001.hdf5",
    }
    assert engine.files()["snapshot_001.hdf5.superseded"] == other
    assert engine.record()["config"]["ic"]["file"] == str(engine.ic)


def test_a_log_that_lost_its_end_goes_on_in_whole_rows(engine):
    engine.run()
    log = engine.folder / "out/steps.csv"
    log.write_bytes(log.read_bytes()[:-30])
    assert "has lost rows" in restart(engine, "time.end=0.08").stderr
    assert len({line.count(",") for line in log.read_text().splitlines()[1:]}) == 1


def test_a_restart_moves_outputs_beyond_the_steps_under_way(engine):
    engine.run("output.times=[0.063, 0.068]")
    expected = engine.files()["snapshot_002.hdf5"]
    stop_after_one_step(engine, ["run.toml"], ["output.overwrite=true", "output.times=[0.063]"])
    assert "steps under way" in engine.call(RESTART, ["output.times=[0.0628]"]).stderr
    assert "before the checkpoint" in engine.call(RESTART, ["time.end=0.01"]).stderr
    restart(engine, "output.times=[0.068]")
    assert [snapshot["time"] for snapshot in engine.record()["snapshots"]] == [0.068, 0.07]
    assert engine.files()["snapshot_001.hdf5"] == expected


@pytest.mark.parametrize(
    "change", ["gravity.softening=21", "cosmology.h=0.6", "gravity.method=pm", "time.accuracy=1"]
)
def test_a_restart_refuses_other_physics_and_names_the_key(engine, change):
    engine.run()
    before = engine.files()
    result = engine.call(RESTART, [change, "time.end=0.1"])
    assert result.returncode == 2
    assert f"cannot change {change.split('=')[0]}:" in result.stderr
    assert engine.files() == before


def damage(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def test_a_damaged_checkpoint_falls_back_and_says_so(engine, unbroken):
    assert "no checkpoint" in engine.call(RESTART).stderr
    stop_after_one_step(engine, ["run.toml"], CLUSTERED)
    stop_after_one_step(engine, RESTART, CLUSTERED)
    newest = checkpoints(engine)[-1]
    damage(newest)
    assert f"{newest.name} is damaged" in restart(engine, *CLUSTERED).stderr
    assert results(engine) == unbroken

    for path in checkpoints(engine):
        path.write_bytes(path.read_bytes()[:10])
    result = engine.call(RESTART, CLUSTERED)
    assert result.returncode == 2
    assert "every checkpoint" in result.stderr


def test_a_full_disk_leaves_every_earlier_file_whole(engine, limit_file_size):
    engine.make_ic("ic.particles_per_side=36")
    settings = ["time.end=0.064", "output.times=[0.0625]"]
    stop_after_one_step(engine, ["run.toml"], settings)
    before = engine.files()
    result = engine.call(RESTART, settings, preexec_fn=limit_file_size)
    assert result.returncode == 1
    assert "checkpoint_000000002.hdf5: cannot write a dataset: File too large" in result.stderr
    after = engine.files()
    assert not [name for name in after if name.endswith(".partial")]
    for name in ("checkpoint_000000001.hdf5", "snapshot_000.hdf5"):
        assert after[name] == before[name]
    restart(engine, *settings)


def test_a_checkpoint_opens_in_the_cpu_build_and_back(engine):
    engine.run()
    expected = engine.particles("Velocities")
    own = engine.program
    stop_after_one_step(engine, ["run.toml"], ["output.overwrite=true"])
    engine.program = Path(own).with_name("parallax-cpu")
    stop_after_one_step(engine, RESTART, [])
    engine.program = own
    restart(engine)
    # The builds differ by float rounding, which a smooth box does not amplify.
    assert np.abs(engine.particles("Velocities") - expected).max() < 1e-5 * np.abs(expected).max()
