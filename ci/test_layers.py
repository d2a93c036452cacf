"""The layers point one way, and no two folders include each other."""

from __future__ import annotations

import os
import re
import subprocess
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePath

import pytest

ROOT = Path(__file__).parents[1]
MAY_INCLUDE = {
    "base": {"base"},
    "reference": {"reference"},
    "engine": {"base", "engine"},
    "suites": {"base", "reference", "suites"},
}
Include = tuple[PurePath, PurePath]


def includes_in(layer: str) -> list[Include]:
    """Each file of a layer, with each of the project's headers that it includes."""
    found = []
    for file in (ROOT / layer).rglob("*"):
        if file.suffix not in (".cpp", ".hpp", ".cu"):
            continue
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', file.read_text("utf-8"), re.M):
            for header in (file.parent / name, ROOT / name):
                if header.is_file():
                    found.append((file, header.resolve()))
                    break
    return [(a.relative_to(ROOT), b.relative_to(ROOT.resolve())) for a, b in found]


def cycle_among(includes: list[Include]) -> list[str]:
    """Sibling folders that include each other, directly or through others, leaving out tests."""
    graph: dict[str, set[str]] = {}
    for file, header in includes:
        if "tests" in file.parts:
            continue
        for depth, (own, other) in enumerate(zip(file.parent.parts, header.parent.parts), 1):
            if own != other:
                folder = "/".join(file.parts[:depth])
                graph.setdefault(folder, set()).add("/".join(header.parts[:depth]))
                break
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


@pytest.mark.parametrize("layer", MAY_INCLUDE)
def test_a_layer_includes_only_what_lies_below_it(layer: str) -> None:
    includes = includes_in(layer)
    assert includes
    for file, header in includes:
        truth_for_a_test = "tests" in file.parts and header.parts[0] == "reference"
        assert header.parts[0] in MAY_INCLUDE[layer] or truth_for_a_test, f"{file}: {header}"


@pytest.mark.parametrize("layer", MAY_INCLUDE)
def test_no_folders_include_each_other(layer: str) -> None:
    assert not cycle_among(includes_in(layer))


def test_a_cycle_through_a_subfolder_is_found() -> None:
    pairs = [
        ("x/a/deep/1.cpp", "x/b/2.hpp"),
        ("x/b/2.hpp", "x/c/3.hpp"),
        ("x/c/3.hpp", "x/a/4.hpp"),
    ]
    includes = [(PurePath(file), PurePath(header)) for file, header in pairs]
    assert set(cycle_among(includes)) == {"x/a", "x/b", "x/c"}
    assert not cycle_among(includes[:2])


def test_the_harness_links_nothing_of_the_engine() -> None:
    build = Path(os.environ.get("PARALLAX_BUILD", ROOT / "build"))
    if (build / "build.ninja").exists():
        command = ["ninja", "-C", str(build), "-t", "commands", "-s", "bin/parallax"]
        line = subprocess.check_output(command, text=True)
    elif (script := build / "suites/CMakeFiles/parallax.dir/link.txt").exists():
        line = script.read_text("utf-8")
    else:
        pytest.skip("nothing has been configured")
    assert set(re.findall(r"libparallax_(\w+)\.a", line)) == {"base", "reference"}
    assert not re.search(r"(^|[\s/])engine/CMakeFiles|libomptarget", line)
