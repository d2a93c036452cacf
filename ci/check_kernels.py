"""Fails if a hot kernel spills registers, or an OpenMP kernel would run in generic mode.

Usage: check_kernels.py BUILD_FOLDER
"""

import re
import sys
from pathlib import Path

# Parts of the mangled names of those that take most of a run.
HOT = ("Walk", "SumPairs", "DepositClouds", "InterpolateGradient")
USAGE = re.compile(
    r"Function properties for (\S+)\s+(\d+) bytes stack frame, (\d+) bytes spill stores.*\n"
    r".*Used (\d+) registers"
)
# The third byte of a kernel's environment is its OMPTgtExecModeFlags.
ENVIRONMENT = re.compile(r"\.u(8|64) (\S+)_kernel_environment\[\d+\] = \{([^}]*)\}")
SPMD = 2


def spills(report: str) -> list[str]:
    kernels = USAGE.findall(report)
    complaints = []
    for part in HOT:
        hot = [kernel for kernel in kernels if part in kernel[0]]
        if not hot:
            complaints.append(f"the compiler's report has no kernel {part}")
            continue
        stack, registers = (max(int(kernel[column]) for kernel in hot) for column in (1, 3))
        print(f"{part}: {len(hot)} kernels, up to {registers} registers and {stack} bytes of stack")
        complaints += [f"{name} spills {size} bytes" for name, _, size, _ in hot if size != "0"]
    return complaints


def generic_kernels(ptx: str) -> list[str]:
    modes = {}
    for bits, name, initialiser in ENVIRONMENT.findall(ptx):
        first, *rest = initialiser.split(",")
        modes[name] = int(rest[1]) if bits == "8" else int(first) >> 16 & 0xFF
    kernels = re.findall(r"\.entry (__omp_offloading\w+)", ptx)
    # That one asks, on one thread, whether there is a device.
    loops = [name for name in kernels if "kernels_reach_device" not in name]
    if not loops:
        return ["the PTX has no OpenMP kernel"]
    return [f"{name} is not in SPMD mode" for name in loops if modes.get(name) != SPMD]


def text_of(folder: Path, pattern: str) -> str:
    return "".join(path.read_text() for path in folder.glob(pattern))


if __name__ == "__main__":
    build = Path(sys.argv[1])
    report = text_of(build, "**/*.ptxas")
    problems = spills(report)
    if "__omp_offloading" in report:
        problems += generic_kernels(text_of(build, "*.sm_*.s"))
    sys.exit("\n".join(f"error: {problem}" for problem in problems) or None)
