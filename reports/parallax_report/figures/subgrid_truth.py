"""The subgrid models' small problems, beside their known answers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from parallax_report.figures.canvas import (
    COLOURS,
    THEORY,
    Picture,
    finish,
    legend_on_top,
    new_figure,
)
from parallax_report.results import Array
from parallax_report.tables import BUILD_NAMES

ELEMENTS = ("H", "He", "C", "N", "O", "Ne", "Mg", "Si", "Fe", "other")
REGIMES = ("radio mode", "quasar", "at Eddington's limit")


def marks(arrays: dict[str, Array], pattern: str) -> Iterator[tuple[Array, dict[str, Any]]]:
    """Each build's array, with markers that let one show through the other."""
    for build, marker in (("cpu", "o"), ("gpu", "x")):
        if (path := pattern.format(build)) in arrays:
            style = {"color": COLOURS[build], "marker": marker, "label": BUILD_NAMES[build]}
            yield arrays[path], {**style, "linestyle": "", "markersize": 4, "fillstyle": "none"}


def parcels(arrays: dict[str, Array]) -> Picture:
    figure, (states, errors) = new_figure(2, sharex=True)
    hydrogen = arrays["parcels/hydrogen"]
    states.loglog(hydrogen, arrays["parcels/start"], ".", color="0.8", label="at the start")
    for values, style in marks(arrays, "parcels/{}/temperature"):
        states.loglog(hydrogen, values, **style)
    for values, style in marks(arrays, "parcels/{}/error"):
        errors.semilogx(hydrogen, 100 * values, **style)
    density = r"$n_\mathrm{H}$ [cm$^{-3}$]"
    states.set(xlabel=density, ylabel="temperature [K]")
    errors.set(xlabel=density, ylabel="error [%]")
    legend_on_top(figure, states)
    caption = (
        "Parcels at constant density, before and after. Those that have had time lie where the UV "
        "background heats as fast as they cool."
    )
    return finish(figure, "parcels", "Cooling parcels", caption)


def multiphase(arrays: dict[str, Array]) -> Picture:
    figure, (panel,) = new_figure(1)
    densities = marks(arrays, "multiphase/{}/density")
    for (density, style), (values, _) in zip(densities, marks(arrays, "multiphase/{}/temperature")):
        panel.loglog(density[::12], values[::12], **style)
    theory = arrays["multiphase/theory/density"], arrays["multiphase/theory/temperature"]
    panel.loglog(*theory, label="independent solution", **THEORY)
    panel.set(xlabel="density over the threshold", ylabel="effective temperature [K]")
    panel.legend()
    caption = "Every twelfth parcel, after it has relaxed from 3000 K or 1e6 K."
    return finish(figure, "multiphase", "The effective equation of state", caption)


def sheets(arrays: dict[str, Array]) -> Picture:
    figure, (panel,) = new_figure(1)
    gas, model, law = arrays["sheets/theory"].T
    panel.fill_between(
        gas, law / 2, 2 * law, color="0.9", label="Kennicutt's law, to a factor of 2"
    )
    panel.loglog(gas, model, label="the model's sheets at rest", **THEORY)
    for points, style in marks(arrays, "sheets/{}"):
        panel.loglog(*points.T, **{**style, "markersize": 8})
    panel.set(xlabel=r"gas [$M_\odot$/pc$^2$]", ylabel=r"star formation [$M_\odot$/yr/kpc$^2$]")
    panel.legend()
    caption = "Self-gravitating layers of gas, averaged over their second free-fall time."
    return finish(figure, "sheets", "The Kennicutt relation", caption)


def draw_beside_theory(
    arrays: dict[str, Array], problem: str, x: Array, names: tuple[str, ...]
) -> tuple[Any, Any, Any]:
    figure, (values, errors) = new_figure(2, height=3.8, sharex=True)
    theory = arrays[f"{problem}/theory"]
    for column, name in zip(theory.T, names):
        values.semilogy(x, column, linewidth=1, label=name)
    for found, style in marks(arrays, problem + "/{}"):
        values.semilogy(x, found, **{**style, "label": None})
        errors.plot(np.repeat(x, len(names)), 100 * (found / theory - 1).ravel(), **style)
    values.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    errors.set(ylabel="error [%]")
    errors.legend()
    return figure, values, errors


def population(arrays: dict[str, Array]) -> Picture:
    figure, *panels = draw_beside_theory(arrays, "population", arrays["population/age"], ELEMENTS)
    for panel in panels:
        panel.set(xscale="log", xlabel="age [Myr]")
    panels[0].set(ylabel="returned, per mass born")
    caption = "What the gas has gained from one star particle. Lines are integrals over the IMF."
    return finish(figure, "population", "One stellar population", caption)


def accretion(arrays: dict[str, Array]) -> Picture:
    figure, *panels = draw_beside_theory(arrays, "accretion", arrays["accretion/myr"], REGIMES)
    for panel in panels:
        panel.set(xlabel="time [Myr]")
    panels[0].set(ylabel="gained, per first mass")
    caption = "Black holes at rest in uniform gas. Lines are the closed forms."
    return finish(figure, "accretion", "Accretion", caption)
