import numpy as np
from gas_boxes import lattice

# Seeding is left out: it finds the halos, for which it needs a second tree of the dark matter.
FULL_PHYSICS = (
    "hydro.kernel=cubic",
    "hydro.initial_temperature=100",
    "hydro.mhd=true",
    "hydro.initial_field=[1e-12, 0, 0]",
    "conduction.spitzer_fraction=0.3",
    "cooling.enabled=true",
    "star_formation.enabled=true",
    "winds.enabled=true",
    "stellar_evolution.enabled=true",
    "black_holes.seeding=false",
)


def add_light_gas(engine, side):
    with engine.edit_ic() as ic:
        header = ic["Header"].attrs
        count = side**3
        ic["PartType0/Coordinates"] = lattice(side, side, side) * header["BoxSize"] / side
        ic["PartType0/Velocities"] = np.zeros((count, 3), "f4")
        ic["PartType0/Masses"] = np.full(count, 1e-3, "f4")
        ic["PartType0/ParticleIDs"] = 10**7 + np.arange(count)
        counts = [count, *header["NumPart_Total"][1:]]
        header.update(NumPart_ThisFile=counts, NumPart_Total=counts)


def test_any_number_of_threads_gives_the_same_bits(engine):
    outputs = set()
    for threads in ("1", "2", "3"):
        env = {"OMP_NUM_THREADS": threads, "OMP_WAIT_POLICY": "passive"}
        engine.make_ic("ic.particles_per_side=20", "ic.redshift=4", env=env)
        engine.run("time.end=0.23", "gravity.softening=5", env=env)
        out = engine.folder / "out"
        files = (engine.ic, out / "snapshot_000.hdf5", out / "energy.csv")
        outputs.add(tuple(path.read_bytes() for path in files))
    assert engine.record()["counters"]["steps"] > 24, "the small bins must have been used"
    assert len(outputs) == 1


def test_the_energy_log_does_not_change_the_run(engine):
    engine.run("time.end=0.1", "output.energy_every=1")
    often = engine.particles("Coordinates")
    engine.run("time.end=0.1", "output.energy_every=1000")
    assert (engine.particles("Coordinates") == often).all()


def peak_of_box(engine, side, with_physics=False):
    engine.make_ic(f"ic.particles_per_side={side}", f"box.size={800 * side}")
    if with_physics:
        add_light_gas(engine, 8)
    engine.run("time.end=0.064", *(FULL_PHYSICS if with_physics else ()))
    return engine.record()["counters"]["peak_device_bytes"]


def test_an_added_dark_matter_particle_costs_at_most_150_bytes_whatever_the_physics(engine):
    alone = {side: peak_of_box(engine, side) for side in (32, 48, 64)}
    assert 100 < (alone[64] - alone[32]) / (64**3 - 32**3) <= 150
    # Below 48^3, the least room for an offload build's lists hides a part of the growth.
    extra = [peak_of_box(engine, side, with_physics=True) - alone[side] for side in (48, 64)]
    # The four sets of types that have records take a quarter of a byte each, to find their rows.
    assert abs(extra[1] - extra[0]) / (64**3 - 48**3) <= 2


def test_the_peak_memory_is_not_that_of_the_launcher(engine):
    ballast = b"x" * (600 << 20)
    engine.run()
    assert 1 << 20 < engine.record()["counters"]["peak_memory_bytes"] < len(ballast)


def test_kernels_run_where_the_program_says(engine):
    engine.run()
    provenance = engine.record()["provenance"]
    version = engine.call(["--version"]).stdout
    interpreted = provenance["device"]["name"].startswith("PTX interpreter")
    assert ("virtual" in version or interpreted) == (provenance["device"]["kind"] == "virtual")
    if provenance["backend"] != "openmp-host":
        hidden = {
            "OMP_TARGET_OFFLOAD": "disabled",
            "CUDA_VISIBLE_DEVICES": "",
            "ACC_DEVICE_TYPE": "",
        }
        result = engine.call(["run.toml"], ["output.dir=elsewhere"], hidden)
        assert result.returncode == 1
        assert "finds no such device" in result.stderr
        assert not (engine.folder / "elsewhere").exists()
