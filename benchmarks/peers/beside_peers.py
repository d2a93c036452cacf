"""Times the CPU build and other codes back to back, on one core (docs/measurements.md)."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from measures import FORCES_ALONE, Bench, Code, Row
from pkdgrav3 import Pkdgrav3
from runs import Gadget4, RunError, Swift
from states import read_state, sphere
from summary import draw_error_against_cost, is_as_accurate, is_own, table

FORMAT_VERSION = 1
PARTS = ("forces", "spheres", "run", "gas", "tube", "growth")
CUTS = {f"Parallax, cut {cut}": cut for cut in range(3, 9)}
LOOSENED = ((3, 0.006), (3, 0.01), (3, 0.1), (4, 0.012), (5, 0.018), (6, 0.002))
SWIFT_CELLS = (8, 16)
THETAS = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4)
OPEN_TOLERANCES = (2e-3, 1e-3, 2e-4, 1e-4, 5e-5, 2e-5, 1e-5, 5e-6, 2e-6, 1e-6)


def program(text: str) -> Path:
    if not (Path(text).is_file() and os.access(text, os.X_OK)):
        raise argparse.ArgumentTypeError(f"{text} is no program")
    return Path(text).absolute()


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("ci/benchmark", description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, required=True, help=argparse.SUPPRESS)
    add("--out", type=Path, required=True, help="a new folder")
    add("--only", nargs="+", choices=PARTS, default=PARTS)
    add("--side", type=int, default=64, help="particles per side; the whole run has half as many")
    add("--states", type=Path, nargs=2, metavar=("EARLY", "CLUSTERED"), help="in place of its own")
    add("--gadget4", type=program, nargs="+", default=[], help="with PMGRID twice --side")
    add("--gadget4-run", type=program, nargs="+", default=[], help="with PMGRID as --side")
    add("--swift", type=program, help="with its default scheme, SPHENIX")
    add("--swift-two-pass", type=program, help="with --with-hydro=gadget2")
    add("--pkdgrav3", type=program)
    add("--phantom", type=program, help="with SETUP=mhdshock, and phantomsetup beside it")
    options = parser.parse_args()
    if options.out.exists():
        parser.error(f"{options.out} exists")
    if options.side not in range(16, 257, 2):
        parser.error("--side must be even, from 16 to 256")
    for programs in (options.gadget4, options.gadget4_run):
        if len({path.name for path in programs}) < len(programs):
            parser.error("GADGET-4's programs need different names")
    return options


def gadgets(programs: list[Path]) -> dict[str, Code]:
    return {f"GADGET-4, {path.name}": Gadget4(path) for path in programs}


def swifts(name: str, path: Path | None, all_cells: tuple[int, ...]) -> dict[str, Code]:
    return {f"{name}, {cells} cells": Swift(path, cells) for cells in all_cells if path}


def pkdgravs(path: Path | None) -> dict[str, Code | Pkdgrav3]:
    return {f"pkdgrav3, theta {theta}": Pkdgrav3(path, theta) for theta in THETAS if path}


def measure(options: argparse.Namespace, rows: list[Row]) -> Row | None:
    bench = Bench(options.bin.absolute(), options.out.absolute())
    own: dict[str, Code] = {"Parallax": bench.engine()}
    if {"forces", "growth"} & set(options.only):
        if options.states:
            early, clustered = map(read_state, options.states)
        else:
            early = bench.early_state("early state", options.side)
            clustered = bench.evolved(early)
    if "forces" in options.only:
        codes = pkdgravs(options.pkdgrav3)
        codes |= gadgets(options.gadget4) | swifts("SWIFT", options.swift, SWIFT_CELLS)
        codes["Parallax"] = bench.engine(FORCES_ALONE)
        codes |= {
            name: bench.engine(FORCES_ALONE | {"gravity.cut": cut}) for name, cut in CUTS.items()
        }
        for cut, tolerance in LOOSENED:
            settings = {"gravity.cut": cut, "gravity.tolerance": tolerance}
            codes[f"Parallax, cut {cut}, tolerance {tolerance}"] = bench.engine(
                FORCES_ALONE | settings
            )
        for state in (early, clustered):
            for row in bench.forces(f"force at z = {1 / state.time - 1:.0f}", state, codes):
                rows.append(row | {"cut": CUTS[row["code"]]} if row["code"] in CUTS else row)
    if "spheres" in options.only and options.pkdgrav3:
        codes = pkdgravs(options.pkdgrav3) | {"Parallax": bench.engine(FORCES_ALONE)}
        for tolerance in OPEN_TOLERANCES:
            codes[f"Parallax, tolerance {tolerance}"] = bench.engine(
                FORCES_ALONE | {"gravity.tolerance": tolerance}
            )
        for profile in ("Plummer", "Hernquist"):
            state = sphere(profile, 4 * options.side**3)
            for row in bench.forces(f"{profile} sphere", state, codes):
                rows.append(row)
                if not is_own(row):
                    finest = row
                elif is_as_accurate(row, finest):
                    break  # Tighter tolerances would take longest, and enter no ratio.
    if "run" in options.only:
        peers = swifts("SWIFT", options.swift, SWIFT_CELLS[:1])
        rows += bench.whole_run(options.side // 2, gadgets(options.gadget4_run) | own | peers)
    if "gas" in options.only:
        sphenix = swifts("SWIFT SPHENIX", options.swift, SWIFT_CELLS)
        two_pass = swifts("SWIFT two-pass", options.swift_two_pass, SWIFT_CELLS)
        rows += bench.gas(options.side, sphenix | own | two_pass)
    if "tube" in options.only and options.phantom:
        rows += bench.tube(options.phantom)
    return bench.growth(clustered, 4) if "growth" in options.only else None


def main() -> int:
    options = parse()
    options.out.mkdir(parents=True)
    rows: list[Row] = []
    growth, status = None, 0
    try:
        growth = measure(options, rows)
    except (RunError, OSError, KeyError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        status = 1
    except KeyboardInterrupt:
        print("interrupted: the table has what was measured", file=sys.stderr)
        status = 1
    record = {"format_version": FORMAT_VERSION, "rows": rows, "growth": growth}
    (options.out / "benchmark.json").write_text(json.dumps(record, indent=1))
    (options.out / "benchmark.md").write_text(table(rows, growth))
    print(table(rows, growth))
    if any("median" in row for row in rows):
        draw_error_against_cost(rows, options.out / "error-against-cost.png")
    return status


if __name__ == "__main__":
    sys.exit(main())
