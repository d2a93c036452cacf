"""Making an IC, its evidence, and pinning a run to it."""

import hashlib
import json
import struct

import h5py
import numpy as np
import pytest

MAKE = ["--make-ic", "recipe.toml"]
EVIDENCE = "ic.hdf5.evidence.json"
FORCES_ONLY = "time.end=0.0625"


def evidence(engine):
    return json.loads((engine.folder / EVIDENCE).read_text())


def sha256(*paths):
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def products(engine):
    return {path.name: path.read_bytes() for path in engine.folder.glob("ic.*")}


def state_hash(path):
    """As docs/reference/initial-conditions.md defines it."""
    count = total = 0
    with h5py.File(path) as ic:
        for name in (name for name in ic if name.startswith("PartType")):
            group = ic[name]
            ids, x, v, m = (
                group[key][:] for key in ("ParticleIDs", "Coordinates", "Velocities", "Masses")
            )
            u = group["InternalEnergy"][:] if "InternalEnergy" in group else np.zeros(len(ids))
            for i in range(len(ids)):
                record = struct.pack("<QB3d5f", ids[i], int(name[-1]), *x[i], *v[i], m[i], u[i])
                total += int.from_bytes(hashlib.sha256(record).digest(), "little")
            count += len(ids)
    message = struct.pack("<Q", count) + (total % 2**256).to_bytes(32, "little")
    return hashlib.sha256(message).hexdigest()


def split_and_shuffle(engine):
    order = np.random.default_rng(1).permutation(12**3)
    members = [engine.folder / f"set.{i}.hdf5" for i in range(2)]
    for member, rows in zip(members, np.split(order, [700])):
        with h5py.File(engine.ic) as whole, h5py.File(member, "w") as part:
            whole.copy("Header", part)
            part["Header"].attrs["NumFilesPerSnapshot"] = 2
            part["Header"].attrs["NumPart_ThisFile"] = [0, len(rows), 0, 0, 0, 0]
            for name, values in whole["PartType1"].items():
                part[f"PartType1/{name}"] = values[:][rows]
    return members


def write_table(engine):
    """P = 30 / k, at z = 0."""
    k = np.logspace(-4, 3, 200)
    np.savetxt(engine.folder / "pk.txt", np.column_stack([k, 30 / k]))
    recipe = engine.folder / "recipe.toml"
    text = recipe.read_text()
    recipe.write_text(text[: text.index("sigma8")] + 'file = "pk.txt"\nredshift = 0\n')


# 41^3 particles are written in two pieces.
@pytest.mark.parametrize("settings", [[], ["gas.temperature=50", "ic.particles_per_side=41"]])
def test_the_hashes_in_the_evidence_can_be_redone(engine, settings):
    engine.make_ic(*settings)
    record = evidence(engine)
    assert record["format_version"] == 1
    assert record["sha256"] == sha256(engine.ic)
    assert record["state"] == state_hash(engine.ic)
    assert record["spectrum"]["sigma8"] == pytest.approx(1.5)


def test_the_recipe_in_the_evidence_makes_the_same_files_on_any_thread_count(engine):
    write_table(engine)
    settings = ["ic.phases=pair_b", "ic.seed=7", "gas.temperature=30", "ic.particles_per_side=20"]
    engine.make_ic(*settings, env={"OMP_NUM_THREADS": "1"})
    before = products(engine)
    recipe = evidence(engine)["recipe"]
    assert (recipe["ic"]["max_mode"], recipe["ic"]["mesh"]) == (9, 30)
    engine.write_recipe(recipe)
    engine.make_ic(env={"OMP_NUM_THREADS": "3"})
    assert products(engine) == before


def test_the_evidence_has_the_power_that_is_in_the_file(engine):
    write_table(engine)
    engine.make_ic("ic.order=1", "cosmology.omega_m=1", "ic.redshift=99")
    record = evidence(engine)
    assert record["spectrum"]["sha256"] == sha256(engine.folder / "pk.txt")
    assert record["spectrum"]["sigma8"] == record["spectrum"]["sigma8_of_table"]

    with h5py.File(engine.ic) as ic:
        x = ic["PartType1/Coordinates"][:].T.reshape(3, 12, 12, 12) / 1000
    shift = (x - np.indices((12, 12, 12)) * 0.5 + 3) % 6 - 3
    n = (np.indices((12, 12, 12)) + 6) % 12 - 6
    density = (2 * np.pi / 6 * n * np.fft.fftn(shift, axes=(1, 2, 3))).sum(axis=0) / 12**3
    harmonic = np.sqrt((n**2).sum(axis=0))
    shells = [harmonic.astype(int) == i for i in range(1, 6)]
    (power,) = record["power"]
    assert power["modes"] == [shell.sum() for shell in shells]
    # Float transforms; and D = a without a cosmological constant.
    measured = [6**3 * np.mean(abs(density[shell]) ** 2) for shell in shells]
    assert power["measured"] == pytest.approx(measured, rel=1e-5)
    assert power["drawn"] == pytest.approx(measured, rel=1e-5)
    wanted = [np.mean(30 / (2 * np.pi / 6 * harmonic[shell])) * 1e-4 for shell in shells]
    assert power["wanted"] == pytest.approx(wanted, rel=1e-8)


# u = 1.5 k T / (mu m_p), where k / m_p = 8.2544e-3 (km/s)^2 / K.
@pytest.mark.parametrize(("kelvin", "mu"), [(100, 4 / 3.28), (1e6, 4 / 6.8)])
def test_gas_takes_its_share_and_its_temperature(engine, kelvin, mu):
    faint = "spectrum.sigma8=1e-9"
    engine.make_ic(faint)
    with h5py.File(engine.ic) as ic:
        matter = {name: values[:] for name, values in ic["PartType1"].items()}
    engine.make_ic(faint, f"gas.temperature={kelvin}")
    with h5py.File(engine.ic) as ic:
        gas, dark = ic["PartType0"], ic["PartType1"]
        assert gas["Masses"][:] == pytest.approx(matter["Masses"] / 6)
        assert dark["Masses"][:] == pytest.approx(matter["Masses"] * 5 / 6)
        assert gas["InternalEnergy"][:] == pytest.approx(1.5 * 8.2544e-3 * kelvin / mu, rel=1e-5)
        assert list(gas["ParticleIDs"]) == list(dark["ParticleIDs"][:] + 12**3)
        gas_offset, dark_offset = (
            (group["Coordinates"][:] - matter["Coordinates"] + 3000) % 6000 - 3000
            for group in (gas, dark)
        )
    assert gas_offset - dark_offset == pytest.approx(250)
    assert gas_offset + 5 * dark_offset == pytest.approx(0, abs=1e-4)


def test_a_run_is_pinned_to_the_file_or_to_its_particles(engine):
    record = evidence(engine)
    file = f"ic.expected_sha256={record['sha256'].upper()}"
    state = f"ic.expected_state={record['state']}"
    assert record["sha256"] in engine.refusal(f"ic.expected_sha256={'1' * 64}")
    assert "64 hexadecimal digits" in engine.refusal("ic.expected_state=abc")

    with engine.edit_ic() as ic:
        ic["Header"].attrs["Note"] = 1
    assert "only metadata" in engine.refusal(file, state)
    with engine.edit_ic() as ic:
        velocities = ic["PartType1/Velocities"]
        velocities[5, 1] = np.nextafter(velocities[5, 1], np.float32(0))
    assert "other particles" in engine.refusal(file, state)

    engine.make_ic()
    engine.run(file, state, FORCES_ONLY)
    pins = engine.record()["config"]["ic"]
    assert (pins["expected_sha256"], pins["expected_state"]) == (record["sha256"], record["state"])


def test_a_set_has_the_state_of_the_whole_and_the_hash_of_its_members_in_order(engine):
    members = split_and_shuffle(engine)
    backwards = f"ic.expected_sha256={sha256(*members[::-1])}"
    assert sha256(*members) in engine.refusal("ic.file=set.1.hdf5", backwards)
    engine.run(
        "ic.file=set",
        f"ic.expected_sha256={sha256(*members)}",
        f"ic.expected_state={evidence(engine)['state']}",
        FORCES_ONLY,
    )


def test_a_restart_cannot_claim_another_pin(engine):
    engine.run()
    pin = f"ic.expected_state={'a' * 64}"
    result = engine.call(["run.toml", "--restart"], [pin, "time.end=0.08"])
    assert result.returncode == 2
    assert "cannot change ic.expected_state" in result.stderr


@pytest.mark.parametrize("gone", ["ic.hdf5", EVIDENCE])
def test_neither_file_is_replaced_unasked(engine, gone):
    (engine.folder / gone).unlink()
    before = products(engine)
    result = engine.call(MAKE, ["ic.seed=2"])
    assert result.returncode == 2
    assert "ic.overwrite" in result.stderr
    assert products(engine) == before


@pytest.mark.parametrize("failing", ["ic.hdf5", EVIDENCE])
def test_a_failed_write_leaves_the_earlier_ic_and_its_evidence(engine, failing, limit_file_size):
    before = products(engine)
    side = 44 if failing == "ic.hdf5" else 8
    if failing == EVIDENCE:
        (engine.folder / f"{EVIDENCE}.partial").mkdir()
    settings = ["ic.overwrite=true", f"ic.particles_per_side={side}"]
    result = engine.call(MAKE, settings, preexec_fn=limit_file_size)
    assert result.returncode == 1
    assert f"{failing}: cannot" in result.stderr
    assert products(engine) == before


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (["ic.max_mode=6"], "at least 13 particles per side"),
        (["ic.max_mode=0"], "ic.max_mode must be at least 1"),
        (["ic.max_mode=4", "ic.mesh=12"], "would alias the second order"),
        (["ic.mesh=17"], "must be even"),
        (["ic.phases=paired"], '"pair_b"'),
        (["gas.temperature=0"], "gas.temperature must be above 0"),
        (["gas.temperature=10", "cosmology.omega_b=0"], "omega_b above 0"),
        (["gas.temperature=10", "cosmology.omega_b=0.3"], "below omega_m"),
        (["ic.file=."], "is a folder"),
    ],
)
def test_a_bad_recipe_is_refused_with_its_cause(engine, settings, cause):
    before = products(engine)
    result = engine.call(MAKE, ["ic.overwrite=true", *settings])
    assert result.returncode == 2
    assert cause in result.stderr
    assert products(engine) == before
