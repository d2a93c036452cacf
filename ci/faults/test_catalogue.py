"""The catalogue keeps up with the engine, and leaves no trace in it."""

from __future__ import annotations

from mutant import SWITCH_VARIABLE, mutated_sources
from plant import CATALOGUE, FAULTS, ROOT


def test_every_fault_has_its_place_in_the_engine() -> None:
    mutated = "".join(mutated_sources(ROOT / "engine", FAULTS).values())
    for number, fault in enumerate(FAULTS.values(), 1):
        assert f"(planted_fault == {number})" in mutated
        assert fault["problem"] in CATALOGUE["problems"]


def test_the_engine_knows_of_no_switch() -> None:
    for source in (ROOT / "engine").rglob("*.[ch]pp"):
        assert SWITCH_VARIABLE[len("PARALLAX_") :].lower() not in source.read_text().lower()
