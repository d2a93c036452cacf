"""Each build against exact solutions."""

from __future__ import annotations

import numpy as np

from parallax_report.figures.canvas import (
    K_LABEL,
    KPC_PER_MPC,
    POWER_LABEL,
    THEORY,
    Picture,
    each_build,
    finish,
    legend_on_top,
    new_figure,
    set_log_x,
)
from parallax_report.results import Array


def forces(arrays: dict[str, Array]) -> Picture:
    figure, panels = new_figure(2, sharex=True, sharey=True)
    above = arrays["forces/fraction_above"]
    for panel, redshift in zip(panels, (63, 0)):
        for errors, style in each_build(arrays, f"forces/z{redshift}/{{}}"):
            panel.plot(errors, above, **style | {"label": style["label"] + " against Ewald sum"})
        if (between := arrays.get(f"forces/z{redshift}/gpu_vs_cpu")) is not None:
            panel.plot(between, above, color="#009e73", label="GPU against CPU")
        for level in (0.5, 0.01):
            panel.axhline(level, color="0.8", linewidth=0.8, zorder=0)
        panel.set(xscale="log", yscale="log", xlim=(1e-8, 0.1), title=f"$z$ = {redshift}")
        panel.set(xlabel="relative force error")
    panels[0].set(ylabel="fraction with a larger error")
    legend_on_top(figure, panels[0])
    caption = (
        "Both builds evaluate the forces on the same particles. Grey lines mark the median and "
        "the 99th percentile. The builds should differ from each other far less than from the "
        "exact sum."
    )
    return finish(figure, "forces", "Forces", caption)


def initial_spectrum(arrays: dict[str, Array]) -> Picture:
    figure, (spectrum, *ratios) = new_figure(3)
    k = arrays["initial_spectrum/k"] * KPC_PER_MPC
    theory = arrays["initial_spectrum/theory"]
    for power, style in each_build(arrays, "initial_spectrum/{}"):
        spectrum.loglog(k, power / KPC_PER_MPC**3, **style)
    spectrum.loglog(k, theory / KPC_PER_MPC**3, "o", ms=4, label="linear theory", **THEORY)
    spectrum.set(ylabel=POWER_LABEL)
    spectrum.legend()
    for panel, path, title in zip(ratios, ("{}", "first_order/{}"), ("particles", "first order")):
        for power, style in each_build(arrays, f"initial_spectrum/{path}"):
            panel.plot(k, 100 * (power / theory - 1), marker=".", **style)
        panel.axhline(0, **THEORY)
        panel.set(ylabel=f"{title} / theory $-$ 1 [%]")
    for panel in figure.axes:
        set_log_x(panel, K_LABEL)
    caption = (
        "Each build generates the initial conditions, and linear theory is averaged over the same "
        "modes. The particles' spectrum scatters by second-order coupling. The last panel has the "
        "second order removed."
    )
    return finish(figure, "initial-spectrum", "Initial spectrum", caption)


def growth(arrays: dict[str, Array]) -> Picture:
    figure, (amplitude, ratio) = new_figure(2)
    a, theory = arrays["growth/a"], arrays["growth/theory"]
    for measured, style in each_build(arrays, "growth/{}"):
        amplitude.plot(a, measured, **style)
        ratio.plot(a, 100 * (measured / theory - 1), marker=".", **style)
    amplitude.plot(a, theory, "o", ms=4, label="linear theory", **THEORY)
    amplitude.set(xlabel="scale factor", ylabel="amplitude / initial amplitude")
    amplitude.legend()
    ratio.axhline(0, **THEORY)
    ratio.set(xlabel="scale factor", ylabel="measured / theory $-$ 1 [%]")
    caption = "The longest waves of a box whose perturbations are so faint that it stays linear."
    return finish(figure, "growth", "Linear growth", caption)


def plane_wave(arrays: dict[str, Array]) -> Picture:
    figure, (phase, *residuals) = new_figure(3)
    exact = arrays["plane_wave/velocity/theory"]
    q = np.arange(exact.size) / exact.size
    for error, style in each_build(arrays, "plane_wave/velocity/{}_error"):
        phase.plot(q, exact + error, **style)
    phase.plot(q, exact, "o", ms=3, label="exact", **THEORY)
    phase.set(xlabel="initial position / box", ylabel="velocity [km/s]")
    phase.legend()
    for panel, field in zip(residuals, ("displacement", "velocity")):
        amplitude = np.abs(arrays[f"plane_wave/{field}/theory"]).max()
        for error, style in each_build(arrays, f"plane_wave/{field}/{{}}_error"):
            panel.plot(q, 100 * error / amplitude, **style)
        panel.axhline(0, **THEORY)
        panel.set(xlabel="initial position / box", ylabel=f"{field} error [% of amplitude]")
    caption = (
        "The wave at z = 0, halfway to shell crossing, averaged over each sheet of particles. "
        "The error peaks where the sheets crowd together and the lattice stops acting as a fluid."
    )
    return finish(figure, "plane-wave", "Zel'dovich plane wave", caption)


def energy(arrays: dict[str, Array]) -> Picture:
    figure, (panel,) = new_figure(1, height=2.8)
    times = each_build(arrays, "energy/{}/a")
    for (a, _), (imbalance, style) in zip(times, each_build(arrays, "energy/{}/imbalance")):
        panel.semilogx(a, 100 * imbalance, **style)
    panel.axhline(0, **THEORY)
    set_log_x(panel, "scale factor")
    panel.set(ylabel="imbalance [% of largest $aK$]")
    panel.legend()
    caption = "The change of a (K + W) + ∫ K da, which the Layzer-Irvine equation keeps constant."
    return finish(figure, "energy", "Energy", caption)
