"""Reads analysis.json and the files it points to."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from parallax_report.results import Array, Record, ResultsError

INDEX_FILE = "analysis.json"
FORMAT_VERSION = 1

Table = dict[str, Array]


@dataclass(frozen=True)
class Snapshot:
    number: int
    record: Record
    folder: Path

    @property
    def label(self) -> str:
        redshift = self.record["redshift"]
        if redshift is None:
            return f"t = {self.record['time']:.4g}"
        # Adding zero turns a rounded -0 into 0.
        return f"z = {round(redshift, 2) + 0.0:.2f}"

    def table(self, name: str) -> Table:
        """Empty if that product was not made, or has no rows."""
        if name not in self.record["tables"]:
            return {}
        path = self.folder / self.record["tables"][name]
        try:
            version, header, *rows = path.read_text(encoding="utf-8").splitlines()
            if version != f"# format_version {FORMAT_VERSION}":
                raise ValueError(f"not a table of format version {FORMAT_VERSION}")
            if not rows:
                return {}
            return dict(zip(header.split(","), np.loadtxt(rows, delimiter=",", ndmin=2).T))
        except (OSError, ValueError) as error:
            raise ResultsError(f"{path}: {error}") from error

    @contextmanager
    def products(self) -> Iterator[Any]:
        path = self.folder / self.record["products"]
        try:
            with h5py.File(path, "r", locking=False) as file:
                yield file
        except OSError as error:
            raise ResultsError(f"{path}: {error}") from error

    def has(self, product: str) -> bool:
        with self.products() as file:
            return product in file


@dataclass(frozen=True)
class Analysis:
    build: str
    settings: list[str]
    snapshots: list[Snapshot]


def read_analysis(folder: Path) -> Analysis:
    path = folder / INDEX_FILE
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
        if record["format_version"] != FORMAT_VERSION:
            raise ValueError(f"format_version is {record['format_version']}, not {FORMAT_VERSION}")
        snapshots = [Snapshot(i, entry, folder) for i, entry in enumerate(record["snapshots"])]
        if not snapshots:
            raise ValueError("it lists no snapshot")
        return Analysis(record["build"], record["settings"], snapshots)
    except KeyError as error:
        raise ResultsError(f"{path} lacks the field {error}") from error
    except (OSError, TypeError, ValueError) as error:
        raise ResultsError(f"{path}: {error}") from error
