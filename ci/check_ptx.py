"""Fails on PTX whose result in exact mode could differ from a CPU's.

Usage: check_ptx.py FILE...
"""

import re
import sys
from pathlib import Path

FAST_POLICY = "FastMath"
FUNCTION = re.compile(r"^[.\w ]*\.(?:entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)", re.MULTILINE)
INSTRUCTION = re.compile(r"(?:^|[{;])\s*(?:@!?%\w+\s+)?([a-z]\w*(?:\.\w+)+)", re.MULTILINE)
ARITHMETIC = {"add", "sub", "mul", "mad", "fma", "div", "rcp", "sqrt"}


def is_inexact(instruction: str) -> bool:
    """Without .rn, ptxas may fuse a product with a sum. Atomic sums have no fixed order."""
    name, *parts = instruction.split(".")
    if not any(re.fullmatch(r"b?f(16|32|64)(x2)?", part) for part in parts):
        return False
    if {"approx", "full", "ftz"} & set(parts) or name in ("atom", "red"):
        return True
    return name in ARITHMETIC and "rn" not in parts


def inexact_instructions(ptx: str) -> dict[str, set[str]]:
    """By function, with an entry for each."""
    _, *pieces = FUNCTION.split(ptx)
    found: dict[str, set[str]] = {}
    for name, body in zip(pieces[::2], pieces[1::2]):
        found.setdefault(name, set()).update(filter(is_inexact, INSTRUCTION.findall(body)))
    return found


def complaints_about(ptx: str) -> list[str]:
    found = inexact_instructions(ptx)
    complaints = [
        f"{name}: {', '.join(sorted(instructions))}"
        for name, instructions in found.items()
        if instructions and FAST_POLICY not in name
    ]
    if not any("ExactMath" in name for name in found):
        complaints.append("there is no kernel of the exact policy")
    if not any(instructions for name, instructions in found.items() if FAST_POLICY in name):
        complaints.append("not even the fast policy's estimates were seen")
    return complaints


if __name__ == "__main__":
    text = "".join(Path(file).read_text() for file in sys.argv[1:])
    if problems := complaints_about(text):
        sys.exit("\n".join(f"error: {problem}" for problem in problems))
    exact = [name for name in inexact_instructions(text) if FAST_POLICY not in name]
    print(f"The PTX of {len(exact)} kernels is exact.")
