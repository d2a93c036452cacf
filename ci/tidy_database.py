"""Writes a compilation database for clang-tidy, without needless repeats.

Usage: tidy_database.py OUT_FOLDER BUILD_FOLDER...

The engine is compiled once per back end. Each source file is checked once. Those that use the
drivers, which differ between back ends, are checked again as an offload build sees them. Clang
cannot parse what is given to nvcc.
"""

import json
import re
import shlex
import sys
from pathlib import Path

OFFLOAD_FLAGS = ("-fopenmp-targets", "--offload", "-foffload", "--libomptarget", "-fopenacc")
GCC_FLAGS = ("-mmove-max", "-mstore-max")
DRIVER_USERS = ("gravity/deposit.cpp", "gravity/short_range.cpp", "sph/force.cpp")


def host_arguments(command: str) -> list[str]:
    """clang-tidy takes one compilation per command, so the device pass has to go."""
    unknown = OFFLOAD_FLAGS + GCC_FLAGS
    arguments = [word for word in shlex.split(command) if not word.startswith(unknown)]
    if "-fopenacc" in command:
        arguments += ["-Wno-unknown-pragmas", "-idirafter", str(gcc_headers())]
    return arguments


def gcc_headers() -> Path:
    return max(Path("/usr/lib/gcc").glob("*/*/include/openacc.h")).parent


def sources_of(file: Path) -> list[str]:
    """A unity file stands for those that it includes."""
    return re.findall(r'#include "(.*\.cpp)"', file.read_text()) or [str(file)]


def main(out: Path, builds: list[Path]) -> None:
    seen: set[tuple[str, bool]] = set()
    chosen = []
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            if entry["file"].endswith(".cu"):
                continue
            offloads = "-DPARALLAX_BACKEND_OPEN" in entry["command"]
            covered = {
                (source, offloads and source.endswith(DRIVER_USERS))
                for source in sources_of(Path(entry["file"]))
                if not Path(source).is_relative_to(build.resolve())
            }
            if not covered <= seen:
                seen |= covered
                chosen.append(entry | {"command": shlex.join(host_arguments(entry["command"]))})
    out.mkdir(parents=True, exist_ok=True)
    (out / "compile_commands.json").write_text(json.dumps(chosen, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
