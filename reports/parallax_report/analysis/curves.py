"""Spectra, mass functions and profiles."""

from __future__ import annotations

from typing import Any

import matplotlib
import numpy as np

from parallax_report.analysis.index import Snapshot, Table
from parallax_report.analysis.units import unit_of
from parallax_report.figures.canvas import Picture, finish, new_figure, positive, set_log_x

MOST_IN_LEGEND = 12
MOST_PROFILES = 8
MASS_NAMES = {
    "fof": "friends of friends",
    "mean200": r"200 $\times$ mean",
    "tophat200": "top-hat collapse",
    "crit200": r"200 $\times$ critical",
    "crit500": r"500 $\times$ critical",
}

Series = list[tuple[Snapshot, Table]]


def series_of(snapshots: list[Snapshot], name: str) -> Series:
    return [(snapshot, table) for snapshot in snapshots if (table := snapshot.table(name))]


def style_in_sequence(index: int, count: int, label: str) -> dict[str, Any]:
    """Colours a sequence from light to dark, and labels only some curves of a long one."""
    from_end = count - 1 - index
    named = from_end % -(-count // MOST_IN_LEGEND) == 0
    colour = matplotlib.colormaps["viridis"](0.9 * from_end / max(count - 1, 1))
    return {"color": colour, "label": label if named else None}


def legend_beside(panel: Any) -> None:
    panel.legend(loc="upper left", bbox_to_anchor=(1, 1))


def spectra(series: Series) -> Picture:
    figure, (panel,) = new_figure(1, height=5)
    k, volume = (unit_of(series[0][0], kind) for kind in ("wavenumber", "volume"))
    panel.set(yscale="log", ylabel=volume.label("$P(k)$"))
    for index, (snapshot, table) in enumerate(series):
        style = style_in_sequence(index, len(series), snapshot.label)
        panel.plot(
            k.factor * table["k"], volume.factor * positive(table["power"]), ".-", ms=3, **style
        )
        raw = volume.factor * positive(table["power_with_shot_noise"])
        panel.plot(k.factor * table["k"], raw, ":", lw=1, color=style["color"])
    set_log_x(panel, k.label("$k$"))
    legend_beside(panel)
    caption = (
        "The window is divided out. Solid lines have shot noise subtracted, and dotted ones do "
        "not. Particles near a lattice have far less noise, so read the dotted line at early times."
    )
    return finish(figure, "power", "Power spectrum", caption)


def draw_abundance(panel: Any, snapshot: Snapshot, table: Table, kind: str, **style: Any) -> None:
    mass, density = (unit_of(snapshot, name) for name in ("mass", "number density"))
    centres = mass.factor * np.sqrt(table["mass_low"] * table["mass_high"])
    values, errors = (
        density.factor * positive(table[f"{kind}_{part}"]) for part in ("dn_dlnm", "error")
    )
    panel.errorbar(centres, values, errors, marker="o", ms=3, elinewidth=0.6, **style)
    panel.set(xlabel=mass.label("$M$"))


def mass_functions(series: Series) -> Picture:
    last, last_table = series[-1]
    kinds = [kind for kind in MASS_NAMES if f"{kind}_count" in last_table]
    figure, panels = new_figure(min(len(kinds), 2), height=4.4, sharex=True, sharey=True)
    for index, (snapshot, table) in enumerate(series):
        style = style_in_sequence(index, len(series), snapshot.label)
        draw_abundance(panels[0], snapshot, table, "fof", **style)
    density = unit_of(last, "number density")
    rarest = density.factor * last_table["fof_error"][last_table["fof_count"] > 0].min()
    panels[0].set(xscale="log", yscale="log", ylim=(rarest / 3, None))
    panels[0].set(title=MASS_NAMES["fof"], ylabel=density.label(r"d$n$ / d$\,\ln M$"))
    for panel in panels[1:]:
        for kind in kinds:
            draw_abundance(panel, last, last_table, kind, label=MASS_NAMES[kind])
        panel.set(title=last.label)
    for panel in panels:
        panel.legend(loc="upper right")
    caption = (
        "Bars are Poisson errors. Spherical masses are measured around the groups, so their "
        "lightest bins may be incomplete."
    )
    return finish(figure, "mass_function", "Mass function", caption)


def draw_profile(panel: Any, snapshot: Snapshot, table: Table, column: str, kind: str) -> None:
    length, unit = unit_of(snapshot, "length"), unit_of(snapshot, kind)
    groups = np.unique(table["group"])[:MOST_PROFILES]
    for index, group in enumerate(groups):
        # One particle has no dispersion.
        shells = (table["group"] == group) & (table["count"] > 1)
        style = style_in_sequence(len(groups) - 1 - index, len(groups), f"group {group:.0f}")
        values = unit.factor * table[column][shells]
        panel.plot(length.factor * table["radius"][shells], values, ".-", ms=3, **style)
    panel.set(xscale="log", xlabel=length.label("outer radius of shell"))
    panel.set(ylabel=unit.label(column.replace("_", " ")))


def profiles(series: Series) -> Picture:
    snapshot, table = series[-1]
    kinds = {"density": "density", "enclosed_mass": "mass", "velocity_dispersion": "velocity"}
    columns = [column for column in kinds if column in table]
    figure, panels = new_figure(len(columns), height=3.6)
    for panel, column in zip(panels, columns):
        draw_profile(panel, snapshot, table, column, kinds[column])
        panel.set(yscale="linear" if kinds[column] == "velocity" else "log")
    legend_beside(panels[-1])
    caption = f"The longest groups at {snapshot.label}, in shells of two particles or more."
    return finish(figure, "profiles", "Radial profiles", caption)


def draw_curves(snapshots: list[Snapshot]) -> list[Picture]:
    figures = {"power": spectra, "mass_function": mass_functions, "profiles": profiles}
    return [
        draw(series) for name, draw in figures.items() if (series := series_of(snapshots, name))
    ]
