"""Made-up results of a run on a real GPU, which a machine without one cannot produce."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path

import h5py
import pytest

from parallax_report.pages import write_pages
from parallax_report.results import Record


def timing(cpu: float, gpu: float) -> Record:
    ratio = cpu / gpu
    speedup = {"value": ratio, "low": 0.9 * ratio, "high": 1.1 * ratio} if cpu else None
    return {"cpu_seconds": cpu, "gpu_seconds": gpu, "speedup": speedup}


def run_record(kind: str, name: str) -> Record:
    provenance = {
        "commit": "0123abc",
        "device": {"kind": kind, "name": name},
        "libraries": {"HDF5": "1.10.8"},
        "inputs": [{"path": "ic.hdf5", "sha256": "feed"}],
    }
    return {"provenance": provenance, "counters": {"particle_updates": 1234567}}


@pytest.fixture
def results() -> Record:
    check = {
        "suite": "dmo-box",
        "name": "cpu.energy",
        "description": "Largest imbalance",
        "value": 0.00123,
        "limit": 0.01,
        "basis": "Theory: a reason.",
        "status": "pass",
    }
    performance = {
        "repeats": 3,
        "confidence": 0.95,
        "withheld": "",
        "divides": "16 threads of Some CPU against one Some GPU",
        "total": timing(80, 10),
        "stages": [{"name": "mesh", **timing(80, 8)}, {"name": "copy", **timing(0, 2)}],
        "epochs": [
            {"start": 0.01, "end": 0.1, **timing(20, 2)},
            {"start": 0.1, "end": 1, **timing(60, 8)},
        ],
    }
    suite = {
        "name": "dmo-box",
        "status": "pass",
        "setup": {"Box": "25 Mpc/h"},
        "arrays": "arrays.hdf5",
        "performance": performance,
        "runs": {"cpu": run_record("host", "Some CPU"), "gpu": run_record("gpu", "Some GPU")},
    }
    head = {"format_version": 1, "status": "pass", "size": "smoke", "seed": 1}
    return {**head, "checks": [check], "suites": [suite]}


@pytest.fixture
def draw(tmp_path: Path) -> Callable[[Record], list[str]]:
    """Draws results into `tmp_path`, and returns the HTML and the Markdown."""
    columns = [
        "active",
        "seconds",
        "launches",
        "bytes_to_device",
        "bytes_from_device",
        "wrote_output",
    ]
    with h5py.File(tmp_path / "arrays.hdf5", "w") as file:
        for build in ("cpu", "gpu"):
            for column in columns:
                file[f"steps/{build}/{column}"] = [1.0, 100.0]

    def draw_pages(record: Record) -> list[str]:
        (tmp_path / "results.json").write_text(json.dumps(record), encoding="utf-8")
        write_pages(tmp_path)
        return [(tmp_path / f"report.{kind}").read_text("utf-8") for kind in ("html", "md")]

    return draw_pages
