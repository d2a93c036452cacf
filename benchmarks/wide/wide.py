"""Times every feature on one core, at two sizes ten times apart (docs/reference/build.md)."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from beside_peers import program
from features import FEATURES, SIZES, Peers, Result, Size
from measures import Bench, Row, remove_particles
from runs import RunError
from summary import markdown

FORMAT_VERSION = 2
TIME_LIMIT, MEMORY_LIMIT = 15, 12  # The most that ten times the particles may multiply them by.
LEAST_RISE = 0.1  # A smaller share of a cost is lost in its scatter.
COLUMNS = {
    "feature": "{}",
    "particles": "{0[0]:,}, {0[1]:,}, {0[2]:,}",
    "updates": "{0[0]:.2g}, {0[1]:.2g}, {0[2]:.2g}",
    "seconds": "{0[2]:.2f}",
    "cpu_seconds": "{0[0]:.2f}, {0[1]:.2f}, {0[2]:.2f}",
    "peak_mib": "{0[0]:.0f}, {0[1]:.0f}, {0[2]:.0f}",
    "bytes_per_added_particle": "{:.0f}",
    "time_ratio": "{:.1f}",
    "of_time_limit": "{:.0%}",
    "memory_ratio": "{:.1f}",
    "of_memory_limit": "{:.0%}",
    "fastest_peer": "{}",
    "its_time_over_ours": "{:.2f}",
    "error": "{}",
}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("ci/benchmark wide", description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, required=True, help="the folder of parallax and its two engines")
    add("--out", type=Path, required=True, help="a new folder")
    add("--only", nargs="+", default=[""], help=f"starts of the names: {', '.join(FEATURES)}")
    add("--seed", type=int, default=1)
    add("--scale", type=float, default=1, help="multiplies the particles of the two sizes")
    add("--repeats", type=int, choices=range(1, 10), default=1, help="the fastest of them counts")
    add("--pkdgrav3", type=program)
    add("--swift", type=program)
    add("--hfof", type=lambda text: Path(text).absolute(), help="the folder of its built source")
    options = parser.parse_args()
    if options.out.exists():
        parser.error(f"{options.out} exists")
    if not 0 < options.scale <= 100 or options.seed < 0:
        parser.error("--scale must be above 0 and at most 100, and --seed at least 0")
    for start in options.only:
        if not any(name.startswith(start) for name in FEATURES):
            parser.error(f"no feature starts with {start}")
    return options


def tenfold(sizes: Sequence[int], costs: Sequence[float]) -> float | None:
    """10^p, for the law `start-up + c N^p` through the three sizes, unless start-up hides it."""
    least, small, large = costs
    if large - least < LEAST_RISE * least or small <= least:
        return None
    powers = np.linspace(0.01, 3, 300)
    first, second = np.diff(np.power.outer(sizes, powers), axis=0)
    return float(10 ** np.interp((large - small) / (small - least), second / first, powers))


def growth(*results: Result) -> Row:
    particles = [result.particles for result in results]
    times = [result.cost.cpu_seconds for result in results]
    peaks = [result.cost.peak_bytes for result in results]
    row: Row = {
        "particles": particles,
        "seconds": [result.cost.seconds for result in results],
        "cpu_seconds": times,
        "peak_mib": [peak / 2**20 for peak in peaks],
        "bytes_per_added_particle": (peaks[2] - peaks[1]) / (particles[2] - particles[1]),
    }
    work = [result.updates or result.particles for result in results]
    if work != particles:
        row["updates"] = work
    laws = (("time", work, times, TIME_LIMIT), ("memory", particles, peaks, MEMORY_LIMIT))
    for name, sizes, costs, limit in laws:
        if ratio := tenfold(sizes, costs):
            row |= {f"{name}_ratio": ratio, f"of_{name}_limit": ratio / limit}
    large = results[-1]
    if not large.peers:
        return row
    fastest = min(large.peers, key=lambda name: large.peers[name])
    return row | {"fastest_peer": fastest, "its_time_over_ours": large.peers[fastest]}


def measure(name: str, sizes: list[Size], repeats: int) -> Row:
    def once(size: Size, repeat: int) -> Result:
        folder = size.bench.folder(name, size.name, str(repeat))
        result = FEATURES[name](size, folder)
        remove_particles(folder)
        return result

    try:
        rounds = [[once(size, repeat) for size in sizes] for repeat in range(repeats)]
    except (RunError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return {"feature": name, "error": str(error)}
    fastest = [min(runs, key=lambda run: run.cost.cpu_seconds) for runs in zip(*rounds)]
    return {"feature": name} | growth(*fastest)


def main() -> int:
    options = parse()
    bench = Bench(options.bin.absolute(), options.out.absolute())
    peers = Peers(options.pkdgrav3, options.swift, options.hfof)
    sizes = [
        Size(bench, options.scale, name, options.seed, peers if name == "large" else Peers())
        for name in SIZES
    ]
    chosen = [name for name in FEATURES if name.startswith(tuple(options.only))]
    rows = [measure(name, sizes, options.repeats) for name in chosen]
    remove_particles(bench.out)
    record = {"format_version": FORMAT_VERSION, "seed": options.seed, "rows": rows}
    table = markdown(
        {k: form for k, form in COLUMNS.items() if any(k in row for row in rows)}, rows
    )
    (options.out / "wide.json").write_text(json.dumps(record, indent=1))
    (options.out / "wide.md").write_text(table)
    print(table)
    return int(any("error" in row for row in rows))


if __name__ == "__main__":
    sys.exit(main())
