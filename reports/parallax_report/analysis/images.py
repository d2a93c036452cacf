"""Column densities, and a slice of the density field."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import patheffects
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from parallax_report.analysis.index import Snapshot
from parallax_report.analysis.units import describe_length, unit_of
from parallax_report.figures.canvas import Picture, finish
from parallax_report.results import Array

COLOUR_MAP = "magma"
AXES = "xyz"
OUTLINE = [patheffects.withStroke(linewidth=2.5, foreground="black")]


@dataclass(frozen=True)
class Plane:
    """A 2D array of values. `size` and `axes` give the horizontal direction first."""

    values: Array
    size: tuple[float, float]
    axes: str
    quantity: str


def column_density(snapshot: Snapshot) -> Plane:
    unit = unit_of(snapshot, "column density")
    with snapshot.products() as file:
        image = file["Image"]
        width, height = image.attrs["Size"]
        sight = int(image.attrs["Axis"])
        values = unit.factor * image["ColumnDensity"][:].astype(np.float64)
    axes = AXES[(sight + 1) % 3] + AXES[(sight + 2) % 3]
    return Plane(values, (width, height), axes, unit.label("column density"))


def colour_range(values: Array) -> tuple[float, float]:
    """From well below the mean to nearly the peak, within five decades."""
    filled = values[values > 0]
    if filled.size == 0:
        return 0.1, 1.0
    high = max(float(np.quantile(filled, 0.9999)), 2 * float(filled.mean()))
    return max(float(values.mean()) / 8, high / 1e5), high


def common_scale(snapshots: list[Snapshot]) -> LogNorm:
    lows, highs = zip(*(colour_range(column_density(snapshot).values) for snapshot in snapshots))
    return LogNorm(min(lows), max(highs))


def scale_bar_length(width: float) -> float:
    """1, 2 or 5 times a power of ten, and at most a quarter of `width`."""
    decade = 10.0 ** np.floor(np.log10(width / 4))
    return float(
        decade * max(step for step in (1, 2, 5) if step == 1 or step * decade <= width / 4)
    )


def draw_plane(snapshot: Snapshot, plane: Plane, scale: LogNorm) -> Figure:
    # Fixed places keep the frames of an animation still.
    figure = Figure(figsize=(7.2, 6))
    panel = figure.add_axes((0.035, 0.04, 0.79, 0.948))
    width, height = plane.size
    image = panel.imshow(
        np.clip(plane.values, scale.vmin, None),
        norm=scale,
        cmap=COLOUR_MAP,
        origin="lower",
        extent=(0, width, 0, height),
    )
    figure.colorbar(image, cax=figure.add_axes((0.845, 0.04, 0.03, 0.948)), label=plane.quantity)
    panel.set(xticks=[], yticks=[], xlabel=f"${plane.axes[0]}$", ylabel=f"${plane.axes[1]}$")
    panel.set_frame_on(False)

    ink: dict[str, Any] = {"color": "white", "transform": panel.transAxes}
    text = {"path_effects": OUTLINE, **ink}
    panel.text(0.04, 0.96, snapshot.label, fontsize=15, va="top", **text)
    bar = scale_bar_length(width)
    panel.plot([0.05, 0.05 + bar / width], [0.04, 0.04], lw=3, solid_capstyle="butt", **ink)
    panel.text(0.05, 0.055, describe_length(snapshot, bar), fontsize=12, va="bottom", **text)
    return figure


def column_density_picture(snapshot: Snapshot, scale: LogNorm) -> Picture:
    figure = draw_plane(snapshot, column_density(snapshot), scale)
    name = f"column_density_{snapshot.number:03}"
    return finish(figure, name, "Column density", f"All mass in projection at {snapshot.label}.")


def density_slice_picture(snapshot: Snapshot) -> Picture:
    unit = unit_of(snapshot, "density")
    with snapshot.products() as file:
        field = file["Density/Density"]
        values = unit.factor * field[:, :, field.shape[2] // 2].T.astype(np.float64)
        width, height, _ = file["Header"].attrs["BoxSize"]
    plane = Plane(values, (width, height), "xy", unit.label("density"))
    figure = draw_plane(snapshot, plane, LogNorm(*colour_range(values)))
    caption = f"The layer of cells halfway along z at {snapshot.label}."
    return finish(figure, f"density_slice_{snapshot.number:03}", "Density slice", caption)
