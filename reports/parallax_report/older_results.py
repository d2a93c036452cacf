"""Updates older results, which have no notes and call an outside code's declared device a GPU."""

from __future__ import annotations

from typing import Any


def call_device_declared(entry: dict[str, Any]) -> None:
    device = entry["runs"]["gpu"]["provenance"]["device"]
    device["kind"] = "declared"
    entry["notes"].append(f'The device "{device["name"]}" was only declared, and not verified.')
    studies = entry.get("scaling", {}).get("studies", [])
    measured = [point["measured"] for study in studies for point in study["points"]]
    for timed in filter(None, [entry["performance"], *measured]):
        if timed.get("device_kind") == "gpu":
            timed["device_kind"] = "declared"
        if timed["divides"]:
            host = timed["divides"].partition("GPU build on ")[0]
            timed["divides"] = f"{host}GPU build, whose device was only declared"


def add_notes(entry: dict[str, Any], checks: list[dict[str, Any]]) -> None:
    stated = [
        f"{check['name']} = {check['limit']:g}"
        for check in checks
        if check["basis"].startswith("Stated by the user")
    ]
    entry["notes"] = [f"Limits set by the user: {', '.join(stated)}."] if stated else []
    gpu = entry["runs"].get("gpu", {})
    if "outside_code" in gpu and gpu["provenance"]["device"]["kind"] == "gpu":
        call_device_declared(entry)
