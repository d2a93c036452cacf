"""Turns scaling studies into the sentences and rows of text that both pages show."""

from __future__ import annotations

from collections.abc import Callable

from parallax_report.results import Record
from parallax_report.tables import ABSENT, BUILD_NAMES, number, speedup

Rows = list[list[str]]


def is_timed(point: Record) -> bool:
    return bool(point["measured"] and point["measured"]["total"]["seconds"])


def build_label(point: Record) -> str:
    """A time of a virtual or a declared device must never pass for a GPU's."""
    kind = point["measured"]["device_kind"] if point["measured"] else ""
    remarks = {"virtual": " (virtual device, not a GPU)", "declared": " (device only declared)"}
    return BUILD_NAMES[point["build"]] + remarks.get(kind, "")


def layout(point: Record) -> str:
    return f"{point['ranks']} × {point['threads']}"


def megabytes(count: float | None) -> str:
    if count is None:
        return ABSENT
    return f"{count / 1e6:,.0f}" if count >= 1e8 else number(count / 1e6)


def efficiency(interval: Record | None) -> str:
    """The baseline's efficiency is 1 by definition, and has no interval."""
    if interval and interval["low"] == interval["high"]:
        return number(interval["value"])
    return speedup(interval)


def headline(scaling: Record) -> str:
    points = {point["name"]: point for study in scaling["studies"] for point in study["points"]}
    timed = [point for point in points.values() if is_timed(point)]
    text = f"{len(timed)} of {len(points)} points have a time."
    earned = [point["measured"] for point in timed if point["measured"]["total"]["speedup"]]
    if not earned:
        reasons = (point["measured"]["no_speedup"] for point in timed)
        return f"{text} No speedup is shown. {next(filter(None, reasons), '')}".strip()
    last = max(earned, key=lambda found: (found["resources"], found["particles"]))
    return f"{text} Speedup at the largest, {speedup(last['total']['speedup'])}: {last['divides']}."


def notes(study: Record) -> list[str]:
    """The hardware, and why a point lacks a figure."""
    lines = []
    for point in study["points"]:
        if found := point["measured"]:
            named = found["device_kind"] in ("gpu", "declared")
            device = f" and {found['device']}" if named else ""
            lines.append(f"{build_label(point)}: {found['cpu']}{device}.")
    for point in study["points"]:
        if point["reason"]:
            log = f" Log: {point['log']}" if point["status"] == "fail" and point["log"] else ""
            lines.append(f"{point['name']} has no time: {point['reason'].rstrip('.')}.{log}")
        elif point["measured"]["no_efficiency"]:
            lines.append(f"{point['name']} has no efficiency. {point['measured']['no_efficiency']}")
    if any(point["measured"] and point["measured"]["divides"] for point in study["points"]):
        lines.append("A speedup divides the CPU build's time by the GPU build's, at equal layout.")
    return list(dict.fromkeys(lines))


COST_COLUMNS: dict[str, Callable[[Record], str]] = {
    "Time, s": lambda cost: speedup(cost["seconds"]),
    "Efficiency": lambda cost: efficiency(cost["efficiency"]),
    "Updates per second and resource": lambda cost: number(cost["rate"] and cost["rate"]["value"]),
    "GPU speedup": lambda cost: speedup(cost["speedup"]),
    "Waiting, s": lambda cost: number(cost["wait_seconds"]),
    "Imbalance of time": lambda cost: number(cost["time_imbalance"]),
}
COUNT_COLUMNS: dict[str, Callable[[Record], str]] = {
    "Particles": lambda found: f"{found['particles']:,}",
    "Steps": lambda found: ABSENT if found["steps"] is None else f"{found['steps']:,}",
    "Imbalance of counted work": lambda found: number(found["work_imbalance"]),
    "Sent by a rank, MB": lambda found: megabytes(found["total"]["bytes_sent"]),
    "Host memory of a rank, MB": lambda found: megabytes(found["peak_memory_bytes"]),
    "Device memory of a rank, MB": lambda found: (
        ABSENT if found["device_kind"] == "host" else megabytes(found["peak_device_bytes"])
    ),
}
PLACE = ["Build", "Ranks × threads"]


def cells(columns: dict[str, Callable[[Record], str]], record: Record | None) -> list[str]:
    return [cell(record) if record else ABSENT for cell in columns.values()]


def without_empty_columns(rows: Rows) -> Rows:
    kept = [i for i in range(len(rows[0])) if any(row[i] != ABSENT for row in rows[1:])]
    return [[row[i] for i in kept] for row in rows]


def study_tables(study: Record) -> list[Rows]:
    """The times of the points that have one, and the counts of all."""
    times = [[*PLACE, "Resources", *COST_COLUMNS]]
    counts = [[*PLACE, "Nodes", "Status", *COUNT_COLUMNS]]
    for point in study["points"]:
        found, place = point["measured"], [build_label(point), layout(point)]
        status = "oversubscribed" if found and found["oversubscribed"] else point["status"]
        counts.append([*place, str(point["nodes"]), status, *cells(COUNT_COLUMNS, found)])
        if is_timed(point):
            resources = f"{found['resources']:g} {found['resource']}" + "s" * (
                found["resources"] > 1
            )
            times.append([*place, resources, *cells(COST_COLUMNS, found["total"])])
    return [without_empty_columns(rows) for rows in (times, counts) if rows[1:]]


def stage_rows(study: Record) -> Rows:
    rows = [[*PLACE, "Stage", *COST_COLUMNS, "Sent by a rank, MB"]]
    for point in study["points"]:
        for stage in point["measured"]["stages"] if point["measured"] else []:
            place = [build_label(point), layout(point), stage["name"]]
            rows.append([*place, *cells(COST_COLUMNS, stage), megabytes(stage["bytes_sent"])])
    return without_empty_columns(rows)


def estimate_rows(scaling: Record) -> Rows:
    return [["From the study", "Build", "GB per GPU or rank", "Node-hours", "Basis"]] + [
        [
            estimate["study"],
            BUILD_NAMES[estimate["build"]],
            number(estimate["estimated_memory_bytes"] / 1e9),
            number(estimate["estimated_node_hours"]),
            estimate["basis"],
        ]
        for estimate in scaling["estimates"]
    ]
