"""What all figures share: their size, colours and units."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from parallax_report.results import Array
from parallax_report.tables import BUILD_NAMES

KPC_PER_MPC = 1e3
SOLAR_MASSES = 1e10  # In the engine's unit of mass.
TO_SOLAR_MASSES_PER_PC2 = 1e4  # From 1e10 Msun/h per (kpc/h)^2.
K_LABEL = "$k$ [$h$/Mpc]"
POWER_LABEL = "$P(k)$ [(Mpc/$h$)$^3$]"

COLOURS = {"cpu": "#0072b2", "gpu": "#d55e00"}
THEORY: dict[str, Any] = {"color": "0.25", "linewidth": 1}
STYLE: dict[Any, Any] = {
    "font.size": 10,
    "axes.titlesize": 10,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,  # Many submission systems refuse the default, Type 3.
}


@dataclass(frozen=True)
class Picture:
    name: str
    title: str
    caption: str
    png: bytes
    vectors: dict[str, bytes] = field(default_factory=dict)  # By file suffix.


def new_figure(columns: int, height: float = 3.3, **sharing: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(10.5, height), constrained_layout=True)
    return figure, figure.subplots(1, columns, squeeze=False, **sharing)[0]


def finish(
    figure: Figure, name: str, title: str, caption: str, vectors: tuple[str, ...] = ()
) -> Picture:
    def saved_as(kind: str) -> bytes:
        file = io.BytesIO()
        figure.savefig(file, format=kind, dpi=130)
        return file.getvalue()

    return Picture(name, title, caption, saved_as("png"), {k: saved_as(k) for k in vectors})


def label_plainly(axis: Any) -> None:
    """Puts plain numbers on a logarithmic axis, and enough of them if it spans few decades."""
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())


def set_log_x(panel: Any, label: str) -> None:
    panel.set(xscale="log", xlabel=label)
    label_plainly(panel.xaxis)


def legend_on_top(figure: Figure, panel: Any, **style: Any) -> None:
    figure.legend(*panel.get_legend_handles_labels(), loc="upper center", ncol=3, **style)
    figure.suptitle(" ")  # Constrained layout leaves room for a title, but not for a legend.


def literal(text: str) -> str:
    """Keeps matplotlib from reading a name as mathematics."""
    return text.replace("$", r"\$")


def each_build(arrays: dict[str, Array], pattern: str) -> Iterator[tuple[Array, dict[str, Any]]]:
    """Each build's array, with a line style that lets one show through the other."""
    for build, line in (("cpu", {"linewidth": 2.5}), ("gpu", {"linestyle": "--"})):
        if (path := pattern.format(build)) in arrays:
            yield arrays[path], {"color": COLOURS[build], "label": BUILD_NAMES[build], **line}


def positive(values: Array) -> Array:
    """Replaces values that a logarithmic axis cannot show with NaN, which leaves a gap."""
    return np.where(values > 0, values, np.nan)
