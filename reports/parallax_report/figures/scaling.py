"""The figures of a strong or weak scaling study."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, NullLocator

from parallax_report.figures.canvas import (
    COLOURS,
    THEORY,
    Picture,
    finish,
    label_plainly,
    literal,
    new_figure,
)
from parallax_report.results import Array, Record
from parallax_report.scaling_tables import build_label, is_timed, layout

VECTOR_FORMATS = ("pdf", "svg")
MARKERS = "osD^v<>"
SHORT_RANGE = "short_range"
STAGE_COLOURS = [f"C{i}" for i in (5, 6, 8, 9, 2, 4, 3, 1, 0)]  # Grey is for the other stages.
LEAST_SHARE = 0.03  # Of the time; stages that never reach it are drawn as one.


def cores(point: Record) -> int:
    return int(point["ranks"] * point["threads"])


def ranks(point: Record) -> int:
    return int(point["ranks"])


def stage(point: Record, name: str) -> Record | None:
    found = point["measured"]
    return next((cost for cost in [found["total"], *found["stages"]] if cost["name"] == name), None)


def each_series(points: list[Record]) -> Iterator[tuple[list[Record], dict[str, Any]]]:
    """A line for each build and number of threads, or if only the threads vary, for each build."""
    threads = sorted({point["threads"] for point in points})
    apart = len(threads) > 1 and len({point["ranks"] for point in points}) > 1
    series: dict[tuple[str, int], list[Record]] = {}
    for point in points:
        series.setdefault((point["build"], point["threads"] if apart else threads[0]), []).append(
            point
        )
    for (build, count), members in series.items():
        suffix = f", {count} thread{'s' * (count > 1)} a rank" if apart else ""
        marker = MARKERS[threads.index(count) % len(MARKERS)]
        face = {"markerfacecolor": "none", "markersize": 8} if build == "gpu" else {}
        label = build_label(members[0]) + suffix
        yield members, {"color": COLOURS[build], "marker": marker, "label": label, **face}


def intervals(points: list[Record], name: str, key: str) -> tuple[Array, Array]:
    """The values and the lengths of their error bars; NaN where there is none."""
    found = [(stage(point, name) or {}).get(key) for point in points]
    value, low, high = (
        np.array([interval[part] if interval else np.nan for interval in found])
        for part in ("value", "low", "high")
    )
    return value, np.array([value - low, high - value]).clip(0)


def tick_at(panel: Any, places: list[int], label: str) -> None:
    panel.set(xscale="log", xlabel=label, xlim=(min(places) / 1.3, max(places) * 1.3))
    panel.set_xticks(sorted(set(places)), [str(place) for place in sorted(set(places))])
    panel.xaxis.set_minor_locator(NullLocator())


def count_gpus_on_top(panel: Any, points: list[Record]) -> None:
    on_gpus = {(cores(p), ranks(p)) for p in points if p["measured"]["resource"] == "GPU"}
    if on_gpus and len(dict(on_gpus)) == len(on_gpus):
        top = panel.secondary_xaxis("top")
        top.set_xticks([place for place, _ in on_gpus], [str(count) for _, count in on_gpus])
        top.xaxis.set_minor_locator(NullLocator())
        top.set_xlabel("GPUs")


def legend_above(figure: Figure, panel: Any, columns: int = 2) -> None:
    handles, labels = panel.get_legend_handles_labels()
    figure.legend(handles, labels, loc="upper center", ncol=columns)
    figure.suptitle(" " + "\n " * ((len(labels) - 1) // columns))  # Reserves the room.


def key_to_lines(panel: Any) -> None:
    """Adds a legend of line styles, since a vector figure may be used without its caption."""
    styles = {"all stages": "-", "short range": "--", "ideal": ":"}
    lines = [Line2D([], [], ls=style, **THEORY) for style in styles.values()]
    panel.legend(lines, list(styles), loc="best", fontsize="small")


def times(study: Record, points: list[Record]) -> Picture:
    earned = any(point["measured"]["total"]["speedup"] for point in points)
    keys = ["seconds", "efficiency", "rate"] + ["speedup"] * earned
    figure, axes = new_figure(len(keys), height=3.8)
    panels = dict(zip(keys, axes))
    for members, style in each_series(points):
        x = np.array([cores(point) for point in members])
        for key, panel in panels.items():
            value, bars = intervals(members, "total", key)
            panel.errorbar(x, value, yerr=bars, capsize=3, **style)
            if key in ("seconds", "speedup"):
                value = intervals(members, SHORT_RANGE, key)[0]
                panel.plot(x, value, ".--", color=style["color"], linewidth=1)
        total, efficiency = (intervals(members, "total", key)[0] for key in keys[:2])
        panels["seconds"].plot(x, total * efficiency, ls=":", **THEORY)
    panels["seconds"].set(ylabel="wall time [s]", yscale="log")
    key_to_lines(panels["seconds"])
    panels["efficiency"].axhline(1, ls=":", **THEORY)
    panels["efficiency"].set(ylabel=f"{study['kind']} efficiency", ylim=(0, 1.3))
    if (highest := np.nanmax(intervals(points, "total", "efficiency")[0])) > 1.2:
        panels["efficiency"].set(ylim=(0, 1.1 * highest))
    units = " or ".join(sorted({point["measured"]["resource"] for point in points}, key=str.lower))
    panels["rate"].set(ylabel=f"updates per second and {units}", yscale="log")
    for panel in (panels["seconds"], panels["rate"]):
        low, high = panel.get_ylim()
        panel.set(ylim=(low / 2, high * 1.6))  # Wide enough for a tick.
        label_plainly(panel.yaxis)
    panels["rate"].yaxis.set_major_formatter(EngFormatter())
    if earned:
        panels["speedup"].set(ylabel="GPU speedup", ylim=(0, None))
    for panel in axes:
        tick_at(panel, [cores(point) for point in points], "cores")
        count_gpus_on_top(panel, points)
    legend_above(figure, panels["efficiency"])
    caption = "Solid: all stages. Dashed: the short-range force alone. Dotted: ideal scaling."
    return finish(figure, f"{study['name']}-times", "Time and efficiency", caption, VECTOR_FORMATS)


def stages(study: Record, points: list[Record]) -> Picture:
    names = dict.fromkeys(cost["name"] for p in points for cost in p["measured"]["stages"])
    seconds = np.nan_to_num([intervals(points, name, "seconds")[0] for name in names])
    shares = dict(zip(names, seconds / seconds.sum(axis=0)))
    # A stage keeps its colour from study to study.
    palette = cycle(STAGE_COLOURS)
    major = {n: colour for n, colour in zip(names, palette) if shares[n].max() >= LEAST_SHARE}
    figure, (share, efficiency, waiting) = new_figure(3, 1.5 + 0.4 * len(points), sharey=True)
    rows, left = np.arange(len(points)), np.zeros(len(points))
    for name, colour in major.items():
        share.barh(rows, shares[name], left=left, color=colour, label=literal(name))
        left = left + shares[name]
        efficiency.plot(intervals(points, name, "efficiency")[0], rows, "o", color=colour)
    share.barh(rows, 1 - left, left=left, color="0.85", label="other stages")
    found = [point["measured"] for point in points]
    waits = [
        np.float64(each["total"]["wait_seconds"]) / np.mean(each["repeat_seconds"])
        for each in found
    ]
    waiting.barh(rows, waits, color="0.45")
    labels = [build_label(point).replace(" build", f" build, {layout(point)}") for point in points]
    share.set_yticks(rows, [label.replace(" (", "\n(") for label in labels])
    share.invert_yaxis()
    share.set(xlabel="share of the time", xlim=(0, 1))
    efficiency.axvline(1, ls=":", **THEORY)
    efficiency.set(xlabel="efficiency of the stage", xlim=(0, None))
    waiting.set(xlabel="share spent waiting", xlim=(0, max(0.1, waiting.get_xlim()[1])))
    legend_above(figure, share, columns=8)
    caption = "A row for each point, as ranks × threads. A stage's time includes its waiting."
    return finish(figure, f"{study['name']}-stages", "Stages", caption, VECTOR_FORMATS)


def counts(study: Record, points: list[Record]) -> Picture:
    def memory(found: Record) -> float:
        on_host = found["device_kind"] == "host"
        return float(found["peak_memory_bytes" if on_host else "peak_device_bytes"])

    quantities: dict[str, Callable[[Record], float]] = {
        "counted work, busiest rank / mean": lambda found: found["work_imbalance"],
        "sent by a rank [MB per step]": lambda found: (
            found["total"]["bytes_sent"] / max(1, found["steps"]) / 1e6
        ),
        "peak memory of a rank [MB]": lambda found: memory(found) / 1e6,
    }
    figure, panels = new_figure(3, height=3.6)
    for panel, (label, quantity) in zip(panels, quantities.items()):
        for members, style in each_series(points):
            values = [quantity(point["measured"]) for point in members]
            panel.plot([ranks(point) for point in members], values, **style)
        panel.set(ylabel=label, ylim=(0, 1.1 * panel.get_ylim()[1]))
        tick_at(panel, [ranks(point) for point in points], "ranks")
    worst = max(point["measured"]["work_imbalance"] or 1 for point in points)
    panels[0].set(ylim=(0.99, max(1.2, 1.05 * worst)))
    legend_above(figure, panels[0])
    caption = (
        "Counts do not depend on the clock, so oversubscribed points have them too. The memory is "
        "the host's for the CPU build, and the device's for the GPU build."
    )
    return finish(figure, f"{study['name']}-counts", "Counts", caption, VECTOR_FORMATS)


def draw_study(study: Record) -> list[Picture]:
    counted = [point for point in study["points"] if point["measured"]]
    timed = [point for point in counted if is_timed(point)]
    # An outside code has no counts, and stages only if its log gives them.
    staged = [point for point in timed if point["measured"]["stages"]]
    counted = [point for point in counted if point["measured"]["steps"] is not None]
    figures = ((times, timed), (stages, staged), (counts, counted))
    return [draw(study, points) for draw, points in figures if points]
