"""Table 2 of the OpenGadget3 paper, filled in from the suites that ran."""

from __future__ import annotations

from parallax_report.results import Results, Suite
from parallax_report.tables import ABSENT, device_name, seconds, speedup

# The paper's module, our stage, and its published speedup. Those of its clusters are left out: they
# contradict the times in its text.
ROWS = {
    "dmo-box": [("Gravity tree", "short_range", "4.1")],
    "shock-tube": [("SPH", "whole run", "2.6")],
    "cluster-nonrad": [("Gravity", "all gravity", ABSENT), ("SPH", "all SPH", ABSENT)],
    "cluster-full": [
        ("Gravity", "all gravity", ABSENT),
        ("SPH and conduction", "SPH and conduction", ABSENT),
        ("Subgrid physics", "all subgrid", ABSENT),
    ],
}
HEADER = ["Test case", "Particles", "Module", "CPU build, s", "Speedup", "OpenGadget3", "System"]


def system_of(suite: Suite) -> str:
    host, device = suite.runs["cpu"]["provenance"], suite.runs["gpu"]["provenance"]["device"]
    second = device_name(device["name"], device["kind"])
    return f"{host['ranks']} × {host['threads']} threads of {host['cpu']}; {second}"


def module_rows(results: Results) -> list[list[str]]:
    """Empty unless several suites were timed."""
    timed = [(s, s.performance) for s in results.suites if s.performance and s.name in ROWS]
    if len(timed) < 2:
        return []
    rows = [HEADER]
    for suite, performance in timed:
        stages = {stage["name"]: stage for stage in performance["stages"]}
        stages["whole run"] = performance["total"]
        rows += [
            [
                suite.name,
                f"{suite.runs['cpu']['particles']:,}",
                module,
                seconds(stages[stage]["cpu_seconds"]),
                speedup(stages[stage]["speedup"]),
                published,
                system_of(suite),
            ]
            for module, stage, published in ROWS[suite.name]
            if stage in stages
        ]
    return rows
