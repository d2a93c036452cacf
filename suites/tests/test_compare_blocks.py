"""`parallax compare` on the blocks of formats 1 and 2 that no engine reads."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import h5py
import numpy as np
import pytest
from test_command_line import parallax

TYPES = np.repeat([0, 1, 4, 5], [23, 31, 7, 2])
ALL = (0, 1, 4, 5)
NUMBER_NAMES = {"f4": "FLOAT", "f8": "DOUBLE", "i4": "LONG", "i8": "LLONG"}


@dataclass
class Block:
    label: str
    name: str
    types: tuple[int, ...]
    values: np.ndarray  # A row for every particle, of which the file keeps those of `types`.


@dataclass
class Writer:
    labelled: bool = True
    info: bool = False
    order: str = "<"
    real: str = "f4"
    files: int = 1
    blocks: list[Block] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.add("POS", "Coordinates", ALL, 3)
        self.add("VEL", "Velocities", ALL, 3)
        self.blocks.append(Block("ID", "ParticleIDs", ALL, np.arange(TYPES.size, dtype="i4") + 1))
        self.add("MASS", "Masses", ALL)
        self.add("U", "InternalEnergy", (0,))
        self.add("RHO", "Density", (0,))

    def add(
        self, label: str, name: str, types: tuple[int, ...], columns: int = 1, kind: str = ""
    ) -> Block:
        values = np.random.default_rng(len(self.blocks)).uniform(1, 9, (TYPES.size, columns))
        self.blocks.append(Block(label, name, types, values.squeeze().astype(kind or self.real)))
        return self.blocks[-1]

    def layouts_of_extras(self) -> str:
        return ",".join(
            f"Extra-{place}={''.join(map(str, block.types))}:{self.real}:{block.values[0].size}"
            for place, block in enumerate(self.blocks[6:], 1)
        )

    def record(self, label: str, content: bytes) -> bytes:
        def framed(inner: bytes) -> bytes:
            length = struct.pack(f"{self.order}I", len(inner))
            return length + inner + length

        title = framed(struct.pack(f"{self.order}4sI", label.ljust(4).encode(), len(content) + 8))
        return (title if self.labelled else b"") + framed(content)

    def describe(self, block: Block, own: np.ndarray) -> bytes:
        columns = block.values[0].size
        number = NUMBER_NAMES[block.values.dtype.str[1:]] + "N" * (columns > 1)
        words = (block.label.ljust(4).encode(), number.ljust(8).encode())
        flags = [kind in block.types and bool(own[kind]) for kind in range(6)]
        return struct.pack(f"{self.order}4s8s7i", *words, columns, *flags)

    def one_file(self, rows: np.ndarray) -> Iterable[bytes]:
        own, total = (np.bincount(types, minlength=6) for types in (TYPES[rows], TYPES))
        header = struct.pack(
            f"{self.order}6I8d2i6I2id", *own, *[0] * 6, 1, 0, 0, 0, *total, 0, self.files, 10
        )
        yield self.record("HEAD", header.ljust(256, b"\0"))
        blocks = [block for block in self.blocks if own[list(block.types)].any()]
        for block in blocks:
            values = block.values[rows[np.isin(TYPES[rows], block.types)]]
            stored = values.astype(values.dtype.newbyteorder(self.order))
            yield self.record(block.label, stored.tobytes())
        if self.info:
            yield self.record("INFO", b"".join(self.describe(block, own) for block in blocks))

    def write(self, path: Path, seed: int) -> Path:
        """In an order of its own. The first file of a set has the dark matter alone."""
        shuffled = np.random.default_rng(seed).permutation(TYPES.size)
        parts = [shuffled]
        if self.files > 1:
            dark = shuffled[TYPES[shuffled] == 1]
            parts = [dark, *np.array_split(shuffled[~np.isin(shuffled, dark)], self.files - 1)]
        for number, rows in enumerate(parts):
            file = Path(f"{path}.{number}") if self.files > 1 else path
            file.write_bytes(b"".join(self.one_file(rows[np.argsort(TYPES[rows], kind="stable")])))
        return path


def with_extras(**flavour: object) -> Writer:
    writer = Writer(**flavour)
    writer.add("Z", "Metallicity", (0, 4))
    writer.add("POT", "Potential", ALL)
    writer.add("Zs", "Zs", (0, 4), 11)
    writer.add("ACCE", "Acceleration", ALL, 3)
    writer.add("BHMA", "BH_Mass", (5,))
    if writer.info:
        writer.add("PART", "PART", (1, 5), 2, "i8").values += 1000000
    return writer


@pytest.mark.parametrize(
    "flavour",
    [
        {},
        {"labelled": False},
        {"labelled": False, "files": 3, "real": "f8"},
        {"files": 3, "order": ">", "real": "f8"},
        {"files": 3, "order": ">", "info": True},
        {"files": 3, "labelled": False, "info": True},
    ],
    ids=str,
)
def test_every_block_is_judged_by_particle(flavour: dict[str, object], tmp_path: Path) -> None:
    writer = with_extras(**flavour)
    a = writer.write(tmp_path / "a", 1)
    stated = [] if writer.labelled or writer.info else ["--block", writer.layouts_of_extras()]
    same = parallax("compare", a, writer.write(tmp_path / "b", 2), "--tolerance", 0, *stated)
    assert same.returncode == 0, same.stderr
    extras = writer.blocks[6:]
    for place, block in enumerate(extras, 1):
        kept, kind = block.values.copy(), block.types[-1]
        row = np.flatnonzero(kind == TYPES)[1]
        block.values[row] += 1
        done = parallax("compare", a, writer.write(tmp_path / "b", 2), *stated)
        name = f"Extra-{place}" if stated else block.name
        assert done.returncode == 1
        assert f"PartType{kind}/{name} of particle {row + 1}\n" in done.stdout
        block.values = kept


def test_a_nan_or_a_missing_block_never_passes(tmp_path: Path) -> None:
    writer = with_extras()
    whole = writer.write(tmp_path / "whole", 1)
    writer.blocks.pop()
    assert "missing_fields" in parallax("compare", whole, writer.write(tmp_path / "b", 1)).stderr
    writer.blocks[-1].values[40, 2] = np.nan
    spoilt = writer.write(tmp_path / "spoilt", 1)
    assert "not_finite" in parallax("compare", spoilt, spoilt).stderr


@pytest.mark.parametrize("labelled", [True, False])
def test_a_block_of_unknown_layout_passes_only_as_the_same_bytes(
    labelled: bool, tmp_path: Path
) -> None:
    writer = Writer(labelled=labelled)
    block = writer.add("TBIN", "TBIN", ALL, kind="i4")
    block.values[:] = 2**30
    name = "TBIN" if labelled else "Extra-1"
    a = writer.write(tmp_path / "a", 1)
    assert parallax("compare", a, writer.write(tmp_path / "b", 1)).returncode == 0
    shuffled = writer.write(tmp_path / "shuffled", 2)
    assert name in parallax("compare", a, shuffled).stderr
    for remedy in (("--block", f"{name}=0145:i4"), ("--ignore", name)):
        assert parallax("compare", a, shuffled, *remedy).returncode == 0
    assert parallax("compare", a, a, "--block", f"{name}=01:i4").returncode == 2
    block.values[3] += 1
    assert name in parallax("compare", a, writer.write(tmp_path / "b", 1)).stderr


def test_gizmos_child_numbers_are_not_taken_for_masses(tmp_path: Path) -> None:
    writer = Writer()
    for label in ("IDgn", "IDch"):
        writer.blocks.insert(3, Block(label, label, ALL, np.ones(TYPES.size, "i4")))
    labelled = writer.write(tmp_path / "a", 1)
    writer.labelled = False
    assert parallax("compare", labelled, writer.write(tmp_path / "b", 2)).returncode == 0


def test_a_set_may_not_lack_a_block_in_one_file(tmp_path: Path) -> None:
    writer = Writer(files=3)
    whole = writer.write(tmp_path / "whole", 1)
    writer.blocks.pop()
    writer.write(tmp_path / "less", 1)
    (tmp_path / "less.2").replace(tmp_path / "whole.2")
    done = parallax("compare", whole, whole)
    assert done.returncode == 2
    assert "lacks PartType0/Density" in done.stderr


def test_usual_blocks_have_their_names_of_hdf5(tmp_path: Path) -> None:
    writer = with_extras()
    with h5py.File(tmp_path / "b.hdf5", "w") as file:
        header = {"NumPart_ThisFile": np.bincount(TYPES), "Time": 1.0, "BoxSize": 10.0}
        file.create_group("Header").attrs.update(header)
        for block in writer.blocks:
            for kind in block.types:
                file[f"PartType{kind}/{block.name}"] = block.values[kind == TYPES]
    done = parallax("compare", writer.write(tmp_path / "a", 1), tmp_path / "b.hdf5")
    assert done.returncode == 0, done.stderr
