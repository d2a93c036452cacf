"""`parallax compare --noise` tells rare events from faults."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
import pytest
from test_command_line import parallax

Families = dict[int, dict[str, np.ndarray]]
Change = Callable[[Families], None]
COUNT = 4000


def draw(run: int) -> Families:
    same, own = np.random.default_rng(0), np.random.default_rng([1, run])
    return {
        kind: {
            "ParticleIDs": np.arange(COUNT) + 1 + kind * COUNT,
            "Coordinates": same.uniform(0, 16, (COUNT, 3)) + own.normal(0, 1e-3, (COUNT, 3)),
            "Velocities": same.normal(0, 1, (COUNT, 3)) + own.normal(0, 1e-3, (COUNT, 3)),
            "Masses": np.ones(COUNT),
        }
        for kind in (0, 1)
    }


def compare(folder: Path, change: Change, runs: tuple[int, ...], snapshots: tuple[int, ...]) -> str:
    """The failures. Run 0 is A, and run 1 is B."""
    for run in range(10):
        (folder / str(run)).mkdir()
        for snapshot in range(2):
            families = draw(run)
            if run in runs and snapshot in snapshots:
                change(families)
            with h5py.File(folder / f"{run}/snapshot_00{snapshot}.hdf5", "w") as file:
                counts = [len(families.get(kind, {}).get("Masses", [])) for kind in range(6)]
                header = {"NumPart_ThisFile": counts, "Time": 1.0 + snapshot, "BoxSize": 16.0}
                file.create_group("Header").attrs.update(header)
                for kind, fields in families.items():
                    file.create_group(f"PartType{kind}").update(fields)
    a, b, *noise = (folder / str(run) for run in range(10))
    done = parallax("compare", a, b, "--types", "0,1,4", "--noise", *noise)
    assert done.returncode == bool(done.stderr)
    return done.stderr


def spawn_a_star(families: Families) -> None:
    families[0]["Masses"][0] /= 2
    families[4] = {name: values[:1].copy() for name, values in families[0].items()}
    families[4].update(ParticleIDs=np.array([9 * COUNT]), Age=np.ones(1))


@pytest.mark.parametrize("runs", [(1,), (0, 1), (0, 1, 2, 3), (0, *range(2, 10))], ids=str)
def test_a_first_star_is_no_alarm(runs: tuple[int, ...], tmp_path: Path) -> None:
    assert compare(tmp_path, spawn_a_star, runs, (0, 1)) == ""


def test_a_particle_that_crosses_an_edge_is_no_alarm(tmp_path: Path) -> None:
    def cross(families: Families) -> None:
        along = families[0]["Coordinates"][:, 0]
        nearest = np.argmin(abs(abs(along - np.round(along)) - 0.01))
        along[nearest] = 2 * np.round(along[nearest]) - along[nearest]

    assert compare(tmp_path, cross, (1,), (1,)) == ""


@pytest.mark.parametrize(("run", "check"), [(0, "reference.speed"), (1, "noise.speed")])
def test_a_bias_of_one_per_cent_leaves_the_band(run: int, check: str, tmp_path: Path) -> None:
    def hasten(families: Families) -> None:
        for fields in families.values():
            fields["Velocities"] *= 1.01

    assert check in compare(tmp_path, hasten, (run,), (1,))


def test_many_events_are_a_fault(tmp_path: Path) -> None:
    def move_mass(families: Families) -> None:
        families[0]["Masses"][:10] += np.repeat([-0.5, 0.5], 5)

    assert "0.noise.PartType0/Masses" in compare(tmp_path, move_mass, (1,), (0,))


def test_lost_gas_is_not_taken_for_star_formation(tmp_path: Path) -> None:
    def lose_gas(families: Families) -> None:
        spawn_a_star(families)
        families[0] = {name: values[:-1] for name, values in families[0].items()}

    assert "0.baryon_mass" in compare(tmp_path, lose_gas, (1,), (0,))


def test_a_nan_in_the_only_star_fails(tmp_path: Path) -> None:
    def spoil(families: Families) -> None:
        spawn_a_star(families)
        families[4]["Age"][0] = np.nan

    assert "1.not_finite" in compare(tmp_path, spoil, (1,), (1,))
