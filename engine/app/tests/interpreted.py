"""On the PTX interpreter, the NVIDIA programs have the CPU build's bits, whatever the schedule."""

import shutil

import pytest
from same_bits import OTHERS, dark_matter, galaxies, magnetic_blast, open_system

SEEDS = ("1", "2")


def outcome(engine, arguments, settings, env=None):
    result = engine.call(arguments, [*settings, "trace.hashes=true", "run.exact=true"], env)
    assert result.returncode == 0 or "run.last_step" in result.stderr, result.stderr
    files = engine.files()
    return {name: files[name] for name in files if name.startswith(("snap", "energy", "trace"))}


def expect_the_same(engine, run):
    expected = run(None)
    assert len(set(expected["trace.csv"].split(b","))) > 20
    for engine.program in OTHERS:
        for seed in SEEDS:
            found = run({"PARALLAX_SIMULATOR_SEED": seed})
            assert found["trace.csv"].splitlines() == expected["trace.csv"].splitlines()
            assert found == expected
            device = engine.record()["provenance"]["device"]
            assert device["name"].startswith("PTX interpreter")
            assert device["kind"] == "virtual"


@pytest.mark.parametrize("problem", [dark_matter, open_system, magnetic_blast])
def test_a_run_has_the_same_bits(engine, problem):
    settings = (*problem(engine), "output.overwrite=true", "run.last_step=20")
    expect_the_same(engine, lambda env: outcome(engine, ["run.toml"], settings, env))


def test_galaxies_go_on_from_a_checkpoint_with_the_same_bits(engine):
    settings = galaxies(engine)
    out, saved = engine.folder / "out", engine.folder / "saved"
    outcome(engine, ["run.toml"], settings)
    last = engine.record()["counters"]["steps"] - 1
    first = last - 12
    outcome(engine, ["run.toml"], (*settings, "output.overwrite=true", f"run.last_step={first}"))
    out.rename(saved)

    def go_on(env):
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(saved, out)
        return outcome(engine, ["run.toml", "--restart"], settings, env)

    expect_the_same(engine, go_on)
    assert engine.record()["status"] == "completed"
    for kind in ("PartType4", "PartType5"):
        assert len(engine.particles("Masses", kind, number=1)) > 0
