"""The full-physics cluster: its gas, galaxies and histories, over the runs of the ensemble."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from parallax_report.figures.canvas import (
    COLOURS,
    SOLAR_MASSES,
    THEORY,
    Picture,
    each_build,
    finish,
    label_plainly,
    legend_on_top,
    new_figure,
    positive,
    set_log_x,
)
from parallax_report.figures.cluster import NOISE
from parallax_report.results import Array
from parallax_report.tables import BUILD_NAMES

ENSEMBLE = "perturbed CPU runs"
MASS = r"[$M_\odot/h$]"
RATE = r"[$M_\odot$/yr]"
KINDS = (("central", "*", 130), ("satellites", "o", 36), ("other halos", "^", 22))
HISTORIES = {
    "star_formation_rate": (f"star formation {RATE}", 1.0),
    "star_mass": (f"stars {MASS}", SOLAR_MASSES),
    "accretion_rate": (f"accretion onto black holes {RATE}", 1.0),
    "black_hole_mass": (f"black holes {MASS}", SOLAR_MASSES),
}
# The Sun's shares by mass (Asplund et al. 2009).
METALS = {"metallicity": ("$Z$", 0.0134), "oxygen": ("O", 5.73e-3), "iron": ("Fe", 1.29e-3)}
RESERVOIRS = {"gas_mass": "gas", "star_mass": "stars", "black_hole_particle_mass": "black holes"}
FLOWS = {
    "radiation": "radiation",
    "multiphase": "star-forming gas",
    "winds": "winds",
    "snia": "SN Ia",
    "black_holes": "black holes",
    "sinks": "sinks",
}


def phases(arrays: dict[str, Array]) -> Picture:
    figure, panels = new_figure(2, height=4, sharex=True, sharey=True)
    masses = {build: SOLAR_MASSES * positive(arrays[f"phases/{build}"]) for build in COLOURS}
    norm = LogNorm(np.nanmin(masses["cpu"]), np.nanmax(masses["cpu"]))
    for panel, (build, mass) in zip(panels, masses.items()):
        extent = tuple(arrays["phases/edges"])
        image = panel.imshow(mass, norm=norm, origin="lower", extent=extent, aspect="auto")
        panel.set(title=BUILD_NAMES[build], xlabel=r"log$_{10}$ $n_\mathrm{H}$ [cm$^{-3}$]")
    panels[0].set(ylabel=r"log$_{10}$ $T$ [K]")
    figure.colorbar(image, ax=panels, label=f"gas per cell {MASS}")
    caption = (
        "All gas at the end of the run. Star-forming gas lies on its equation of state, at the "
        "right, where the temperature is an effective one."
    )
    return finish(figure, "phases", "Phases of the gas", caption)


def stellar_masses(arrays: dict[str, Array]) -> Picture:
    figure = Figure(figsize=(10.5, 5), constrained_layout=True)
    top, bottom = figure.subplots(2, sharex=True, gridspec_kw={"height_ratios": (3, 1.3)})
    members = arrays["ensemble/galaxies"]
    top.scatter(*(SOLAR_MASSES * members[:, :2].T), 14, color=NOISE, label=ENSEMBLE)
    for build, colour in COLOURS.items():
        table = arrays[f"galaxies/{build}"]
        top.scatter([], [], color=colour, marker="s", label=BUILD_NAMES[build])
        for kind, (_, marker, size) in enumerate(KINDS):
            points = SOLAR_MASSES * table[table[:, 2] == kind, :2].T
            top.scatter(*points, size, marker=marker, edgecolors=colour, facecolors="none")
    for label, marker, size in KINDS:
        top.scatter([], [], size, marker=marker, edgecolors="0.25", facecolors="none", label=label)
    top.set(xscale="log", yscale="log", ylabel=f"stellar mass {MASS}")
    top.legend(ncol=2)
    halo, difference = arrays["galaxies/matches"].T
    bottom.axhline(0, **THEORY)
    bottom.plot(SOLAR_MASSES * halo, 100 * difference, "o", color=COLOURS["gpu"], markersize=4)
    bottom.set(xlabel=f"mass of the subhalo {MASS}", ylabel="GPU from CPU [%]")
    bottom.set_yscale("symlog", linthresh=100)
    caption = (
        "Each subhalo that has stars. Beneath, the stellar mass of the GPU build's galaxy that "
        "holds most of the same dark matter; -100% where it has none. Far more than 100% is a "
        "satellite that has merged in that build."
    )
    return finish(figure, "stellar-masses", "Stellar against halo mass", caption)


def draw_members(panel: Any, x: Array, members: Array) -> None:
    for number, member in enumerate(members):
        panel.plot(x, positive(member), color=NOISE, label=None if number else ENSEMBLE)


def histories(arrays: dict[str, Array]) -> Picture:
    figure = Figure(figsize=(10.5, 5.6), constrained_layout=True)
    panels = figure.subplots(2, 2, sharex=True).ravel()
    a = arrays["history/cpu/time"]
    for panel, (name, (label, unit)) in zip(panels, HISTORIES.items()):
        draw_members(panel, a, unit * arrays[f"ensemble/{name}"])
        for values, style in each_build(arrays, f"history/{{}}/{name}"):
            panel.semilogy(a, unit * positive(values), **style)
        panel.set(ylabel=label)
    for panel in panels[2:]:
        panel.set(xlabel="scale factor")
    legend_on_top(figure, panels[0])
    caption = "Sums over the zoom region, whenever all particles are in step."
    return finish(figure, "histories", "Histories of the stars and black holes", caption)


def metals(arrays: dict[str, Array]) -> Picture:
    figure, panels = new_figure(3, sharex=True, sharey=True)
    radius = arrays["metals/radius"] / arrays["metals/r200"][0]
    for panel, (name, (label, solar)) in zip(panels, METALS.items()):
        draw_members(panel, radius, arrays[f"ensemble/{name}"] / solar)
        for values, style in each_build(arrays, f"metals/{{}}/{name}"):
            panel.semilogy(radius, positive(values) / solar, **style)
        panel.set(ylabel=f"{label} over the Sun's")
        set_log_x(panel, "$r / R_{200}$")
    panels[0].set_ylim(bottom=max(1e-5, panels[0].get_ylim()[0]))
    legend_on_top(figure, panels[0])
    caption = "Shares of the gas's mass, in shells around the main halo at the end of the run."
    return finish(figure, "metals", "Metals in the gas", caption)


def budgets(arrays: dict[str, Array]) -> Picture:
    figure = Figure(figsize=(10.5, 6), constrained_layout=True)
    (mass, flows), (closure, balance) = figure.subplots(2, 2)
    a = arrays["history/cpu/time"]
    for name, label in RESERVOIRS.items():
        mass.loglog(a, SOLAR_MASSES * positive(arrays[f"history/cpu/{name}"]), label=label)
    oxygen = SOLAR_MASSES * positive(arrays["history/cpu/mass_O"])
    mass.loglog(a, oxygen, label="oxygen in all")
    mass.set(ylabel=f"mass {MASS}")
    for name, label in FLOWS.items():
        added = SOLAR_MASSES * arrays[f"history/cpu/energy_{name}"]
        (line,) = flows.loglog(a, positive(added), label=label)
        flows.loglog(a, positive(-added), ":", color=line.get_color())
    flows.set(ylabel=r"energy so far [$M_\odot$ km$^2$/s$^2$/$h$]")
    flows.set_ylim(bottom=1e-6 * flows.get_ylim()[1])
    for name, line in (("baryons", "-"), ("elements", ":")):
        for values, style in each_build(arrays, f"budgets/{{}}/{name}"):
            label = f"{name}, {style['label']}"
            closure.loglog(a, positive(np.abs(values)), line, color=style["color"], label=label)
    closure.axhline(1e-5, label="limit", **THEORY)
    closure.set(ylabel="unaccounted share", ylim=(1e-11, 1e-4))
    times = each_build(arrays, "budgets/{}/energy_a")
    for (time, style), (values, _) in zip(times, each_build(arrays, "budgets/{}/energy")):
        balance.semilogx(time, 100 * values, **style)
    balance.set(ylabel="energy imbalance [%]")
    for panel in (mass, flows, closure, balance):
        panel.set(xlabel="scale factor", xlim=(a[0], a[-1]))
        label_plainly(panel.xaxis)
        panel.legend()
    caption = (
        "Above, the CPU build's mass and the energy that each process adds, or takes (dotted). "
        "Beneath, what the budgets of both builds leave open; for the elements, the worst of ten."
    )
    return finish(figure, "budgets", "Budgets of mass, metals and energy", caption)
