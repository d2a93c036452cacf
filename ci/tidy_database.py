"""Writes a compilation database for clang-tidy, without needless repeats.

Usage: tidy_database.py OUT_FOLDER BUILD_FOLDER...

The engine is compiled once per back end. Each source file is checked once. Those that use the
drivers, which differ between back ends, are checked again as an offload build sees them. Clang
cannot parse what is given to nvcc.

Most of clang-tidy's time goes on the libraries' headers, so files with the same flags are checked
as one unit.
"""

import json
import re
import shlex
import shutil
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


def flags_of(command: str) -> tuple[str, ...]:
    """Without the input, the output and the level of optimisation."""
    arguments = host_arguments(command)
    return tuple(
        word for word in arguments[: arguments.index("-o")] if not word.startswith("-O")
    ) + tuple(arguments[arguments.index("-c") + 2 :])


def folder_with_settings_of(file: Path, out: Path) -> Path:
    """clang-tidy takes its settings from the folders above the unit."""
    owner = next(folder for folder in file.parents if (folder / ".clang-tidy").exists())
    if out.is_relative_to(owner):
        return out
    (out / owner.name).mkdir(exist_ok=True)
    shutil.copy(owner / ".clang-tidy", out / owner.name)
    return out / owner.name


def main(out: Path, builds: list[Path]) -> None:
    seen: set[tuple[str, bool]] = set()
    units: dict[tuple[str, tuple[str, ...]], list[str]] = {}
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
                target = entry["command"].split(" -o ")[1].split(".dir/")[0]
                units.setdefault((target, flags_of(entry["command"])), []).append(entry["file"])
    out.mkdir(parents=True, exist_ok=True)
    chosen = []
    for number, ((_, flags), files) in enumerate(units.items()):
        unit = folder_with_settings_of(Path(files[0]), out.resolve()) / f"unit_{number}.cpp"
        unit.write_text("".join(f'#include "{file}"\n' for file in files))
        arguments = [*flags, "-c", str(unit)]
        chosen.append({"directory": str(unit.parent), "file": str(unit), "arguments": arguments})
    (out / "compile_commands.json").write_text(json.dumps(chosen, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
