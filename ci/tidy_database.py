"""Writes a compilation database for clang-tidy that names each source file once.

Usage: tidy_database.py OUT_FOLDER BUILD_FOLDER...

The engine is compiled once per back end. Most files are checked as the CPU build sees them. Those
in BOTH_SIDES are also checked as an offload build sees them, which covers the headers of
exec/offload.
"""

import json
import shlex
import sys
from pathlib import Path

BOTH_SIDES = ("gravity/short_range.cpp", "gravity/deposit.cpp")
OFFLOAD_FLAGS = ("-fopenmp-targets", "--offload", "-foffload", "--libomptarget", "-fopenacc")


def host_arguments(command: str) -> list[str]:
    """clang-tidy takes one compilation per command, so the device pass has to go."""
    arguments = [word for word in shlex.split(command) if not word.startswith(OFFLOAD_FLAGS)]
    if "-fopenacc" in command:
        arguments += ["-Wno-unknown-pragmas", "-idirafter", str(gcc_headers())]
    return arguments


def gcc_headers() -> Path:
    return max(Path("/usr/lib/gcc").glob("*/*/include/openacc.h")).parent


def main(out: Path, builds: list[Path]) -> None:
    chosen: dict[tuple[str, bool], dict[str, object]] = {}
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            file, command = entry["file"], entry["command"]
            if Path(file).is_relative_to(build.resolve()):
                continue
            side = file.endswith(BOTH_SIDES) and "PARALLAX_BACKEND_HOST" in command
            chosen.setdefault(
                (file, side),
                {
                    "file": file,
                    "directory": entry["directory"],
                    "arguments": host_arguments(command),
                },
            )
    out.mkdir(parents=True, exist_ok=True)
    (out / "compile_commands.json").write_text(json.dumps(list(chosen.values()), indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
