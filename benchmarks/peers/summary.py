"""The benchmark's table and figure."""

from __future__ import annotations

from pathlib import Path

from matplotlib.figure import Figure
from measures import Row


def is_own(row: Row) -> bool:
    return bool(row["code"].startswith("Parallax"))


def is_as_accurate(row: Row, peer: Row) -> bool:
    return all(row[key] <= peer[key] for key in ("median", "99%"))


def ratios(rows: list[Row]) -> list[Row]:
    """Each peer's time over Parallax's, with defaults and at the fastest setting as accurate."""
    found = []
    for peer in (row for row in rows if not is_own(row)):
        own = [row for row in rows if is_own(row) and row["work"] == peer["work"]]
        time = "step" if peer.get("whole_step") else "seconds"
        default = [row[time] for row in own if row["code"] == "Parallax"]
        as_typical = [
            row[time] for row in own if "median" in peer and row["median"] <= peer["median"]
        ]
        as_accurate = [row[time] for row in own if "median" in peer and is_as_accurate(row, peer)]
        each = {
            "ratio": default,
            "ratio_at_its_median": as_typical,
            "ratio_at_its_accuracy": as_accurate,
        }
        found.append(peer | {key: peer["seconds"] / min(s) for key, s in each.items() if s})
    return found


def markdown(columns: dict[str, str], rows: list[Row]) -> str:
    """A table, from each column's key and format."""
    cells = [
        [form.format(row[k]) if k in row else "" for k, form in columns.items()] for row in rows
    ]
    heading = [[name.replace("_", " ") for name in columns], ["---"] * len(columns)]
    return "".join(f"| {' | '.join(line)} |\n" for line in heading + cells)


def table(rows: list[Row], growth: Row | None) -> str:
    columns = {
        "work": "{}",
        "code": "{}",
        "seconds": "{:.3g}",
        "median": "{:.4%}",
        "99%": "{:.3%}",
        "ratio": "{:.1f}",
        "ratio_at_its_median": "{:.1f}",
        "ratio_at_its_accuracy": "{:.1f}",
        "note": "{}",
    }
    works = [row["work"] for row in rows]
    shown = sorted([*filter(is_own, rows), *ratios(rows)], key=lambda row: works.index(row["work"]))
    text = markdown(columns, shown)
    if growth:
        (small, large), (first, last) = growth["sides"], growth["seconds_per_particle"]
        text += (
            f"\nA full step takes {first * 1e9:.0f} ns a particle at {small}^3 and "
            f"{last * 1e9:.0f} ns at {large}^3: {last / first - 1:+.0%}.\n"
            f"An added particle costs {growth['bytes_per_added_particle']:.1f} bytes.\n"
        )
    return text


def draw_error_against_cost(rows: list[Row], path: Path) -> None:
    works = list(dict.fromkeys(row["work"] for row in rows if "median" in row))
    figure = Figure(figsize=(5 * len(works), 4), constrained_layout=True)
    for work, axes in zip(works, figure.subplots(1, len(works), sharey=True, squeeze=False)[0]):
        points = [row for row in rows if row["work"] == work]
        curve = sorted((row for row in points if "cut" in row), key=lambda row: row["cut"])
        line = curve or list(filter(is_own, points))
        line.sort(key=lambda row: -row["median"])
        for key, style in (("median", "o-"), ("99%", "o--")):
            face = {"markerfacecolor": "white"} if key == "99%" else {}
            times, errors = [row["seconds"] for row in line], [row[key] for row in line]
            axes.loglog(times, errors, style, color="C0", label=f"Parallax, {key}", **face)
            for number, row in enumerate((row for row in points if not is_own(row)), 1):
                label = row["code"] if key == "median" else None
                axes.loglog(row["seconds"], row[key], "s", color=f"C{number}", label=label, **face)
        for row in curve:
            place = (row["seconds"], row["median"])
            axes.annotate(row["cut"], place, xytext=(-9, -12), textcoords="offset points")
        axes.set(title=work, xlabel="seconds on one core")
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("relative error of the force")
    figure.axes[0].legend(frameon=False, fontsize=9, loc="lower right")
    figure.savefig(path, dpi=100)
