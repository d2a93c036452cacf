"""One copy of the engine that holds all faults, each behind a switch."""

from __future__ import annotations

from pathlib import Path
from typing import Any

Faults = dict[str, dict[str, Any]]

SWITCH_VARIABLE = "PARALLAX_PLANTED_FAULT"
SWITCH = [
    (
        "exec/kernel.hpp",
        "using Index = std::int64_t;",
        """using Index = std::int64_t;
#pragma omp declare target
extern int planted_fault;
#pragma omp end declare target
PARALLAX_KERNEL float in_half(float x) {
  return __builtin_bit_cast(float, (__builtin_bit_cast(std::uint32_t, x) + 0x1000) & ~0x1FFFU);
}""",
    ),
    (
        "exec/offload/device_openmp.cpp",
        "namespace parallax::exec {",
        """#pragma omp declare target
int parallax::planted_fault = 0;
#pragma omp end declare target
namespace parallax::exec {""",
    ),
    (
        "exec/offload/device_openmp.cpp",
        "DeviceInfo open_device() {",
        f"""DeviceInfo open_device() {{
  planted_fault = std::atoi(std::getenv("{SWITCH_VARIABLE}"));
#pragma omp target update to(planted_fault)""",
    ),
]


def mutated_sources(engine: Path, faults: Faults) -> dict[str, str]:
    """The text of each file that changes. The faults are numbered from 1."""
    edits = list(SWITCH)
    for number, fault in enumerate(faults.values(), 1):
        switch = f"bool(planted_fault == {number})"
        edits += [(file, old, new.replace("PLANTED", switch)) for file, old, new in fault["edits"]]
    sources: dict[str, str] = {}
    for file, old, new in edits:
        text = sources.get(file) or (engine / file).read_text()
        if text.count(old) != 1:
            raise ValueError(f"engine/{file} has {old!r} {text.count(old)} times, and not once")
        sources[file] = text.replace(old, new)
    return sources


def write_mutant(root: Path, files: list[str], faults: Faults, copy: Path) -> None:
    """Leaves alone what has not changed, so that a second build is quick."""
    changed = {f"engine/{f}": text for f, text in mutated_sources(root / "engine", faults).items()}
    for file in files:
        content = changed[file].encode() if file in changed else (root / file).read_bytes()
        target = copy / file
        if not target.exists() or target.read_bytes() != content:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
