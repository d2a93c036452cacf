"""Writes the figures of an analysis, and the page that shows them."""

from __future__ import annotations

from pathlib import Path

import jinja2
import matplotlib

from parallax_report.analysis import animation, images
from parallax_report.analysis.curves import draw_curves
from parallax_report.analysis.index import Snapshot, read_analysis
from parallax_report.figures.canvas import STYLE, Picture
from parallax_report.pages import render
from parallax_report.results import ResultsError


def draw_frames(snapshots: list[Snapshot]) -> list[Picture]:
    with_image = [snapshot for snapshot in snapshots if snapshot.has("Image")]
    if not with_image:
        return []
    scale = images.common_scale(with_image)
    return [images.column_density_picture(snapshot, scale) for snapshot in with_image]


def write_analysis_page(folder: Path, out: Path | None = None) -> None:
    out = out or folder
    analysis = read_analysis(folder)
    snapshots = analysis.snapshots
    try:
        with matplotlib.rc_context(STYLE):
            frames = draw_frames(snapshots)
            slices = [images.density_slice_picture(one) for one in snapshots if one.has("Density")]
            curves = draw_curves(snapshots)
        gif = animation.animate([frame.png for frame in frames]) if len(frames) > 1 else None
        context: dict[str, object] = {
            "analysis": analysis,
            "gif": gif,
            "frames": frames,
            "slices": slices,
            "curves": curves,
            "thumbnail": animation.thumbnail,
        }
        page = render("analysis.html", context)
    except (KeyError, jinja2.UndefinedError) as error:
        raise ResultsError(f"the results in {folder} are incomplete: {error}") from error

    figure_folder = out / "figures"
    figure_folder.mkdir(exist_ok=True)
    for picture in frames + slices + curves:
        (figure_folder / f"{picture.name}.png").write_bytes(picture.png)
    if gif:
        (figure_folder / "column_density.gif").write_bytes(gif)
    (out / "report.html").write_text(page, encoding="utf-8")
