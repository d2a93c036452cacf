"""Two snapshots of any code, side by side."""

from __future__ import annotations

import numpy as np
from matplotlib.colors import LogNorm

from parallax_report.figures.canvas import COLOURS, THEORY, Picture, finish, new_figure
from parallax_report.results import Array

# The label of each statistic, and of its bins.
STATISTICS = {
    "power": ("power spectrum", "$k$, in the engine's units"),
    "halos": ("mass in the largest halos", "the first 1, 3, 10, 30, 100, 1000, 10000"),
    "halo_profile": ("enclosed mass of the top ten", "shell"),
    "speed": ("rms speed", "slab or shell"),
    "gas_mass": ("mass of gas", "slab or shell"),
    "gas_energy": ("internal energy of gas", "slab or shell"),
}


def maps(arrays: dict[str, Array]) -> Picture:
    a, b = arrays["compared_maps/a"], arrays["compared_maps/b"]
    figure, panels = new_figure(3, height=4.8)
    mean = a.mean() or 1.0
    floor = max(0.99 * a.min(), mean / 10)
    norm = LogNorm(floor, max(a.max(), mean))
    for panel, density, title in zip(panels, (a, b), "AB"):
        image = panel.imshow(np.maximum(density, floor), norm=norm, cmap="magma", origin="lower")
        panel.set(title=title)
    figure.colorbar(image, ax=panels[:2], label="projected mass", location="bottom", shrink=0.6)
    difference = 100 * (b - a) / np.maximum(a, mean)
    reach = max(float(np.abs(difference).max()), 1e-6)
    image = panels[2].imshow(difference, vmin=-reach, vmax=reach, cmap="RdBu_r", origin="lower")
    panels[2].set(title="B $-$ A")
    figure.colorbar(image, ax=panels[2], label="difference [%]", location="bottom")
    for panel in panels:
        panel.set(xticks=[], yticks=[])
    caption = "Differences are divided by A's pixel, or by the map's mean where that is larger."
    return finish(figure, "maps", "Projected mass", caption)


def statistics(arrays: dict[str, Array]) -> Picture:
    names = [name for name in STATISTICS if {f"statistics/{name}/{s}" for s in "ab"} <= set(arrays)]
    names = [name for name in names if name == "speed" or arrays[f"statistics/{name}/a"].any()]
    figure, _ = new_figure(1, height=2.6 * len(names))
    figure.clear()
    for name, (both, ratio) in zip(names, figure.subplots(len(names), 2, squeeze=False)):
        path = f"statistics/{name}/"
        a, b = arrays[path + "a"], arrays[path + "b"]
        x = arrays.get(path + "x", np.arange(1.0, len(a) + 1))
        both.plot(x, a, color=COLOURS["cpu"], linewidth=2.5, label="A")
        both.plot(x, b, "--", color=COLOURS["gpu"], label="B")
        base = np.where(a > 0, a, np.nan)
        if path + "bins" in arrays:
            bins = arrays[path + "bins"].astype(int)
            low, high = (
                100
                * (
                    arrays[path + "centre"]
                    * np.exp(side * arrays[path + "half_width"])
                    / base[bins]
                    - 1
                )
                for side in (-1, 1)
            )
            ratio.fill_between(x[bins], low, high, color="0.87", label="band of the noise")
            ratio.legend()
        ratio.axhline(0, **THEORY)
        ratio.plot(x, 100 * (b / base - 1), ".-", color=COLOURS["gpu"])
        wide = np.isfinite(base).any() and np.nanmax(base) > 30 * np.nanmin(base)
        both.set(ylabel=STATISTICS[name][0], yscale="log" if wide else "linear")
        both.legend()
        ratio.set(ylabel="B / A $-$ 1 [%]")
        for panel in (both, ratio):
            panel.set(xlabel=STATISTICS[name][1], xscale="log" if name == "power" else "linear")
    caption = "Of the last snapshots. They are judged only where there is a band."
    return finish(figure, "statistics", "Statistics", caption)
